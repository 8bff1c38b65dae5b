"""What a font's name and characters say."""

import re
from functools import lru_cache
from string import ascii_lowercase, digits

ASCENT, DESCENT = 0.75, 0.22
USUAL_ADVANCE_EMS = 0.49
CREDIBLE_ADVANCE_EMS = (0.15, 1.6)
BITMAP_FONT = "Type 3 font "
UNKNOWN_CHARACTER = "\ufffd"
ICON = "◆"
"""Stands for any picture of a font of icons that is no known sign."""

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
    # Adobe puts old-style digits, small capitals and the pieces of tall brackets there.
    | {chr(0xF700 + ord(plain)): plain for plain in digits + ascii_lowercase}
    | {chr(code): piece for code, piece in enumerate("(  [  {    )  ]  }  ", start=0xF8EB)}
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
_TEX_SYMBOL_SLOTS |= {15: "•", 37: "↗", 38: "↘", 42: "⇑", 43: "⇓", 52: "△", 53: "▽", 54: "/", 55: "|", 107: "‖"}
_TEX_SYMBOL_SLOTS |= {102: "{", 103: "}", 124: "♣", 125: "♢", 126: "♡", 127: "♠"}
_TEX_MATHS_ITALIC_SLOTS |= {46: "▷", 47: "◁", 64: "∂", 93: "♯", 96: "ℓ", 126: "→"}
_AMS_SLOTS = {3: "□", 4: "■", 6: "◇", 7: "◆", 70: "★", 72: "▼", 73: "▶", 74: "◀", 77: "△", 78: "▲", 79: "▽", 88: "✓"}
# Tall brackets and large operators. The tallest brackets are built of pieces, of which the top one stands for all.
_LARGE_SLOTS = dict(enumerate("()[]⌊⌋⌈⌉{}⟨⟩|‖/\\()()[]⌊⌋⌈⌉{}⟨⟩/\\()[]⌊⌋⌈⌉{}⟨⟩/\\/\\()[]    {}" + " " * 10 + "⟨⟩"))
_LARGE_SLOTS |= dict(enumerate("∑∏∫⋃⋂⊎∧∨∑∏∫⋃⋂⊎∧∨∐∐ˆˆˆ˜˜˜[]⌊⌋⌈⌉{}√√√√√  ‖↑↓    ", start=80))
# Unicode's block follows Zapf's order, but for the signs that it had elsewhere.
_DINGBAT_SLOTS = {code: chr(0x2700 + code - 32) for code in range(33, 127)}
_DINGBAT_SLOTS |= {code: chr(0x2700 + code - 64) for code in range(161, 255)}
_DINGBAT_SLOTS |= {37: "☎", 42: "☛", 43: "☞", 72: "★", 108: "●", 110: "■", 115: "▲", 116: "▼", 117: "◆", 119: "◗"}
_DINGBAT_SLOTS |= dict(enumerate("♣♦♥♠①②③④⑤⑥⑦⑧⑨⑩", start=168)) | {213: "→", 214: "↔", 215: "↕"}
_WASY_SLOTS = {8: "✓", 32: "●", 35: "○", 50: "□", 71: "◖", 72: "◗"}
_WASY_FONT = re.compile("wasy", re.IGNORECASE)
_DINGBAT_FONT = re.compile(r"dingbats|d050000l", re.IGNORECASE)
_ICON_FONT = re.compile(r"awesome|marvosym|bbding|wasy|wingdings|webdings|icons|emoji", re.IGNORECASE)
_AMS_FONT = re.compile(r"msam|[tp]xb?sya", re.IGNORECASE)
_LARGE_FONT = re.compile(r"cmex|[tp]xb?ex(?!a)|mathextension", re.IGNORECASE)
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


def has_dingbats(font_name: str) -> bool:
    return _symbol_slots(font_name) is _DINGBAT_SLOTS


@lru_cache(maxsize=1024)
def has_icons(font_name: str) -> bool:
    return _ICON_FONT.search(font_name) is not None


def judged_size(stated_size: float, mean_advance: float) -> float:
    """Type 3 fonts state any size they like, so an incredible one is judged from the width of the text."""
    low, high = CREDIBLE_ADVANCE_EMS
    credible = mean_advance <= 0 or low * stated_size <= mean_advance <= high * stated_size
    return stated_size if credible else mean_advance / USUAL_ADVANCE_EMS


def mended_character(font_name: str, code: int, text: str) -> str:
    """A parser that finds no encoding in one of TeX's maths fonts assumes a text font's, and reads "†" as "y"."""
    slots = _symbol_slots(font_name)
    if slots is _TEX_SYMBOL_SLOTS and code in _SHIFTED_SLOTS and "cm" in font_name.lower():
        return slots[code - _SHIFTED_SLOTS.start]
    return slots.get(code, text) if code > ord(" ") and text == chr(code) else text


@lru_cache(maxsize=1024)
def _symbol_slots(font_name: str) -> dict[int, str]:
    fonts = (
        (_SYMBOL_FONT, _TEX_SYMBOL_SLOTS),
        (_MATHS_ITALIC_FONT, _TEX_MATHS_ITALIC_SLOTS),
        (_AMS_FONT, _AMS_SLOTS),
        (_WASY_FONT, _WASY_SLOTS),
        (_LARGE_FONT, _LARGE_SLOTS),
        (_DINGBAT_FONT, _DINGBAT_SLOTS),
    )
    return next((slots for name, slots in fonts if name.search(font_name)), {})


def unmapped_character(font_name: str, code: int) -> str:
    """What TeX keeps in this slot of a font that has no Unicode map."""
    if font_name.startswith(BITMAP_FONT):
        return (_TEX_SYMBOL_SLOTS if code < _FIRST_TEXT_LIGATURE else _TEX_TEXT_SLOTS).get(code, UNKNOWN_CHARACTER)
    return _symbol_slots(font_name).get(code, UNKNOWN_CHARACTER)


def printable(text: str) -> str:
    """`text` with ligatures expanded and control characters dropped."""
    if text.isascii() and text.isprintable():
        return text
    paired = text.encode("utf-16", "surrogatepass").decode("utf-16", "ignore")
    return _UNPRINTABLE.sub("", paired.translate(_PLAIN_CHARACTERS).translate(_TEX_TEXT_SLOTS))
