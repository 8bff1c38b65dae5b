"""Where a page's tables are: the layout model's boxes, refined and completed by rules and captions."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from telin.read.layout.caption_ties import tie_captions, tie_part_captions
from telin.read.layout.captions import Caption, Subject, find_captions
from telin.read.layout.number_blocks import number_blocks
from telin.read.layout.row_growth import grown_over_rows, has_cells, rows_beside_caption, rows_within, words_to_rows
from telin.read.layout.ruled_areas import ruled_areas
from telin.read.layout.sheet import Sheet
from telin.read.layout.titles import title_of
from telin.read.pdf.words import phrase_text
from telin.records import Box, RegionKind, enclosing

EXPLAINED_SHARE = 0.75
SAME_AREA_SHARE = 0.5
FEWEST_WORDS = 4
LEVEL_SHARE = 0.8
BROKEN_RULE_EMS = 1.5

_NO_LABEL = re.compile(r"\W*\d[\W\d]*|[-–—]+")
_NOTE = re.compile(r"(?i:(?:data )?sources?|notes?)\s?[:.—]|[*∗†‡]+\s?[A-Za-z]+ [a-z]+ [a-z]+")


@dataclass(frozen=True, slots=True)
class TableRegion:
    box: Box
    detected: bool
    """Whether the layout model saw a table here."""
    caption: Caption | None
    part_caption: Caption | None


def find_table_regions(sheet: Sheet) -> list[TableRegion]:
    """Everything that may be a table. No two overlap."""
    captions = find_captions(sheet)
    parts = (part for box in sheet.boxes_of(RegionKind.TABLE) for part in _cut_at_captions(box, captions))
    detected = [box for box in parts if _mostly_upright(sheet, box)]
    ruled = _ruled_tables(sheet, captions)
    refined = [table for box in detected for table in _refined(sheet, box, ruled, captions)]
    boxes = [_without_notes(sheet, box) for box in _without_overlaps([*_without_parts(refined, sheet.em), *ruled])]
    boxes = [box for box in boxes if _has_rows(sheet, box)]
    barriers = [*boxes, *(caption.box for caption in captions)]
    unclaimed = [block for block in number_blocks(sheet.words) if not any(map(block.shared_area, barriers))]
    boxes = _without_overlaps([*boxes, *(grown_over_rows(sheet, block, barriers) for block in unclaimed)])
    boxes = _without_overlaps([*boxes, *_tables_of_lone_captions(sheet, boxes, captions)])
    taken = [*boxes, *(caption.box for caption in captions)]
    lettered = zip(boxes, tie_part_captions(sheet, boxes, captions), strict=True)
    part_captions = [part or title_of(sheet, box, taken) for box, part in lettered]
    with_parts = [enclosing([box, part.box]) if part else box for box, part in zip(boxes, part_captions, strict=True)]
    ties = zip(boxes, tie_captions(sheet, with_parts, captions), part_captions, strict=True)
    return [TableRegion(box, any(_same_area(box, seen) for seen in detected), *tied) for box, *tied in ties]


def _cut_at_captions(box: Box, captions: Sequence[Caption]) -> list[Box]:
    """No table goes on past a caption."""
    parts = []
    for caption in sorted(captions, key=lambda caption: caption.box.top):
        across = 2 * box.shared_width(caption.box) > min(box.width, caption.box.width)
        if caption.subject != Subject.PART and across and box.top < caption.box.centre[1] < box.bottom:
            parts.append(box._replace(bottom=caption.box.top))
            box = box._replace(top=caption.box.bottom)
    return [part for part in (*parts, box) if part.height > 0]


def _ruled_tables(sheet: Sheet, captions: Sequence[Caption]) -> list[Box]:
    tables: list[Box] = []
    for area in ruled_areas(sheet, captions):
        if not any(table.holds_centre_of(area) and table.width >= area.width - sheet.em for table in tables):
            box = grown_over_rows(sheet, area, [*(caption.box for caption in captions), *tables])
            words = sheet.words_in(box)
            if len(words) >= FEWEST_WORDS and any(map(has_cells, words_to_rows(words))) and _mostly_upright(sheet, box):
                tables.append(box)
    return _without_overlaps(_joined_sideways(sheet, tables))


def _joined_sideways(sheet: Sheet, tables: Sequence[Box]) -> list[Box]:
    """Rules may break between groups of columns. A part that starts with numbers has its labels in the part before."""
    joined: list[Box] = []
    for table in sorted(tables):
        for index, other in enumerate(joined):
            level = other.shared_height(table) > LEVEL_SHARE * max(other.height, table.height)
            if level and table.left - other.right < BROKEN_RULE_EMS * sheet.em and _is_unlabelled(sheet, table):
                joined[index] = enclosing([other, table])
                break
        else:
            joined.append(table)
    return sorted(joined, key=lambda box: -box.area)


def _is_unlabelled(sheet: Sheet, table: Box) -> bool:
    starts = [row[0].text for row in words_to_rows(sheet.words_in(table))]
    return 2 * sum(_NO_LABEL.fullmatch(text) is not None for text in starts) > len(starts)


def _without_notes(sheet: Sheet, table: Box) -> Box:
    """Notes and sources are often printed inside a table's frame."""
    rows = words_to_rows(sheet.words_in(table))
    for previous, row in reversed(list(pairwise(rows))):
        if _NOTE.match(phrase_text(row)):
            table = table._replace(bottom=(previous[0].box.bottom + row[0].box.top) / 2)
        elif has_cells(row):
            break
    return table


