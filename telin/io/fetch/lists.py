"""The arXiv ids that a user names: one by one, or in a text, a table, a BibTeX file or a gold file."""

import logging
import os
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from telin.errors import TelinError
from telin.io.files.bibtex import parse_bibtex, stated_id
from telin.io.files.datafiles import read_text
from telin.io.files.gold import is_json, read_gold_file, restored_ids
from telin.io.files.tabular import read_lines, read_rows
from telin.options import Limits
from telin.read.arxiv_ids import find_ids, parse_id, restored_id, without_version

logger = logging.getLogger(__name__)

_ID_COLUMNS = ("arxiv_id", "arxiv", "paper")
_BIBTEX_ENTRY = re.compile(r"@\w+\s*[{(]")
_COMMENT = re.compile(r"(?:^|\s)#.*")
_SHOWN = 5

_Items = list[tuple[str, list[str]]]
"""Each line or entry of a file, in words, with its ids."""


def wanted_ids(given: Iterable[str], limits: Limits) -> list[str]:
    """In the order given, and each once. An id with no version is left out where a version of it is named."""
    ids = dict.fromkeys(found for text in given for found in _named_by(text, limits))
    versioned = {without_version(one) for one in ids if without_version(one) != one}
    return [one for one in ids if one not in versioned]


def _named_by(text: str, limits: Limits) -> list[str]:
    if found := parse_id(text.strip(",;")):
        return [found]
    if os.path.lexists(text):
        return _in_file(Path(text), limits)
    hint = f"; did you mean {whole}?" if (whole := restored_id(text)) else ", such as 1810.04805 or cs/0102004v1"
    raise TelinError(f"{text}: there is no such file, and it is no arXiv id or link{hint}")


def _in_file(path: Path, limits: Limits) -> list[str]:
    if is_json(path):
        items = [(paper, _whole(paper)) for paper in read_gold_file(path, limits)]
    elif ".bib" in map(str.lower, path.suffixes[-2:]):
        items = _in_bibtex(read_text(path, limits), is_a_list=False)
    else:
        items = _in_lines(path, limits)
    if not (ids := [one for _, found in items for one in found]):
        raise TelinError(f"{path}: there is no arXiv id in this file")
    if lacking := [place for place, found in items if not found]:
        named = ", ".join(lacking[:_SHOWN]) + f", and {len(lacking) - _SHOWN} more" * (len(lacking) > _SHOWN)
        logger.warning("%s: %d of %d left out, as they have no arXiv id: %s", path, len(lacking), len(items), named)
    return ids


def _whole(text: str) -> list[str]:
    return [found] if (found := parse_id(text)) else []


def _in_bibtex(text: str, *, is_a_list: bool) -> _Items:
    """An entry is one paper, though its abstract may name others. A list may also have ids between its entries."""
    entries, broken, between = parse_bibtex(text)
    items = [(entry.key or "one with no key", _whole(stated_id(entry))) for entry in entries]
    items += [(f"{(block.raw or '').partition(',')[0][:40]} (broken BibTeX)", []) for block in broken]
    if is_a_list:
        items += [(one, [one]) for one in find_ids(_COMMENT.sub("", between))]
    return items


def _in_lines(path: Path, limits: Limits) -> _Items:
    lines = read_lines(path, limits)
    if any(_BIBTEX_ENTRY.match(text) for _, text in lines):
        return _in_bibtex("\n".join(text for _, text in lines), is_a_list=True)
    lines = [(line, _COMMENT.sub("", text)) for line, text in lines]
    if column := _id_column([text for _, text in lines]):
        rows = read_rows(path, (column,), limits)
        texts = [(line, row[column]) for line, row in rows]
        if not any(_whole(text) or find_ids(text) or restored_id(text) for _, text in texts):
            # A reading list has titles under "paper", and links beside them.
            return [(f"line {line}", find_ids(" ".join(row.values()), only_announced=True)) for line, row in rows]
    else:
        texts = [(line, text) for line, text in lines if text.strip(",;\t ")]
    parts = [(line, _parts(text)) for line, text in texts]
    restored = restored_ids(path, {part: f"line {line}" for line, found in reversed(parts) for part in found})
    return [
        (f"line {line}", [one for part in found for one in _whole(restored.get(part, part)) or find_ids(part)])
        for line, found in parts
    ]


def _id_column(lines: Sequence[str]) -> str:
    """In a table only that column counts, since a score may look like an id."""
    for text in lines:
        if find_ids(text):
            break
        heads = {re.sub(r"[\s-]+", "_", head.strip("\"' ")) for head in re.split(r"[,;\t|]", text.lower())}
        if column := next((name for name in _ID_COLUMNS if name in heads), ""):
            return column
    return ""


def _parts(text: str) -> list[str]:
    """The words of a line. "1810,04805" and "1,810.04805" are one each, as a spreadsheet writes numbers."""
    return re.findall(r"(?<![\w.,])(?:\d[., '’]\d{3}[.,]|\d{3,4},)\d{1,6}(?![\w.])|[^\s,;|\"']+", text)
