"""Whether a grid is a table, or a plot's labels, an equation, an algorithm or a list of authors."""

import re

from telin.layout.captions import Subject
from telin.layout.sheet import Sheet
from telin.layout.table_regions import TableRegion
from telin.records import RegionKind
from telin.tables.grid import Grid
from telin.tables.numbers import parse_numbers

FEWEST_CELLS = 6
FEWEST_UNRULED_ROWS = 5
MOSTLY = 0.5
LONG_RULE_SHARE = 0.8
LEAST_FILL = 0.5
DENSE_FILL = 0.75
LEAST_NUMERIC_SHARE = 0.25
MOST_MATHS_SHARE = 0.25
LEAST_TEXT_COVER = 0.08

_NOT_OF_TABLES = re.compile(
    r"\w@\w+\.|^(?:\d+:\s?)?(?:Input:|Output:|Require:|Ensure:|end (?:for|if|while)\b|(?:for|while) .* do$)|^\d+:$"
)
_MATHS = re.compile(r"[√∑∫∂\ufffd\uf8e5-\uf8fe]| [+−] |^=|=$")
_EQUATION_NUMBER = re.compile(r"\(\d{1,2}[a-z]?\)")


def is_table(grid: Grid, region: TableRegion, sheet: Sheet) -> bool:
    owners = grid.owners()
    rows, columns = owners.shape
    subject = region.caption.subject if region.caption else None
    fill = float((owners >= 0).mean())
    texts = [block.text for block in grid.blocks]
    numeric = sum(bool(parse_numbers(text)) for text in texts) / len(texts)
    rules = sum(rule.width > LONG_RULE_SHARE * region.box.width for rule in grid.level_rules)
    cover = sum(word.box.area for block in grid.blocks for word in block.words) / region.box.area
    figures = sheet.boxes_of(RegionKind.FIGURE)
    seen_as_figure = any(2 * figure.shared_area(region.box) > region.box.area for figure in figures)
    in_figure = subject == Subject.FIGURE or seen_as_figure
    if subject == Subject.TABLE:
        return len(texts) >= 2 and not (in_figure and fill < LEAST_FILL)
    if subject == Subject.ALGORITHM or min(rows, columns) < 2 or len(texts) < FEWEST_CELLS or cover < LEAST_TEXT_COVER:
        return False
    if any(_NOT_OF_TABLES.search(text) for text in texts) or not any(re.search(r"[^\W\d]{2}", text) for text in texts):
        return False
    if sum(bool(_MATHS.search(text)) for text in texts) > MOST_MATHS_SHARE * len(texts) and not region.detected:
        return False
    if rules < 2 and any(_EQUATION_NUMBER.fullmatch(texts[owner]) for owner in owners[:, -1] if owner >= 0):
        return False
    if seen_as_figure and not region.detected:
        return False
    if in_figure:
        headers = [texts[owner] for owner in owners[0] if owner >= 0]
        if all(map(parse_numbers, headers)) or not all(word.upright for block in grid.blocks for word in block.words):
            return False
        return fill >= DENSE_FILL and numeric >= LEAST_NUMERIC_SHARE and rules >= (1 if region.detected else 3)
    if rows >= FEWEST_UNRULED_ROWS and columns > 2 and fill >= DENSE_FILL and numeric >= MOSTLY:
        return True
    if region.detected:
        return fill >= LEAST_FILL and (rules >= 2 or numeric >= LEAST_NUMERIC_SHARE)
    return fill >= LEAST_FILL and rules >= (2 if numeric >= LEAST_NUMERIC_SHARE else 3)
