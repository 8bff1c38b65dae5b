"""A user's BibTeX file: each key, and what tells which paper it is."""

import logging
import re
from pathlib import Path
from typing import NamedTuple

from bibtexparser.entrypoint import parse_string
from bibtexparser.model import Entry, ImplicitComment, ParsingFailedBlock
from pylatexenc.latex2text import LatexNodes2Text

from telin.errors import TelinError
from telin.io.files.datafiles import read_text
from telin.read.arxiv_ids import find_ids, parse_id, without_version

logger = logging.getLogger(__name__)
# What it cannot read is reported here, with the file's name.
logging.getLogger("bibtexparser").addHandler(logging.NullHandler())

_KEY = re.compile(r"[^\s,{}\\%#~$|<>\[\]]+")
_COMMENTED_OUT = re.compile(r"^[ \t]*%.*", re.MULTILINE)
_DOI = re.compile(r"10\.\d{4,9}/\S+")
_ID_FIELDS = ("eprint", "arxivid", "arxiv", "arxiv_id")
_NUMBER_FIELDS = ("volume", "number", "eid", "pages")
"""They hold a bare id where the journal is arXiv."""
_PLACES = (
    *("journal", "journaltitle", "booktitle", "url", "doi", "howpublished", "volume", "number", "eid", "pages"),
    *("eprint", "pdf", "ee", "link", "bdsk-url-1", "publisher", "series", "institution", "organization", "note"),
)
"""Not the abstract or the reader's remarks, which may name other papers."""


class Reference(NamedTuple):
    key: str
    title: str
    arxiv_id: str
    """Without its version."""
    doi: str
    """In lower case."""


class Parsed(NamedTuple):
    entries: list[Entry]
    """In the file's order, also those that repeat a key or a field."""
    broken: list[ParsingFailedBlock]
    between: str
    """The text outside the entries."""


def parse_bibtex(text: str) -> Parsed:
    library = parse_string(_COMMENTED_OUT.sub("", text))
    blocks = [getattr(block, "ignore_error_block", None) or block for block in library.blocks]
    return Parsed(
        [block for block in blocks if isinstance(block, Entry)],
        [block for block in blocks if isinstance(block, ParsingFailedBlock)],
        "\n".join(block.comment for block in blocks if isinstance(block, ImplicitComment)),
    )


def stated_id(entry: Entry) -> str:
    """The entry's arXiv id with its version; empty if it has none."""
    bare = _bare(_fields(entry))
    places = " ; ".join(bare.get(name, "") for name in _PLACES)
    names = _ID_FIELDS + _NUMBER_FIELDS * bool(re.search(r"\b(?:arxiv|corr)\b", places, re.IGNORECASE))
    whole = (parse_id(bare.get(name, "").partition(" [")[0]) for name in names)
    return next(filter(None, (*whole, *find_ids(places, only_announced=True))), "")


def read_references(path: Path) -> list[Reference]:
    entries, broken, _ = parse_bibtex(read_text(path))
    unread = [block.start_line or 0 for block in broken]
    unread += (entry.start_line or 0 for entry in entries if not _KEY.fullmatch(entry.key))
    # As in BibTeX, the first entry of a key counts.
    first = {entry.key: entry for entry in reversed(entries) if _KEY.fullmatch(entry.key)}
    entries = [entry for entry in entries if first.get(entry.key) is entry]
    lines = ", ".join(str(line + 1) for line in sorted(unread))
    if not entries:
        raise TelinError(
            f"{path}: there is no BibTeX entry that can be read in this file" + f" (line {lines})" * bool(lines)
        )
    if unread:
        logger.warning("%s: left out, as they are no BibTeX that can be cited: the entries on line %s", path, lines)
    return [_reference(entry) for entry in entries]


def _fields(entry: Entry) -> dict[str, str]:
    return {one.key.lower(): str(one.value) for one in reversed(entry.fields)}


def _bare(fields: dict[str, str]) -> dict[str, str]:
    return {name: re.sub(r"[{}\\]", "", text.strip('"')) for name, text in fields.items()}


def _reference(entry: Entry) -> Reference:
    bare = _bare(fields := _fields(entry))
    doi = _DOI.search(f"{bare.get('doi', '')} {bare.get('url', '')}")
    title = fields.get("title", "")
    if "\\" in title:
        title = LatexNodes2Text().latex_to_text(re.sub(r"(?<!\\)%", r"\\%", title))
    return Reference(entry.key, title, without_version(stated_id(entry)), doi[0].lower() if doi else "")
