"""Captions, found by the label that they start with."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto
from itertools import takewhile

from telin.read.layout.sheet import Line, Sheet
from telin.read.pdf.words import join_lines
from telin.records import Box, RegionKind, enclosing

PARAGRAPH_GAP_EMS = 0.45
LOOSEST_LEADING_EMS = 0.62
GAP_UNDER_LABEL_EMS = 1.0
SAME_SIZE_SHARE = 0.75
SHORT_LINE_EMS = 4.0
ALIGNED_EMS = 0.4
LABEL_TO_TEXT_EMS = 8.0

_LABEL = r"(?P<label>(?:[A-Z]{1,2}[.-]?\s?)?\d+(?:[.-]\d+)*[a-z]?|[IVXL]+|[A-Z])(?![A-Za-z\d]|[.-]\d)"
_ENDING = r"(?:\s?[:.|–—：-]|\s*$|\s+[^a-z\s,;)&]|\s+cont|\s+\w*[A-Z\d])"
_PREFIX = r"(?:(?i:supplementa\w+|extended data|appendix|annex|continuation of)\s)?"
TABLE_ANCHOR = re.compile(rf"{_PREFIX}(?:Table|TABLE|Tab\.?|TAB\.|Tabelle|Tableau|Tabla|表)\s?{_LABEL}{_ENDING}")
FIGURE_ANCHOR = re.compile(rf"{_PREFIX}(?:Figure|FIGURE|Fig\.?|FIG\.?|Chart|Graph|图)\s?{_LABEL}{_ENDING}")
_ALGORITHM_ANCHOR = re.compile(rf"(?:Algorithm|ALGORITHM|Listing|Procedure)\s?{_LABEL}")
_SCORES_AFTER_A_LABEL = re.compile(r"(?: ?\(\w+\))? \d*\.\d+%?(?:$| \d)")
_PART_ANCHOR = re.compile(r"\((?P<label>[a-h])\)(?:\s|$)|Panel [A-H]\b")


class Subject(Enum):
    TABLE = auto()
    FIGURE = auto()
    ALGORITHM = auto()
    PART = auto()
    """A sub-caption: "(a) Depth"."""


_ANCHORS = {
    Subject.TABLE: TABLE_ANCHOR,
    Subject.FIGURE: FIGURE_ANCHOR,
    Subject.ALGORITHM: _ALGORITHM_ANCHOR,
    Subject.PART: _PART_ANCHOR,
}
_ANY_ANCHOR = re.compile("|".join(anchor.pattern.replace("?P<label>", "?:") for anchor in _ANCHORS.values()))


@dataclass(frozen=True, slots=True)
class Caption:
    subject: Subject
    label: str
    text: str
    box: Box


def may_start_caption(text: str) -> bool:
    return _ANY_ANCHOR.match(text) is not None


def find_captions(sheet: Sheet) -> list[Caption]:
    captions: list[Caption] = []
    for index, line in enumerate(sheet.lines):
        for subject, anchor in _ANCHORS.items() if may_start_caption(line.text) else ():
            found = anchor.match(line.text)
            if found and not _within_paragraph(sheet, index, subject) and not _labels_a_row(sheet, index, found):
                lines = _caption_lines(sheet, index, bare=not line.text[found.end() :].strip())
                box = enclosing(line.box for line in lines)
                if not any(caption.box.holds_centre_of(line.box) for caption in captions):
                    label = (found["label"] or "").replace(" ", "")
                    captions.append(Caption(subject, label, join_lines(line.text for line in lines), box))
    return captions


def _labels_a_row(sheet: Sheet, index: int, anchor: re.Match[str]) -> bool:
    """A table may name its rows after what shows them: "Figure 6 (a)  52.1", "Algorithm 1  93.3"."""
    line = sheet.lines[index]
    row = [line, *takewhile(lambda other: _side_by_side(line, other), sheet.lines[index + 1 :])]
    rest = " ".join(part.text for part in row)[anchor.end("label") :] if anchor["label"] else ""
    return _SCORES_AFTER_A_LABEL.match(rest) is not None and not line.prose


def _within_paragraph(sheet: Sheet, index: int, subject: Subject) -> bool:
    """A sentence may wrap just before "Table 2." """
    line, previous = sheet.lines[index], sheet.lines[index - 1]
    seen = sheet.boxes_of(RegionKind.CAPTION)
    if not index or any(box.holds_centre_of(line.box) and not box.holds_centre_of(previous.box) for box in seen):
        return False
    return (
        (previous.prose or subject == Subject.PART)
        and -line.size / 2 <= line.box.top - previous.box.bottom <= PARAGRAPH_GAP_EMS * line.size
        and abs(previous.size - line.size) < 0.3
        and previous.box.shared_width(line.box) > 0
        and not _ruled_apart(sheet, previous.box, line.box)
        and not _PART_ANCHOR.match(previous.text)
    )


def _caption_lines(sheet: Sheet, index: int, bare: bool) -> list[Line]:
    lines = [sheet.lines[index]]
    following = sheet.lines[index + 1 :]
    for position, line in enumerate(following):
        last = lines[-1]
        after_label = bare and len(lines) == 1
        mid_sentence = last.prose and last.text[-1].isalpha() and not _side_by_side(last, line)
        if TABLE_ANCHOR.match(line.text) or (FIGURE_ANCHOR.match(line.text) and not mid_sentence):
            break
        if _side_by_side(last, line):
            within = line.box.right <= enclosing(line.box for line in lines).right + line.size
            near = line.box.left - last.box.right < LABEL_TO_TEXT_EMS * line.size
            if not (within or (after_label and near)):
                break
        elif not _runs_on(sheet, lines, line, after_label) or _starts_row(line, following[position + 1 :]):
            break
        lines.append(line)
    return lines


def _side_by_side(left: Line, right: Line) -> bool:
    return 2 * left.box.shared_height(right.box) > min(left.size, right.size) and left.box.left < right.box.left


def _starts_row(line: Line, following: Sequence[Line]) -> bool:
    return bool(following) and not line.prose and _side_by_side(line, following[0]) and not following[0].prose


def _runs_on(sheet: Sheet, lines: Sequence[Line], line: Line, after_label: bool) -> bool:
    box, last, em = enclosing(line.box for line in lines), lines[-1].box, lines[-1].size
    gap = line.box.top - last.bottom
    if not -em / 2 <= gap <= (GAP_UNDER_LABEL_EMS if after_label else LOOSEST_LEADING_EMS) * em:
        return False
    if _ruled_apart(sheet, last, line.box) or min(em, line.size) < SAME_SIZE_SHARE * max(em, line.size):
        return False
    centred = abs(line.box.centre[0] - box.centre[0]) < ALIGNED_EMS * em
    if after_label:
        return centred or abs(line.box.left - box.left) < SHORT_LINE_EMS * em
    ended = last.right < max(box.right, line.box.right) - SHORT_LINE_EMS * em and not (
        centred and abs(last.centre[0] - box.centre[0]) < ALIGNED_EMS * em
    )
    hanging = box.left - SHORT_LINE_EMS * em / 2 <= line.box.left <= box.left + LABEL_TO_TEXT_EMS * em
    return not ended and (centred or hanging)


def _ruled_apart(sheet: Sheet, upper: Box, lower: Box) -> bool:
    return any(
        upper.bottom < rule.top < lower.centre[1] and 2 * rule.shared_width(lower) > lower.width
        for rule in sheet.level_rules
    )
