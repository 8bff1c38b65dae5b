"""How questions and replies name a table's numbers: "all", "r1-4,7", "c2", "r3 c2-5 p1"."""

import re
from collections.abc import Iterable, Set
from itertools import groupby

Place = tuple[int, int, int]
"""A number's row, column, and place in its cell."""

ALL = "all"
_AXES = "rcp"
_RANGE = re.compile(r"(\d{1,4})(?:-[rcp]?(\d{1,4}))?")
_ALONG_AN_AXIS = re.compile(rf",?([rcp])({_RANGE.pattern}(?:,{_RANGE.pattern})*)")


def selected(text: str, places: Iterable[Place]) -> list[Place]:
    """Those that the text names; none if it is in no such form."""
    text = "".join(text.lower().replace("–", "-").split())
    if text == ALL:
        return list(places)
    if not text or _ALONG_AN_AXIS.sub("", text):
        return []
    ranges: dict[int, list[range]] = {}
    for found in _ALONG_AN_AXIS.finditer(text):
        ranges.setdefault(_AXES.index(found[1]), []).extend(
            range(int(first), int(last or first) + 1) for first, last in _RANGE.findall(found[2])
        )
    return [
        place for place in places if all(any(place[axis] in one for one in along) for axis, along in ranges.items())
    ]


def written(chosen: Set[Place], among: Set[Place]) -> list[str]:
    """A few texts that together name just the chosen."""
    values = [{place[axis] for place in chosen} for axis in range(len(_AXES))]
    for axes in ((), (1,), (0,), (2,), (1, 2), (0, 1), (0, 2), (0, 1, 2)):
        if chosen == {place for place in among if all(place[axis] in values[axis] for axis in axes)}:
            return [" ".join(_AXES[axis] + _ranges(values[axis]) for axis in axes) or ALL]
    blocks: dict[frozenset[tuple[int, int]], set[Place]] = {}
    for col in sorted(values[1]):
        in_column = {place for place in chosen if place[1] == col}
        blocks.setdefault(frozenset((row, part) for row, _, part in in_column), set()).update(in_column)
    apart = [*blocks.values()]
    if len(apart) == 1:
        apart = [{place for place in chosen if place[2] == part} for part in sorted(values[2])]
    return [text for block in apart for text in written(block, among)]


def _ranges(numbers: Set[int]) -> str:
    runs = ([number for _, number in run] for _, run in groupby(enumerate(sorted(numbers)), lambda at: at[1] - at[0]))
    return ",".join(f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in runs)
