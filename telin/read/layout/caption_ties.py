"""Which caption belongs to which table."""

from collections.abc import Mapping, Sequence

from telin.read.layout.captions import Caption, Subject
from telin.read.layout.sheet import Sheet
from telin.records import Box, enclosing

FURTHEST_CAPTION_EMS = 9.0
FURTHEST_PART_CAPTION_EMS = 5.0
FURTHEST_SIDE_CAPTION_EMS = 4.0
SIBLING_GAP_EMS = 6.0
MOST_NOTE_LINES = 4
BESIDE_COST_EMS = 3.0
OFF_CENTRE_COST = 0.02
OTHER_SUBJECT_COST_EMS = 1.5
UNTIED_COST_EMS = 12.0


def tie_captions(sheet: Sheet, tables: Sequence[Box], captions: Sequence[Caption]) -> list[Caption | None]:
    """One to one, at the least distance in all; a table left over shares the caption of its neighbour."""
    whole = [caption for caption in captions if caption.subject != Subject.PART]
    ties = _matched(sheet, tables, whole, FURTHEST_CAPTION_EMS)
    for _ in tables:
        for index in [index for index, tie in enumerate(ties) if tie is None]:
            siblings = [
                (_distance(tables[index], table), number, tie)
                for number, (table, tie) in enumerate(zip(tables, ties, strict=True))
                if tie and _are_siblings(sheet, tables[index], table, tie, whole)
            ]
            ties[index] = min(siblings)[2] if siblings else None
    return ties


def tie_part_captions(sheet: Sheet, tables: Sequence[Box], captions: Sequence[Caption]) -> list[Caption | None]:
    outside = [
        caption
        for caption in captions
        if caption.subject == Subject.PART and not any(table.holds_centre_of(caption.box) for table in tables)
    ]
    return _matched(sheet, tables, outside, FURTHEST_PART_CAPTION_EMS)


def _matched(sheet: Sheet, tables: Sequence[Box], captions: Sequence[Caption], reach: float) -> list[Caption | None]:
    gains: dict[tuple[int, int], int] = {}
    for index, table in enumerate(tables):
        for number, caption in enumerate(captions):
            others = [*(box for box in tables if box != table), *(other.box for other in captions if other != caption)]
            cost = _cost(sheet, table, caption, others)
            if cost <= reach:
                # A figure's caption has its figure already, so nothing is lost by leaving it untied.
                gain = UNTIED_COST_EMS if caption.subject in (Subject.TABLE, Subject.PART) else reach
                gains[index, number] = round(100 * (gain - cost)) + 1
    pairs = _best_pairs(gains, len(tables))
    return [captions[pairs[index]] if index in pairs else None for index in range(len(tables))]


def _best_pairs(gains: Mapping[tuple[int, int], int], table_count: int) -> dict[int, int]:
    """The caption of each table, for the most gain in all."""
    ascending = sorted(gains, key=gains.__getitem__)
    for side in (0, 1):
        favourites = {pair[side]: pair for pair in ascending}.values()
        if len({pair[1 - side] for pair in favourites}) == len(favourites):
            return dict(favourites)
    # Rivals on both sides are rare, and this import takes longer than a paper's tables do.
    import networkx

    graph: networkx.Graph[int] = networkx.Graph()
    graph.add_weighted_edges_from((table, table_count + caption, gain) for (table, caption), gain in gains.items())
    return {min(pair): max(pair) - table_count for pair in networkx.max_weight_matching(graph)}


def _cost(sheet: Sheet, table: Box, caption: Caption, others: Sequence[Box]) -> float:
    distance = _distance(table, caption.box) / sheet.em
    if not _in_one_column(table, caption.box):
        beside = 2 * table.shared_height(caption.box) > min(table.height, caption.box.height)
        near = caption.subject == Subject.TABLE and distance <= FURTHEST_SIDE_CAPTION_EMS
        return distance + BESIDE_COST_EMS if beside and near else float("inf")
    above = caption.box.centre[1] < table.centre[1]
    if _obstructed(sheet, table, caption.box, others) or (caption.subject == Subject.FIGURE and above):
        return float("inf")
    off_centre = OFF_CENTRE_COST * abs(table.centre[0] - caption.box.centre[0]) / sheet.em
    return distance + off_centre + (OTHER_SUBJECT_COST_EMS if caption.subject == Subject.FIGURE else 0)


def _are_siblings(sheet: Sheet, table: Box, tied: Box, caption: Caption, captions: Sequence[Caption]) -> bool:
    if _obstructed(sheet, table, tied, [other.box for other in captions]):
        return False
    near = _distance(table, tied) <= SIBLING_GAP_EMS * sheet.em
    if _in_one_column(table, tied):
        return near
    return table.shared_height(tied) > 0 and (table.shared_width(caption.box) > 0 or near)


def _in_one_column(one: Box, other: Box) -> bool:
    return one.shared_width(other) > 0


def _distance(one: Box, other: Box) -> float:
    both = enclosing([one, other])
    return max(0.0, both.height - one.height - other.height, both.width - one.width - other.width)


def _obstructed(sheet: Sheet, one: Box, other: Box, obstacles: Sequence[Box]) -> bool:
    between = Box(
        max(one.left, other.left), min(one.bottom, other.bottom), min(one.right, other.right), max(one.top, other.top)
    )
    if between.width <= 0 or between.height <= 0:
        return False
    prose_lines = sum(
        line.prose and 2 * line.box.shared_area(between) > line.size * between.width for line in sheet.lines_at(between)
    )
    return prose_lines > MOST_NOTE_LINES or any(
        between.shared_width(box) > 0 and between.top < box.centre[1] < between.bottom for box in obstacles
    )
