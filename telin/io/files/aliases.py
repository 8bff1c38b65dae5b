"""The aliases file that a user gives."""

import re
from bisect import bisect_left
from pathlib import Path

from telin.errors import TelinError
from telin.io.files.tabular import read_rows, read_truth
from telin.link.aliases import Alias, Aliases
from telin.options import LIMITS, Limits


def read_aliases(path: Path, limits: Limits = LIMITS) -> Aliases:
    rows, lines = list[Alias](), []
    for line, cells in read_rows(path, ("name", "alias"), limits):
        place = f"{path}, line {line}"
        row = Alias(cells["name"], cells["alias"], read_truth(cells, "same", place) is not False)
        if empty := [column for column in ("name", "alias") if not re.search(r"[^\W_]", cells[column])]:
            raise TelinError(f"{place}: the {empty[0]} is empty")
        rows.append(row)
        lines.append(line)

    def conflict(last: int) -> str:
        return Aliases(tuple(rows[: last + 1])).conflict()

    if conflict(len(rows)):
        first = bisect_left(range(len(rows)), True, key=lambda last: bool(conflict(last)))
        raise TelinError(f"{path}, line {lines[first]}: {conflict(first)}")
    return Aliases(tuple(rows))
