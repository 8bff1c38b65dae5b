"""What a font's name and characters say."""

import re
from functools import lru_cache

ASCENT, DESCENT = 0.75, 0.22
USUAL_ADVANCE_EMS = 0.49
CREDIBLE_ADVANCE_EMS = (0.15, 1.6)
BITMAP_FONT = "Type 3 font "
UNKNOWN_CHARACTER = "\ufffd"

_DRAWING_FONT = re.compile(r"linew?10|lcirclew?10|lasy6", re.IGNORECASE)
_ITALIC_NAME = re.compile(r"ital|obli|cmti|sfti|cmsl|-(bold)?it$|libertine[to]?i", re.IGNORECASE)
_BOLD_NAME = re.compile(
    r"bold|black|heavy|demi|-medi(?!um)|cmbx|cmb\d|cmmib|cmbsy|ssbx|sfbx|sfbi|sfsx|sfrb|ecbx|lin(libertine|biolinum)[to]?[bz]"
    r"|^r?[tp]xb|ntxb|[-,]bd?(it)?$",
    re.IGNORECASE,
)
_PLAIN_CHARACTERS = str.maketrans(
    {"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl", "ﬅ": "st", "ﬆ": "st", "\xad": "-", "‐": "-", "‑": "-"}
    # Word processors put the Symbol and Wingdings fonts in the private use area.
    | {"\uf02d": "−", "\uf0b1": "±", "\uf0b4": "×", "\uf0b7": "•", "\uf0fc": "✓", "\uf020": " "}
)
# Fonts without a Unicode map give TeX's slot numbers: OT1 below 16, T1 above.
_TEX_TEXT_SLOTS = {11: "ff", 12: "fi", 13: "fl", 14: "ffi", 15: "ffl", 16: "“", 17: "”", 21: "–", 22: "—"} | {
    27: "ff",
    28: "fi",
    29: "fl",
    30: "ffi",
    31: "ffl",
}
_TEX_SYMBOL_SLOTS = dict(enumerate("−·×∗÷⋄±∓⊕⊖⊗⊘⊙○◦•≍≡⊆⊇≤≥⪯⪰∼≈")) | {32: "←", 33: "→", 34: "↑", 35: "↓"}
_TEX_SYMBOL_SLOTS |= {48: "′", 49: "∞", 50: "∈", 106: "|", 112: "√", 120: "§", 121: "†", 122: "‡", 123: "¶"}
_TEX_MATHS_ITALIC_SLOTS = dict(enumerate("αβγδϵζηθικλμνξπρστυϕχψωε", start=11)) | {58: ".", 59: ",", 61: "/", 63: "⋆"}
_SYMBOL_FONT = re.compile(r"cmb?sy|[tp]xb?sy(?![a-c])|mathsymbols", re.IGNORECASE)
_MATHS_ITALIC_FONT = re.compile(r"cmmi|[tp]xb?mi(?!a)|mathitalic", re.IGNORECASE)
_FIRST_TEXT_LIGATURE = 11
# Old versions of dvips move the first slots of a font up here.
_SHIFTED_SLOTS = range(161, 171)
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


@lru_cache(maxsize=1024)
def is_bold(font_name: str) -> bool:
    return _BOLD_NAME.search(font_name.rpartition("+")[2]) is not None


@lru_cache(maxsize=1024)
def is_italic(font_name: str) -> bool:
    return _ITALIC_NAME.search(font_name.rpartition("+")[2]) is not None


@lru_cache(maxsize=1024)
def draws_lines(font_name: str) -> bool:
    """LaTeX makes slanted lines, circles and wavy underlines of glyphs."""
    return _DRAWING_FONT.match(font_name.rpartition("+")[2]) is not None


def judged_size(stated_size: float, mean_advance: float) -> float:
    """Type 3 fonts state any size they like, so an incredible one is judged from the width of the text."""
    low, high = CREDIBLE_ADVANCE_EMS
    credible = mean_advance <= 0 or low * stated_size <= mean_advance <= high * stated_size
    return stated_size if credible else mean_advance / USUAL_ADVANCE_EMS


def mended_character(font_name: str, code: int, text: str) -> str:
    """A parser that finds no encoding in one of TeX's maths fonts assumes a text font's, and reads "†" as "y"."""
    slots = _maths_slots(font_name)
    if slots is _TEX_SYMBOL_SLOTS and code in _SHIFTED_SLOTS and "cm" in font_name.lower():
        return slots[code - _SHIFTED_SLOTS.start]
    return slots.get(code, text) if code > ord(" ") and text == chr(code) else text


@lru_cache(maxsize=1024)
def _maths_slots(font_name: str) -> dict[int, str]:
    if _SYMBOL_FONT.search(font_name):
        return _TEX_SYMBOL_SLOTS
    return _TEX_MATHS_ITALIC_SLOTS if _MATHS_ITALIC_FONT.search(font_name) else {}


def unmapped_character(font_name: str, code: int) -> str:
    """What TeX keeps in this slot of a font that has no Unicode map."""
    if font_name.startswith(BITMAP_FONT):
        return (_TEX_SYMBOL_SLOTS if code < _FIRST_TEXT_LIGATURE else _TEX_TEXT_SLOTS).get(code, UNKNOWN_CHARACTER)
    return _maths_slots(font_name).get(code, UNKNOWN_CHARACTER)


def printable(text: str) -> str:
    """`text` with ligatures expanded and control characters dropped."""
    if text.isascii() and text.isprintable():
        return text
    paired = text.encode("utf-16", "surrogatepass").decode("utf-16", "ignore")
    return _UNPRINTABLE.sub("", paired.translate(_PLAIN_CHARACTERS).translate(_TEX_TEXT_SLOTS))
