"""A collection of any size, from some hundred readings of LaTeX papers."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from telin.errors import TelinError
from telin.lab.latex.corpus import latex_sources
from telin.lab.training.linker.papers import Shelf
from telin.read.tables.numbers import parse_numbers
from telin.records import Cell, NumericTuple, Paper, PaperTable

_DECIMALS = re.compile(r"(?<=\d\.)\d+")


def readings(corpora: Sequence[Path], work: Path, fewest: int, report: Callable[[str], None]) -> list[Paper]:
    """All of the corpora's that `work` has. More are read only if those are fewer than `fewest`."""
    shelf = Shelf(work)
    names = list(dict.fromkeys(name for corpus in corpora for name, _ in latex_sources(corpus)))
    if len(names) < fewest:
        raise TelinError(f"{', '.join(map(str, corpora))}: there are only {len(names)} papers, and {fewest} are wanted")
    had = [name for name in names if name in shelf]
    if new := [name for name in names if name not in shelf][: max(0, fewest - len(had))]:
        shelf.add_latex(corpora, set(new).__contains__, report)
    return [shelf[name] for name in sorted((*had, *new))]


def copy_of(paper: Paper, number: int) -> Paper:
    """With a title, captions and decimals of its own, so that it is embedded, proposed and ranked as a new paper."""

    def shifted(cell: Cell) -> Cell:
        text = _DECIMALS.sub(
            lambda found: str(int(found[0][-9:]) + number).zfill(len(found[0]))[-len(found[0]) :], cell.text
        )
        # "0.24+0.08" is a score with its spread, but not with any digits.
        return replace(cell, text=text) if len(parse_numbers(text)) == len(parse_numbers(cell.text)) else cell

    def table(item: PaperTable) -> PaperTable:
        labels = {cell for one in item.tuples for cell in one.descriptions}
        numerical = {one.cell: one.cell if one.cell in labels else shifted(one.cell) for one in item.tuples}
        cells = tuple(numerical.get(cell, cell) for cell in item.table.cells)
        return replace(
            item,
            table=replace(item.table, cells=cells, caption=f"({number}) {item.table.caption}"),
            tuples=tuple(NumericTuple(numerical[one.cell], one.descriptions) for one in item.tuples),
        )

    opening = [replace(one, text=f"{one.text} ({number})") for one in paper.sentences[:1]]
    return replace(
        paper,
        title=f"{paper.title} ({number})",
        sentences=(*opening, *paper.sentences[1:]),
        tables=tuple(map(table, paper.tables)),
        arxiv_id="",
    )
