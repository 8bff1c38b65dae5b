"""The papers that were read, as BibTeX: under a user's keys, or as entries of their own."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import count

from telin.io.export.destination import BLANK_SEAL
from telin.io.export.latex_text import latex_text
from telin.io.files.bibtex import Reference
from telin.read.arxiv_ids import without_version
from telin.records import Paper

_SMALL_WORDS = {"a", "an", "the", "on", "of", "in", "to", "is", "are", "do"}
_TEAM = re.compile(r"\b(?:team|and|labs?|ai|research|group|consortium)\b|,", re.IGNORECASE)


def users_keys(papers: Mapping[str, Paper], references: Sequence[Reference]) -> dict[str, str]:
    """By arXiv id, else by DOI, else by title. Of two entries for one paper, the first."""
    titles = [_letters(one.title) for one in references]

    def keys(paper: Paper) -> Iterator[str]:
        arxiv_id, title = without_version(paper.arxiv_id), _letters(paper.title)
        yield from (one.key for one in references if arxiv_id and one.arxiv_id == arxiv_id)
        yield from (one.key for one in references if paper.doi and one.doi == paper.doi.lower())
        for one, theirs in zip(references, titles, strict=True):
            if title and theirs == title and not (arxiv_id and one.arxiv_id):
                yield one.key

    return {name: key for name, paper in papers.items() if (key := next(keys(paper), ""))}


def made_keys(papers: Mapping[str, Paper], taken: Iterable[str]) -> dict[str, str]:
    """ "touvron2023llama". Papers that would share one are told apart by their ids, so no key passes to another."""
    usual = {name: _usual_key(name, paper) for name, paper in papers.items()}
    used, keys = {key.lower() for key in taken}, {}
    for name in sorted(papers):
        is_shared = usual[name] in used or list(usual.values()).count(usual[name]) > 1
        stem = f"{usual[name]}-{_ascii(without_version(papers[name].arxiv_id) or name)}" if is_shared else usual[name]
        keys[name] = next(key for at in count(1) if (key := stem + f"-{at}" * (at > 1)) not in used)
        used.add(keys[name])
    return keys


def bibliography(papers: Mapping[str, Paper], keys: Mapping[str, str]) -> bytes:
    entries = [_entry(keys[name], name, papers[name]) for name in sorted(papers, key=keys.__getitem__)]
    return "\n".join([*entries, f"% {BLANK_SEAL}\n"]).encode("ascii")


def _entry(key: str, name: str, paper: Paper) -> str:
    arxiv_id = without_version(paper.arxiv_id)
    authors = (f"{{{_text(one)}}}" if _TEAM.search(one) else _text(one) for one in paper.authors)
    fields = {
        "title": f"{{{_text(paper.title or name)}}}",
        "author": " and ".join(authors),
        # The styles sort by this where there is no author.
        "key": _text(paper.title.partition(":")[0] or name) * (not paper.authors),
        "year": paper.date[:4],
        "eprint": arxiv_id,
        "archivePrefix": "arXiv" * bool(arxiv_id),
        "howpublished": f"arXiv:{arxiv_id}" * bool(arxiv_id),
        "doi": paper.doi * bool(re.fullmatch(r"[A-Za-z0-9_./():;-]+", paper.doi)),
    }
    return f"@misc{{{key},\n" + "".join(f"  {field} = {{{text}}},\n" for field, text in fields.items() if text) + "}\n"


def _text(text: str) -> str:
    """BibTeX counts a brace even after a backslash."""
    return latex_text(text.replace("{", "(").replace("}", ")"))


def _usual_key(name: str, paper: Paper) -> str:
    surname = "".join(map(_ascii, "".join(paper.authors[:1]).split()[-1:]))
    words = (word for word in map(_ascii, re.split(r"[\s:]+", paper.title)) if word and word not in _SMALL_WORDS)
    word = next(words, "") or _ascii(name) or "paper"
    return f"{surname}{paper.date[:4]}{word}" if surname else f"{word}{paper.date[:4]}"


def _ascii(text: str) -> str:
    return re.sub("[^a-z0-9]", "", unicodedata.normalize("NFKD", text).lower())


def _letters(title: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", title))).casefold()
