"""Two versions of one paper count once: the later."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from pathlib import PurePath

from telin.read.layout.identity import letters, with_id_from_name
from telin.records import Paper

_VERSION = re.compile(r"(?<=\d{3})v(\d+)")
_NAMED_VERSION = re.compile(r"(?:(?<![A-Za-z])(?i:v|ver|version|rev)|(?<=[a-z])V)[ ._-]?(\d+(?:\.\d+)*)(?!.*\d)")
_PHRASE_WORDS = 5
_SHARED_WITH_AUTHORS, _SHARED_WITHOUT = 0.1, 0.5
"""Of the shorter text's phrases. A paper's slides and its supplement have its title and authors too."""
_FEWEST_WITHOUT = 50
_MOST_COMPARED = 20
"""A misread title, such as a journal's name, may be that of thousands."""

Files = Mapping[str, tuple[str, Paper]]
"""Each paper's file name and reading, of which no text is needed."""
Shared = Callable[[str, str], tuple[int, int]]
"""`shared_phrases`, by the papers' names."""


def later_versions(files: Files, shared: Shared) -> dict[str, str]:
    """For each paper that gives way to another, the name of that."""
    by_id = _by_arxiv_id(files)
    by_title = dict(_by_title({name: file for name, file in files.items() if name not in by_id}, shared))
    return {name: by_title.get(later, later) for name, later in by_id.items()} | by_title


def _by_arxiv_id(files: Files) -> dict[str, str]:
    versions: defaultdict[str, dict[str, Paper]] = defaultdict(dict)
    for name, (file_name, paper) in sorted(files.items()):
        if (known := with_id_from_name(paper, file_name)).arxiv_id:
            # An id in a longer name may be that of the paper which these are the slides or the supplement of.
            work = paper.arxiv_id or PurePath(file_name).stem.replace("_", "/")
            versions[_VERSION.sub("", work)][name] = known
    latest = {work: _latest(papers) for work, papers in versions.items()}
    return {name: latest[work] for work, papers in versions.items() for name in papers if name != latest[work]}


def _latest(papers: Mapping[str, Paper]) -> str:
    """A file with neither a stamp nor a version in its name is no rival to one that has them."""

    def lateness(name: str) -> tuple[int, str, bool]:
        version = _VERSION.search(papers[name].arxiv_id)
        return int(version[1]) if version else 0, papers[name].date, not papers[name].problems

    return max(papers, key=lateness)


def _by_title(files: Files, shared: Shared) -> Iterator[tuple[str, str]]:
    namesakes = defaultdict[str, dict[str, tuple[str, Paper]]](dict)
    for name, (file_name, paper) in files.items():
        if title := letters(paper.title):
            namesakes[title][name] = file_name, with_id_from_name(paper, file_name)
    for group in (group for group in namesakes.values() if len(group) > 1):
        by_author, place = defaultdict[str | None, list[str]](list), dict[str, int]()
        for name in _latest_first(group):
            # Under None stand all that count, and under "" those that name no author.
            authors = set(map(letters, group[name][1].authors))
            rivals = {
                one for author in ({"", *authors} if authors else {None}) for one in by_author[author][-_MOST_COMPARED:]
            }
            same = (one for one in sorted(rivals, key=place.__getitem__) if _is_one_work(group, one, name, shared))
            if later := next(same, None):
                yield name, later
            else:
                place[name] = len(place)
                for author in (None, *(authors or [""])):
                    by_author[author].append(name)


def _latest_first(files: Files) -> list[str]:
    """By the versions in the files' names if all have one, since saving an old version again gives it a new date."""
    found = {name: _NAMED_VERSION.search(PurePath(file_name).stem) for name, (file_name, _) in files.items()}
    versions = {name: tuple(map(int, one[1].split("."))) if one else () for name, one in found.items()}
    numbered = all(versions.values()) and not any(paper.arxiv_id for _, paper in files.values())

    def lateness(name: str) -> tuple[object, ...]:
        paper, version = files[name][1], versions[name]
        return version * numbered, paper.date[:7], paper.created or paper.date, version, not paper.problems, name

    return sorted(files, key=lateness, reverse=True)


def _is_one_work(files: Files, first: str, second: str, shared: Shared) -> bool:
    """Both have one title. A later version may have gained authors; where neither has any, their names must tell."""
    file_names, one, other = (files[first][0], files[second][0]), files[first][1], files[second][1]
    if one.arxiv_id and other.arxiv_id:
        return False
    fewer, more = sorted((set(map(letters, paper.authors)) for paper in (one, other)), key=len)
    if not fewer <= more or not (more or all(_NAMED_VERSION.search(PurePath(name).stem) for name in file_names)):
        return False
    common, shorter = shared(first, second)
    return common >= (_SHARED_WITH_AUTHORS * shorter if fewer else max(_SHARED_WITHOUT * shorter, _FEWEST_WITHOUT))


def shared_phrases(*papers: Paper) -> tuple[int, int]:
    """How many two papers share, and how many the shorter has."""
    shorter, longer = sorted(map(_phrases, papers), key=len)
    return len(shorter & longer), len(shorter)


def _phrases(paper: Paper) -> set[tuple[str, ...]]:
    words = re.findall(r"[^\W\d_]+", " ".join(sentence.text for sentence in paper.sentences[1:]).casefold())
    return {tuple(words[at : at + _PHRASE_WORDS]) for at in range(len(words) - _PHRASE_WORDS + 1)}
