"""Whether a page is worth the reading of its glyphs, which takes several times as long as its lines."""

import re
from collections.abc import Sequence
from itertools import pairwise

from telin.read.layout.captions import FIGURE_ANCHOR, TABLE_ANCHOR
from telin.read.layout.number_blocks import has_many_numbers
from telin.read.layout.ruled_areas import ladders
from telin.read.pdf import Page
from telin.read.pdf.rules import flip
from telin.records import Box, Region, RegionKind, TextLine, enclosing

SHORTEST_GLANCED_RULE = 80.0
FEWEST_GLANCED_RULES = 3
FEWEST_GLANCED_LINES = 4
ROW_POINTS = 13.0
FEWEST_LABELLED_SCORES = 2

_SCORE = re.compile(r"(?<!\S)\d*\.\d+(?!\w)")


def may_hold_table(page: Page, regions: Sequence[Region]) -> bool:
    if any(region.kind == RegionKind.TABLE for region in regions):
        return True
    lines = page.lines()
    if any(TABLE_ANCHOR.match(line.text) for line in lines):
        return True
    # The model may take a shaded table for a figure, so it is believed only where a caption agrees.
    captioned = any(FIGURE_ANCHOR.match(line.text) for line in lines)
    figures = [region.box for region in regions if region.kind == RegionKind.FIGURE and captioned]
    if has_many_numbers(lines, figures):
        return True
    rules = page.rules_at_a_glance()
    long_rules = (rule for rule in rules if rule.width >= SHORTEST_GLANCED_RULE)
    if any(_parts_heads_from_scores(rule, lines) for rule in long_rules if not _in_any(figures, rule)):
        return True
    sideways = [list(map(flip, ladder)) for ladder in ladders([flip(rule) for rule in rules], SHORTEST_GLANCED_RULE)]
    for ladder in (*ladders(rules, SHORTEST_GLANCED_RULE), *sideways):
        area = enclosing(ladder)
        if len(ladder) >= FEWEST_GLANCED_RULES and not _in_any(figures, area):
            upright = ladder[0].width > 0
            if (
                sum(line.upright == upright and area.holds_centre_of(line.box) for line in lines)
                >= FEWEST_GLANCED_LINES
            ):
                return True
    return False


def has_labelled_scores(lines: Sequence[TextLine]) -> bool:
    """Rows of a label and, well apart, a score. Only the layout model finds such a table if it has no other sign."""
    rows = (
        label.box.right < score.box.left and label.box.shared_height(score.box) > 0 and not _SCORE.match(label.text)
        for label, score in pairwise(lines)
        if _SCORE.match(score.text)
    )
    return sum(rows) >= FEWEST_LABELLED_SCORES


def _in_any(figures: Sequence[Box], box: Box) -> bool:
    return any(figure.holds_centre_of(box) for figure in figures)


def _parts_heads_from_scores(rule: Box, lines: Sequence[TextLine]) -> bool:
    """A table within the text may have two rows and this one rule."""
    near = [line for line in lines if abs(line.box.centre[1] - rule.top) < ROW_POINTS and line.box.shared_width(rule)]
    under = " ".join(line.text for line in near if line.box.centre[1] > rule.top)
    over = " ".join(line.text for line in near if line.box.centre[1] < rule.top)
    return len(_SCORE.findall(under)) >= 2 and any(map(str.isalpha, over))
