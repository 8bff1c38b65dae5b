from dataclasses import replace

import pytest

from telin.records import Box, NumericTuple
from telin.review.session import Session
from telin.run.link import LinkOptions
from telin.store import open_workspace
from tests.builders import link_models


def on_pages(paper, rows_lost=0):
    """Each table gets a page, and each cell a place. `rows_lost` moves the print down by rows that were not read."""

    def placed(cell):
        top = 10 * (cell.row + rows_lost)
        return replace(cell, box=Box(10 * cell.col, top, 10 * cell.col + 8, top + 8))

    items = (
        replace(
            item,
            table=replace(item.table, page=item.number, cells=tuple(map(placed, item.table.cells))),
            tuples=tuple(NumericTuple(placed(one.cell), tuple(map(placed, one.descriptions))) for one in item.tuples),
        )
        for item in paper.tables
    )
    return replace(paper, tables=tuple(items))


@pytest.fixture
def reviewing(tmp_path):
    """Stores papers as a run would, and opens the workspace for review. A second call reads the same files anew."""

    def session(papers, taxonomy=None, out=tmp_path / "out", rows_lost=0):
        with open_workspace(out) as workspace:
            for name, paper in papers.items():
                workspace.save_reading(tmp_path / f"{name}.pdf", f"hash of {name}", "", on_pages(paper, rows_lost), "")
            workspace.save_setting(LinkOptions(taxonomy))
        return Session(out, link_models())

    return session
