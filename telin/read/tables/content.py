"""The words and rules inside one table, upright."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby
from statistics import median

from telin.read.pdf.fonts import USUAL_ADVANCE_EMS
from telin.read.pdf.words import Word
from telin.records import Box, enclosing

BULLETS = "•▪◦·■➢\uf0a7\uf0d8"
BULLET_REACH_EMS = 1.6
STAR_REACH_EMS = 0.45
FEWEST_LEADER_DOTS = 5
RULE_REACH_EMS = 1.2
UNDERLINE_DEPTH_EMS = 0.4
UNDERLINE_FIT_POINTS = 0.9
UNDERLINED_SHARE = 0.75
WIDEST_UNDERSCORE_EMS = 0.6
UNDERSCORE_REACH_EMS = 0.2

_MARKERS = frozenset(f"{BULLETS}★⋆*∗†‡\ufffd")


@dataclass(frozen=True, slots=True)
class Content:
    words: tuple[Word, ...]
    level_rules: tuple[Box, ...]
    plumb_rules: tuple[Box, ...]
    box: Box
    """Around the words."""
    em: float
    """The usual size of the text, in which all distances are measured."""


def gather_content(words: Sequence[Word], rules: Iterable[Box]) -> Content:
    words = _with_markers_attached(_without_leaders(words) or words)
    box = enclosing(word.box for word in words)
    em = median(word.size for word in words)
    reach = grown(box, RULE_REACH_EMS * em)
    near = [rule for rule in rules if touches(rule, reach)]
    level = [rule for rule in near if rule.width > rule.height]
    baselines = [word.baseline for word in words]
    underscores = [word for rule in level if (word := _as_underscore(rule, words, em))]
    return Content(
        (*words, *underscores),
        tuple(
            rule
            for rule in level
            if rule.width > WIDEST_UNDERSCORE_EMS * em and not _underlines(rule, words, baselines)
        ),
        tuple(rule for rule in near if rule.height > rule.width),
        box,
        em,
    )


def grown(box: Box, margin: float) -> Box:
    return Box(box.left - margin, box.top - margin, box.right + margin, box.bottom + margin)


def touches(one: Box, other: Box) -> bool:
    return one.left <= other.right and other.left <= one.right and one.top <= other.bottom and other.top <= one.bottom


def _with_markers_attached(words: Sequence[Word]) -> list[Word]:
    """A bullet or a star before a name belongs to it, however well the markers line up."""
    if not (markers := [(number, word) for number, word in enumerate(words) if word.text in _MARKERS]):
        return list(words)
    attached = dict(enumerate(words))
    names = [(index, word) for index, word in enumerate(words) if word.upright and word.text[0].isalpha()]
    for number, marker in markers:
        reach = (BULLET_REACH_EMS if marker.text in BULLETS else STAR_REACH_EMS) * marker.size
        for index, word in names:
            if 0 <= word.box.left - marker.box.right <= reach and 2 * word.box.shared_height(marker.box) > marker.size:
                box = word.box._replace(left=marker.box.left)
                attached[index] = word._replace(text=f"{marker.text} {word.text}", box=box)
                del attached[number]
                break
    return list(attached.values())


def _without_leaders(words: Sequence[Word]) -> list[Word]:
    """Dots that lead the eye from a label to its numbers are no text."""
    if not any(word.text[-1] in ".…" for word in words):
        return list(words)
    kept = []
    for dotted, group in groupby(words, lambda word: not word.text.strip(".…")):
        run = list(group)
        if not dotted or len("".join(word.text for word in run).replace("…", "...")) < FEWEST_LEADER_DOTS:
            kept += run
    return [_without_trailing_dots(word) for word in kept]


def _without_trailing_dots(word: Word) -> Word:
    text = word.text.rstrip(".")
    if len(word.text) - len(text) < FEWEST_LEADER_DOTS:
        return word
    right = min(word.box.right, word.box.left + USUAL_ADVANCE_EMS * word.size * len(text))
    return word._replace(text=text, box=word.box._replace(right=right))


def _underlines(rule: Box, words: Sequence[Word], baselines: Sequence[float]) -> bool:
    top = rule.top
    above = [
        word.box for word, y in zip(words, baselines, strict=True) if 0 <= top - y <= UNDERLINE_DEPTH_EMS * word.size
    ]
    inside = [box for box in above if box.shared_width(rule)]
    return bool(inside) and (
        (len(inside) == 1 and rule.width <= inside[0].width + UNDERLINE_FIT_POINTS)
        or (
            min(abs(box.left - rule.left) for box in inside) <= UNDERLINE_FIT_POINTS
            and min(abs(box.right - rule.right) for box in inside) <= UNDERLINE_FIT_POINTS
            and sum(box.width for box in inside) > UNDERLINED_SHARE * rule.width
        )
    )


def _as_underscore(rule: Box, words: Sequence[Word], em: float) -> Word | None:
    """TeX's default fonts draw "_" as a rule."""
    if rule.width > WIDEST_UNDERSCORE_EMS * em:
        return None
    reach = UNDERSCORE_REACH_EMS * em
    for word in words:
        if abs(word.baseline - rule.top) <= reach / 2 and 0 <= rule.left - word.box.right <= reach:
            return word._replace(text="_", box=word.box._replace(left=word.box.right, right=rule.right))
    return None
