"""From glyphs to words, with what is raised or lowered kept apart."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from itertools import chain, groupby, islice, pairwise
from typing import NamedTuple

import numpy as np

from telin.read.pdf.arrays import Floats, Ints, Mask, boxes_of, rows_of, run_lengths, run_starts
from telin.read.pdf.fonts import ASCENT, DESCENT, is_italic
from telin.read.pdf.frame import turn_upright
from telin.read.pdf.ink import Glyph, Glyphs, on_page
from telin.read.pdf.number_runs import mended_numbers
from telin.records import Box

WORD_GAP_EMS = 0.14
TURNED_PHRASE_GAP_EMS = 0.6
BACKSTEP_EMS = 0.9
SCRIPT_REACH_EMS = 0.62
STACKED_SCRIPT_REACH_EMS = 0.8
SCRIPT_SIZE_SHARE = 0.9
RADICAL_DROP_EMS = 0.72
RAISED_EMS, LOWERED_EMS = 0.18, 0.08

_SUPERSCRIPTS = str.maketrans("0123456789+-−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻")
_SCORE = re.compile(r"(?:^|[\s/])[-−]?\d*[.,]?\d+%?[*∗†‡]*(?: ?± ?[\d.]+)?$")
_CHANGE = re.compile(r"[-−–+↑↓▲▼△▽] ?[-−+]?(?:\d*[.,]?\d+%?)?|\d*\.?\d+%? ?[↑↓▲▼]")
_TEX_SYMBOLS = re.compile("cmsy|[tp]xsy|mathsymbols", re.IGNORECASE)
_ACCENTS = dict(zip("´`¨ˆ˜ˇ¸˘¯˚˝", "\u0301\u0300\u0308\u0302\u0303\u030c\u0327\u0306\u0304\u030a\u030b", strict=True))
_ACCENTED = re.compile(f"([{''.join(_ACCENTS)}])([A-Za-zı])")


class Word(NamedTuple):
    text: str
    box: Box
    size: float
    bold: bool = False
    italic: bool = False
    upright: bool = True
    colour: int = 0

    @property
    def baseline(self) -> float:
        return self.box.bottom - DESCENT * self.size


def glyphs_to_words(glyphs: Glyphs, turn: int = 0) -> list[Word]:
    """The words of a page turned so that text of `turn` anticlockwise quarter turns is upright.

    Text that is still not upright comes as whole phrases.
    """
    printed = glyphs.text.where(str.strip)
    if not printed.any():
        return []
    spaces_before = np.cumsum(~printed & (glyphs.angle == 90 * turn))[printed]
    glyphs = glyphs.only(printed)
    firsts = _word_starts(glyphs, spaces_before[1:] == spaces_before[:-1], 90 * turn)
    words = _words(glyphs, firsts, turn)
    mends = list(mended_numbers(glyphs, [*firsts.tolist(), len(glyphs)], [word.text for word in words], 90 * turn))
    if runs := [run for _, mended in mends for run in mended]:
        new = iter(_words(Glyphs.of(chain(*runs)), np.cumsum([0, *map(len, runs[:-1])]), turn))
        for place, mended in mends:
            words[place] = islice(new, len(mended))
    return words


def phrase_text(words: Sequence[Word]) -> str:
    text = words[0].text
    if len(words) == 1:
        return text
    main = max(words, key=lambda word: word.size)
    for previous, word in pairwise(words):
        space = " " if word.box.left - previous.box.right > WORD_GAP_EMS * main.size else ""
        small = word.upright and word.size < SCRIPT_SIZE_SHARE * main.size and previous.size == main.size
        rise = (main.baseline - word.baseline) / main.size if small else 0.0
        if (small or word.colour != previous.colour) and (aside := _aside(word.text, rise, text, small=small)):
            text += aside
        elif small:
            text += space + _script_text(word.text, rise, "" if space else text)
        else:
            text += (space if word.upright else " ") + word.text
    return text


def join_lines(lines: Iterable[str]) -> str:
    """A hyphen between small letters is taken for the typesetter's, and any other for the author's."""
    text = re.sub(r"(?<=[a-z])-\n(?=[a-z])", "", "\n".join(lines))
    return re.sub(r"(?<=\w-)\n", "", text).replace("\n", " ")


def _aside(text: str, rise_ems: float, before: str, *, small: bool) -> str:
    """A change or a spread that only its size or colour parts from the score `before` it; else empty."""
    if not _SCORE.search(before):
        return ""
    if rise_ems > RAISED_EMS and re.fullmatch(r"[-−+]\d*", text):
        return text.translate(_SUPERSCRIPTS)
    if _CHANGE.fullmatch(text):
        return " " + text
    return "_" + text if small and rise_ems <= RAISED_EMS and re.fullmatch(r"\d*\.\d+", text) else ""


def _script_text(text: str, rise_ems: float, before: str) -> str:
    """Small text as it is written after `before`: "²", "†", "^a", "_large"."""
    if not text[0].isalnum() and not re.fullmatch(r"[-−+]\d+", text):
        return text
    if rise_ems > RAISED_EMS:
        return text.translate(_SUPERSCRIPTS) if re.fullmatch(r"[-−+]?\d+", text) else "^" + text
    if rise_ems < -LOWERED_EMS and before:
        return text if text.isdigit() and before[-1].isalpha() else "_" + text
    return text


def _word_starts(glyphs: Glyphs, unspaced: Mask, upright_angle: int) -> Ints:
    start, baseline, size, angle = glyphs.start, glyphs.baseline, glyphs.size, glyphs.angle
    em = np.maximum(size[1:], size[:-1])
    reach = np.where(angle[1:] == upright_angle, WORD_GAP_EMS, TURNED_PHRASE_GAP_EMS) * em
    reach[~unspaced | (angle[1:] != angle[:-1])] = -np.inf
    in_line = (start[1:] >= start[:-1] - BACKSTEP_EMS * em) & (np.abs(np.diff(baseline)) <= SCRIPT_REACH_EMS * em)
    firsts = run_starts(in_line & (start[1:] - glyphs.end[:-1] <= reach))
    return np.delete(firsts, _going_on(glyphs, firsts, reach[firsts[1:] - 1], in_line[firsts[1:] - 1]))


def _going_on(glyphs: Glyphs, firsts: Ints, reach: Floats, in_line: Mask) -> list[int]:
    """The runs that do not go on from the glyph before them but do from its word, as after an accent or a script."""
    ends, sizes = np.maximum.reduceat(glyphs.end, firsts), np.maximum.reduceat(glyphs.size, firsts)
    # The last of a word's largest glyphs may carry one script above and another below.
    largest = glyphs.size == sizes.repeat(run_lengths(firsts, len(glyphs)))
    bases = np.maximum.reduceat(np.arange(len(glyphs)) * largest, firsts)
    near = np.flatnonzero(glyphs.start[firsts[1:]] - ends[:-1] <= reach) + 1
    going_on: list[int] = []
    for run in near.tolist():
        if going_on and run <= going_on[-1] + 1:
            continue
        end, base = ends[run - 1], bases[run - 1]
        while run < len(firsts) and glyphs.start[firsts[run]] - end <= reach[run - 1]:
            if not (in_line[run - 1] or _is_script(glyphs, firsts[run], base)):
                break
            going_on.append(run)
            end, base = max(end, ends[run]), bases[run] if sizes[run] >= glyphs.size[base] else base
            run += 1
    return going_on


def _is_script(glyphs: Glyphs, index: int, base: int) -> bool:
    em = glyphs.size[base]
    return bool(
        glyphs.size[index] < SCRIPT_SIZE_SHARE * em
        and abs(glyphs.start[index] - glyphs.end[base]) <= WORD_GAP_EMS * em
        and abs(glyphs.baseline[index] - glyphs.baseline[base]) <= STACKED_SCRIPT_REACH_EMS * em
    )


def _words(glyphs: Glyphs, firsts: Ints, turn: int) -> list[Word]:
    lengths, letters = run_lengths(firsts, len(glyphs)), glyphs.text.where(str.isalnum)
    # A word's main glyph is the first of its largest letters, or else of its largest signs.
    signs = ~np.logical_or.reduceat(letters, firsts).repeat(lengths)
    sizes = np.where(letters | signs, glyphs.size, 0)
    largest = sizes == np.maximum.reduceat(sizes, firsts).repeat(lengths)
    main = glyphs[np.minimum.reduceat(np.where(largest, np.arange(len(glyphs)), len(glyphs)), firsts)]
    bold = np.add.reduceat((largest | signs) * (2 * glyphs.bold - 1), firsts) >= 0
    upright = main.angle == 90 * turn
    return rows_of(
        Word,
        _texts(glyphs, firsts, main, upright),
        _boxes(glyphs, firsts, main, turn),
        *(column.tolist() for column in (main.size, bold, main.font.where(is_italic), upright, main.colour)),
    )


def _boxes(glyphs: Glyphs, firsts: Ints, main: Glyphs, turn: int) -> list[Box]:
    # TeX's radical, which authors use as a tick, hangs from its baseline.
    hangs = main.text.where("√".__eq__) & main.font.where(_TEX_SYMBOLS.search)
    baseline = main.baseline + hangs * RADICAL_DROP_EMS * main.size
    left, right = np.minimum.reduceat(glyphs.start, firsts), np.maximum.reduceat(glyphs.end, firsts)
    boxes = boxes_of(left, baseline - ASCENT * main.size, right, baseline + DESCENT * main.size)
    for index in np.flatnonzero(main.angle | turn).tolist():
        angle, size = main.angle.item(index), main.size.item(index)
        boxes[index] = box = turn_upright(on_page(boxes[index], angle), turn)
        if angle % 90:
            # Slanted headers lean over their neighbours, but each stands for one column.
            boxes[index] = box._replace(left=box.centre[0] - size / 2, right=box.centre[0] + size / 2)
    return boxes


def _texts(glyphs: Glyphs, firsts: Ints, main: Glyphs, upright: Mask) -> list[str]:
    lengths = run_lengths(firsts, len(glyphs))
    lasts, whole = firsts + lengths - 1, "".join(glyphs.text.tolist())
    ends = np.array([*map(len, glyphs.text.distinct)])[glyphs.text.codes].cumsum()[lasts]
    texts = [whole[start:end] for start, end in pairwise([0, *ends.tolist()])]
    plain = np.minimum.reduceat(glyphs.size, firsts) == np.maximum.reduceat(glyphs.size, firsts)
    mixed = ~(plain & upright & (glyphs.colour[firsts] == glyphs.colour[lasts]))
    theirs = iter(glyphs[mixed.repeat(lengths)])
    for index, length, glyph in zip(np.flatnonzero(mixed).tolist(), lengths[mixed].tolist(), main[mixed], strict=True):
        texts[index] = _text(list(islice(theirs, length)), glyph)
    accented = np.logical_or.reduceat(glyphs.text.where(lambda text: not _ACCENTS.keys().isdisjoint(text)), firsts)
    for index in np.flatnonzero(accented).tolist():
        if not texts[index].isascii():
            texts[index] = _ACCENTED.sub(_accented_letter, texts[index])
    return texts


def _text(glyphs: Sequence[Glyph], main: Glyph) -> str:
    def style(glyph: Glyph) -> tuple[bool, float, int]:
        small = glyph.size < SCRIPT_SIZE_SHARE * main.size
        rise_ems = round((main.baseline - glyph.baseline) / main.size, 2) if small else 0.0
        return small, rise_ems, 0 if rise_ems else glyph.colour

    text, end = "", glyphs[0].end
    for (small, rise, _), run in groupby(glyphs, style):
        part = ""
        for glyph in run:
            part += " " + glyph.text if glyph.start - end > WORD_GAP_EMS * main.size else glyph.text
            end = max(end, glyph.end)
        text += _aside(part, rise, text, small=small) or (_script_text(part, rise, text) if rise else part)
    return text


def _accented_letter(found: re.Match[str]) -> str:
    return unicodedata.normalize("NFC", found[2].replace("ı", "i") + _ACCENTS[found[1]])
