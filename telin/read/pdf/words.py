"""From glyphs to words, with what is raised or lowered kept apart."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from itertools import compress, groupby, pairwise
from operator import attrgetter
from typing import NamedTuple

from telin.read.pdf.fonts import ASCENT, DESCENT, is_italic
from telin.read.pdf.frame import turn_upright
from telin.read.pdf.ink import Glyph, on_page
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


def glyphs_to_words(glyphs: Sequence[Glyph], turn: int = 0) -> list[Word]:
    """The words of a page turned so that text of `turn` anticlockwise quarter turns is upright.

    Text that is still not upright comes as whole phrases.
    """
    runs = list(_runs(glyphs, 90 * turn))
    words = [_word(run, turn) for run in runs]
    for place, mended in mended_numbers(runs, [word.text for word in words], 90 * turn):
        words[place] = [_word(run, turn) for run in mended]
    return words


def phrase_text(words: Sequence[Word]) -> str:
    main = max(words, key=lambda word: word.size)
    text = words[0].text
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


def _runs(glyphs: Sequence[Glyph], upright_angle: int) -> Iterator[list[Glyph]]:
    run: list[Glyph] = []
    end = last_start = last_baseline = last_size = last_angle = 0.0
    # The last of the run's largest glyphs, which may carry one script above and another below.
    base_end = base_baseline = base_size = 0.0
    for glyph in glyphs:
        text, start, stop, baseline, size, angle, _, _, _ = glyph
        upright, blank = angle == upright_angle, not text.strip()
        em = size if size > last_size else last_size
        if run and not (
            angle == last_angle
            and not (blank and upright)
            and start - end <= (WORD_GAP_EMS if upright else TURNED_PHRASE_GAP_EMS) * em
            and (
                (start >= last_start - BACKSTEP_EMS * em and abs(baseline - last_baseline) <= SCRIPT_REACH_EMS * em)
                or (
                    size < SCRIPT_SIZE_SHARE * base_size
                    and abs(start - base_end) <= WORD_GAP_EMS * base_size
                    and abs(baseline - base_baseline) <= STACKED_SCRIPT_REACH_EMS * base_size
                )
            )
        ):
            yield run
            run = []
        if not blank:
            if not run or stop > end:
                end = stop
            if not run or size >= base_size:
                base_end, base_baseline, base_size = stop, baseline, size
            run.append(glyph)
            last_start, last_baseline, last_size, last_angle = start, baseline, size, angle
    if run:
        yield run


def _word(glyphs: Sequence[Glyph], turn: int) -> Word:
    texts, starts, ends, _, sizes, _, _, _, colours = zip(*glyphs, strict=True)
    one_style = min(sizes) == max(sizes) and colours[0] == colours[-1]
    letters = list(compress(glyphs, map(str.isalnum, texts)))
    main = max(letters or glyphs, key=attrgetter("size"))
    # TeX's radical, which authors use as a tick, hangs from its baseline.
    hangs = main.text == "√" and _TEX_SYMBOLS.search(main.font)
    baseline = main.baseline + (RADICAL_DROP_EMS * main.size if hangs else 0)
    own_box = Box(min(starts), baseline - ASCENT * main.size, max(ends), baseline + DESCENT * main.size)
    box = turn_upright(on_page(own_box, main.angle), turn)
    if main.angle % 90:
        # Slanted headers lean over their neighbours, but each stands for one column.
        box = box._replace(left=box.centre[0] - main.size / 2, right=box.centre[0] + main.size / 2)
    weights = [glyph.bold for glyph in letters if glyph.size == main.size] or [glyph.bold for glyph in glyphs]
    upright = main.angle == 90 * turn
    text = "".join(texts) if one_style and upright else _text(glyphs, main)
    return Word(
        text if text.isascii() else _ACCENTED.sub(_accented_letter, text),
        box,
        main.size,
        bold=2 * sum(weights) >= len(weights),
        italic=is_italic(main.font),
        upright=upright,
        colour=main.colour,
    )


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
