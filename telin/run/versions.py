"""Two versions of one arXiv paper count once: the later."""

import re
from collections import defaultdict
from collections.abc import Mapping
from pathlib import PurePath

from telin.read.layout.identity import with_id_from_name
from telin.records import Paper

_VERSION = re.compile(r"(?<=\d{3})v(\d+)")


def later_versions(files: Mapping[str, tuple[str, Paper]]) -> dict[str, str]:
    """From each paper's file name and reading: for each that gives way to another, the name of that."""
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