def _refined(sheet: Sheet, detected: Box, ruled: Sequence[Box], captions: Sequence[Caption]) -> list[Box]:
    """The ruled tables in a detected box if they account for its text, and else the box itself, fitted to its rows."""
    barriers = [caption.box for caption in captions]
    rows = rows_within(sheet, detected, barriers)
    inside = [table for table in ruled if _same_area(table, detected) or (rows and _same_area(table, rows))]
    if rows is None:
        return inside
    words = sheet.words_in(rows, but=barriers)
    explained = len(words) - len(sheet.words_in(rows, but=[*barriers, *inside]))
    whole = enclosing([rows, *inside])
    titled = any(whole.holds_centre_of(caption.box) for caption in captions if caption.subject != Subject.PART)
    if inside and (explained >= EXPLAINED_SHARE * len(words) or titled):
        return inside
    return [grown_over_rows(sheet, whole, [*barriers, *(table for table in ruled if table not in inside)])]


def _tables_of_lone_captions(sheet: Sheet, boxes: Sequence[Box], captions: Sequence[Caption]) -> list[Box]:
    tied = tie_captions(sheet, boxes, captions)
    lone = [caption for caption in captions if caption.subject == Subject.TABLE and caption not in tied]
    if not lone:
        return []
    of_prose = [
        area
        for area in (*ruled_areas(sheet, captions, allow_prose=True), *sheet.boxes_of(RegionKind.TABLE))
        if len(sheet.words_in(area)) >= FEWEST_WORDS
        and _has_rows(sheet, area)
        and not any(area.shared_area(box) for box in boxes)
    ]
    of_prose = _without_overlaps(of_prose)
    ties = tie_captions(sheet, [*boxes, *of_prose], captions)[len(boxes) :]
    found = [area for area, tie in zip(of_prose, ties, strict=True) if tie in lone]
    barriers = [*(caption.box for caption in captions), *boxes, *found]
    unruled = (rows_beside_caption(sheet, caption, barriers) for caption in lone if caption not in ties)
    return [*found, *filter(None, unruled)]


def _without_parts(boxes: Sequence[Box], em: float) -> list[Box]:
    """The model may see one table twice, once without its first column. A box around two tables is another matter."""

    def is_part(box: Box, whole: Box) -> bool:
        same_rows = abs(box.top - whole.top) < em and abs(box.bottom - whole.bottom) < em
        inside = [other for other in boxes if other != whole and _same_area(other, whole)]
        return same_rows and inside == [box] and whole.width > box.width

    return [box for box in boxes if not any(is_part(box, whole) for whole in boxes)]


def _without_overlaps(boxes: Sequence[Box]) -> list[Box]:
    """The earlier of two boxes in one place stays; one that only reaches into another is cut back."""
    kept: list[Box] = []
    for box in boxes:
        for other in kept:
            if _same_area(box, other):
                break
            box = _cut_back(box, other)
        else:
            kept.append(box)
    return kept


def _cut_back(box: Box, other: Box) -> Box:
    if not box.shared_area(other):
        return box
    parts = [
        box._replace(top=other.bottom),
        box._replace(bottom=other.top),
        box._replace(left=other.right),
        box._replace(right=other.left),
    ]
    return max(parts, key=lambda part: part.area)


def _has_rows(sheet: Sheet, box: Box) -> bool:
    """One row between rules is a running head, and must not take a table's caption."""
    return len(words_to_rows(sheet.words_in(box))) > 1


def _same_area(one: Box, other: Box) -> bool:
    return one.shared_area(other) > SAME_AREA_SHARE * min(one.area, other.area)


def _mostly_upright(sheet: Sheet, box: Box) -> bool:
    words = sheet.words_in(box)
    upright = [word.text for word in words if word.upright]
    return 2 * len(upright) > len(words) and 4 * len("".join(upright)) > len("".join([word.text for word in words]))
