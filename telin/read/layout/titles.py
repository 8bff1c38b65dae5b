"""The title of a sub-table that has no caption of its own: a line centred just over it."""

import re
from collections.abc import Sequence

from telin.read.layout.captions import PARAGRAPH_GAP_EMS, Caption, Subject
from telin.read.layout.sheet import Line, Sheet
from telin.records import Box

FURTHEST_TITLE_EMS = 1.6
OFF_CENTRE_EMS = 1.0
LARGEST_TITLE_SIZE = 1.15
ON_THE_RULE_EMS = 0.3

_NUMBERED = re.compile(r"\(\w\)|[A-Z\d]+\.[\d.]* |\d [A-Z]")
"""A section's heading, or the caption of a figure's part."""


def title_of(sheet: Sheet, table: Box, taken: Sequence[Box]) -> Caption | None:
    """`taken` are the page's tables and captions."""
    strip = table._replace(top=table.top - (FURTHEST_TITLE_EMS + 1) * sheet.em, bottom=table.top)
    above = [
        line
        for line in sheet.lines_at(strip)
        if line.box.shared_width(strip) and strip.top < line.box.top < strip.bottom
    ]
    if not above:
        return None
    line = max(above, key=lambda line: line.box.bottom)
    alone = sum(other.box.shared_height(line.box) > line.size / 2 for other in above) == 1
    centred = abs(line.box.centre[0] - table.centre[0]) < OFF_CENTRE_EMS * sheet.em and line.box.width < table.width
    free = not any(box.holds_centre_of(line.box) for box in taken) and not _ends_a_paragraph(sheet, line, taken)
    worded = sum(map(str.isalpha, line.text)) >= 2 and line.size <= LARGEST_TITLE_SIZE * max(sheet.em, 10)
    if (
        alone
        and centred
        and free
        and worded
        and not _NUMBERED.match(line.text)
        and not _is_underlined(sheet, line, table)
    ):
        return Caption(Subject.PART, "", line.text, line.box)
    return None


def _ends_a_paragraph(sheet: Sheet, line: Line, taken: Sequence[Box]) -> bool:
    return any(
        other.box.shared_width(line.box)
        and -line.size / 2 < line.box.top - other.box.bottom <= PARAGRAPH_GAP_EMS * line.size
        and not any(box.holds_centre_of(other.box) for box in taken)
        for other in sheet.lines
    )


def _is_underlined(sheet: Sheet, line: Line, table: Box) -> bool:
    """As a running head is."""
    lowest = table.top - ON_THE_RULE_EMS * sheet.em
    return any(line.box.centre[1] < rule.top < lowest and rule.shared_width(line.box) for rule in sheet.level_rules)
