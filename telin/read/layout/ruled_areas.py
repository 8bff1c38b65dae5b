"""The areas that a table's rules mark out."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from telin.read.layout.captions import Caption, Subject
from telin.read.layout.sheet import Sheet
from telin.records import Box, RegionKind, enclosing

SHORTEST_RULE_EMS = 4.0
SAME_EXTENT_POINTS = 3.5
TOUCHING_POINTS = 3.0
DOUBLE_RULE_EMS = 0.6
TALLEST_BLANK_EMS = 2.6
TITLE_ROW_EMS = 2.15
OVERHANG_EMS = 1.0
BODY_TEXT_SHARE = 0.85
BODY_TEXT_LINES = 3
MOST_RULES = 400


def ruled_areas(sheet: Sheet, captions: Sequence[Caption], *, allow_prose: bool = False) -> list[Box]:
    """The box of each run of equally long rules that have table rows between them, the largest first."""
    areas = []
    for ladder in ladders(sheet.level_rules, SHORTEST_RULE_EMS * sheet.em):
        run = [ladder[0]]
        for upper, lower in pairwise(ladder):
            if not _holds_rows(sheet, enclosing([upper, lower]), captions, allow_prose):
                areas.append(enclosing(run))
                run = []
            run.append(lower)
        areas.append(enclosing(run))
    return sorted(
        (_with_plumb_rules(sheet, area, captions) for area in areas), key=lambda area: (-area.area, -area.width)
    )


def ladders(rules: Sequence[Box], shortest: float) -> list[list[Box]]:
    """Level rules grouped by where they start and end, each group from the top down."""
    groups: list[list[Box]] = []
    longest = sorted((rule for rule in rules if rule.width >= shortest), key=lambda rule: -rule.width)[:MOST_RULES]
    for rule in sorted(longest, key=lambda rule: rule.top):
        for group in groups:
            if max(abs(group[-1].left - rule.left), abs(group[-1].right - rule.right)) <= SAME_EXTENT_POINTS:
                group.append(rule)
                break
        else:
            groups.append([rule])
    return groups


def _holds_rows(sheet: Sheet, band: Box, captions: Sequence[Caption], allow_prose: bool) -> bool:
    inside = [caption for caption in captions if band.shared_area(caption.box) > 0.25 * caption.box.area]
    if any(caption.subject != Subject.PART for caption in inside):
        return False
    plumb = list(_plumb_rules_along(sheet, band))
    if any(band.left + sheet.em < rule.left < band.right - sheet.em for rule in plumb):
        return True
    words = sheet.words_in(band)
    if not words:
        return band.height <= (TALLEST_BLANK_EMS if plumb else DOUBLE_RULE_EMS) * sheet.em
    em = sorted(word.size for word in words)[len(words) // 2]
    lines = [
        line
        for line in sheet.lines_at(band)
        if band.top < line.box.centre[1] < band.bottom and line.box.shared_width(band)
    ]
    if inside and not plumb and band.height > TITLE_ROW_EMS * em:
        in_captions = sum(caption.box.holds_centre_of(word.box) for word in words for caption in inside)
        if in_captions >= len(words):
            return False
    prose = [line.box for line in lines if line.prose]
    if any(box.width - box.shared_width(band) > OVERHANG_EMS * em < box.shared_width(band) for box in prose):
        return False
    if any(2 * table.shared_area(band) > band.area for table in sheet.boxes_of(RegionKind.TABLE)) or allow_prose:
        return True
    body_lines = sum(box.width > BODY_TEXT_SHARE * band.width / 2 and _is_body(sheet, box, band) for box in prose)
    return body_lines < BODY_TEXT_LINES and _tallest_blank(band, [word.box for word in words]) <= TALLEST_BLANK_EMS * em


def _is_body(sheet: Sheet, line: Box, band: Box) -> bool:
    paragraphs = sheet.boxes_of(RegionKind.PARAGRAPH)
    return line.width > BODY_TEXT_SHARE * band.width or any(box.holds_centre_of(line) for box in paragraphs)


def _tallest_blank(band: Box, boxes: Sequence[Box]) -> float:
    reached, tallest = band.top, 0.0
    for box in sorted(boxes, key=lambda box: box.top):
        reached, tallest = max(reached, box.bottom), max(tallest, box.top - reached)
    return max(tallest, band.bottom - reached)


def _plumb_rules_along(sheet: Sheet, band: Box) -> Iterator[Box]:
    for rule in sheet.plumb_rules:
        within = band.left - TOUCHING_POINTS <= rule.left <= band.right + TOUCHING_POINTS
        if within and rule.top <= band.top + TOUCHING_POINTS and band.bottom - TOUCHING_POINTS <= rule.bottom:
            yield rule


def _with_plumb_rules(sheet: Sheet, area: Box, captions: Sequence[Caption]) -> Box:
    """Plumb rules show how far a table goes where its first or last row has no rule of its own."""
    crossing = [
        rule
        for rule in sheet.plumb_rules
        if area.left + TOUCHING_POINTS < rule.left < area.right - TOUCHING_POINTS
        and rule.top - TOUCHING_POINTS <= area.bottom
        and area.top <= rule.bottom + TOUCHING_POINTS
    ]
    taller = enclosing([area, *crossing])
    titled = any(
        taller.shared_width(caption.box) > sheet.em and taller.top < caption.box.centre[1] < taller.bottom
        for caption in captions
        if caption.subject != Subject.PART
    )
    return area if titled else taller
