"""What a cell's number is: its value, spread, unit and marks."""

import re
import unicodedata
from decimal import Decimal
from functools import lru_cache

from telin.records import Number

MOST_NUMBERS_IN_A_CELL = 6

_SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻"
_PLAIN = str.maketrans(
    dict.fromkeys("−–—‒‐‑﹣－", "-") | {"∗": "*", "⋆": "*", "∼": "~", "％": "%", "＋": "+", "∓": "±"}
)
_SIGNS = r"~*†‡§¶♠♣♦♢♥♡◦•⋄◇◆★☆△▽▲▼▴▾↑↓⇑⇓↗↘⬆⬇✓#′'"
# The table reader writes a raised run as "^2" or "^a,b", and a lowered one as "_2".
_MARK = rf"(?:[{_SIGNS}]|[{_SUPERSCRIPTS}ᵃ-ᵛ]+|[\^_][^\s()\[\]/±]+)"
_DIGITS = r"(?:[1-9]\d{0,2}(?:(?:,\d{3})+|(?:, \d{3})+|(?: \d{3})+)(?!\d)(?:\.\d+)?|\d+[.,]\d+|\d+\.?|\.\d+)"
_POWER = r"(?:[eE][-+]?\d{1,3}|e⁻[⁰¹²³⁴-⁹]{1,2}|\s?[×x·*]\s?10(?:\^[-+]?\d{1,3}|[⁺⁻]?[⁰¹²³⁴-⁹]{1,3}))"
_UNIT = (
    r"(?:%|‰|°|×|(?:[kKMGBT]i?B?|m|b|bn|[Mm]il(?:lion)?|[Bb]illion|[mµμn]?s|secs?|mins?|h|hrs?|hours?|days?|d|x|X"
    r"|dB|[Ff][Pp][Ss]|Hz|[mc]m|px|pp|pts?|[GM]?FLOPs?)(?![A-Za-z]))"
)
_CITATION = r"\[\d+(?:\s?[,;-]\s?\d+)*\]|[(\[][A-Z][^()\[\]]*(?:19|20)\d\d[a-z]?[)\]]"
_ARROWS = "↑↓⇑⇓▲▼△▽▴▾↗↘⬆⬇"
_AMOUNT = r"\d*[.,]?\d+\s?(?:%|pp|×|x)?"
_CHANGE = (
    rf"(?:(?<=[{_ARROWS}])\s?|[{_ARROWS}Δ∆]\s?)[\^_]?[-+]?{_AMOUNT}"
    rf"|(?<=\s)[-+]_?{_AMOUNT}"
    rf"|(?<=\s){_AMOUNT}\s?[{_ARROWS}]"
)
_CHANGE_FIRST = re.compile(rf"^\([-+{_ARROWS}]\s?{_AMOUNT}\)\s?(?=\d)")
_GLUED_CHANGE = re.compile(r"(?<![\d.])(\d+\.(\d+))(%?) ?([-+]) ?(\d+\.(\d+))")
_NUMBER = re.compile(
    rf"""(?P<before>(?:[{_SIGNS}≈<>≤≥$€£]\s?|\^\S+\s)*)
    (?P<sign>[-+]\s?)?(?P<digits>{_DIGITS.replace(" ", "[ ]")})(?P<power>{_POWER})?
    (?:\s?(?P<unit>{_UNIT}))?
    (?P<marks>(?:\s?{_MARK})*)
    (?:\s?[(\[]?\s?[\^_]?(?:±|\+/?-)\s?(?P<spread>\d*\.?\d+{_POWER}?)\s?(?P<spread_unit>{_UNIT})?(?:\s?[)\]])?
      |\s?_?\(\s?(?P<bracketed>\d*\.?\d+)\s?%?\s?\))?
    (?:\s?(?P<late_unit>{_UNIT}))?
    (?P<late_marks>(?:\s?{_MARK})*)
    (?:\s?(?:\([^()]*\)|\[[^\[\]]*\]|{_CHANGE}){_MARK}*)*""",
    re.VERBOSE,
)
DECIMAL_COMMA = re.compile(r"(?<![\d,.])(\d{1,3}(?:\.\d{3})+(?=,\d)|0|\d{4,}|\d+(?!,\d{3}(?!\d))),(\d+)(?![\d.]|,\d)")
"""One that cannot part thousands."""
_DIGIT = re.compile(r"\d")
_PLAIN_NUMBER = re.compile(r"(?:0|[1-9][0-9]{0,8})(?:\.[0-9]{1,9})?")
_SEPARATOR = re.compile(r"\s?[/|]\s?|[;,]\s")
_BLANK = re.compile(r"(?:-+|n/?a|\?)(?=\s?[/|]|$)", re.IGNORECASE)
_ENCLOSED = re.compile(rf"\(([^()]*)\)({_MARK}*)")


@lru_cache(maxsize=65536)
def parse_numbers(text: str) -> tuple[Number, ...]:
    """The numbers of a numerical cell, as in "77.3±0.2" or "81.2/88.5"; none for any other cell."""
    if _PLAIN_NUMBER.fullmatch(text):
        return (Number(text),)
    if not _DIGIT.search(text):
        return ()
    rest = " ".join(re.sub(_CITATION, " ", text.translate(_PLAIN)).split())
    rest = DECIMAL_COMMA.sub(lambda found: f"{found[1].replace('.', '')}.{found[2]}", rest)
    rest = _GLUED_CHANGE.sub(_parted_change, _CHANGE_FIRST.sub("", rest))
    if enclosed := _ENCLOSED.fullmatch(rest):
        rest = enclosed[1].strip() + enclosed[2]
    numbers = []
    position = 0
    while True:
        if found := _NUMBER.match(rest, position):
            numbers.append(_number(found))
        elif not (found := _BLANK.match(rest, position)):
            return ()
        if found.end() == len(rest):
            return tuple(numbers) if len(numbers) <= MOST_NUMBERS_IN_A_CELL else ()
        if not (separator := _SEPARATOR.match(rest, found.end())):
            return ()
        position = separator.end()


def cell_parts(text: str) -> list[tuple[Number, ...]]:
    """A part may be blank, as in "-/95.4", and still has its place."""
    numbers, parts = parse_numbers(text), [parse_numbers(part) for part in text.split("/")]
    return parts if sum(map(len, parts)) == len(numbers) and "+/-" not in text else [numbers]


def _parted_change(found: re.Match[str]) -> str:
    """In "92.8-1.5" the second number is a change; in "0.1-0.5" and "0.1-0.01" it ends a range."""
    score, decimals, unit, sign, change, change_decimals = found.groups()
    small = len(decimals) == len(change_decimals) and 2 * float(change) < float(score)
    return f"{score}{unit} {sign}{change}" if small else found[0]


def _number(found: re.Match[str]) -> Number:
    sign = (found["sign"] or "").strip()
    value = _decimal(found["digits"], found["power"] or "")
    lowered = re.fullmatch(r"_(\d*\.\d+)", found["marks"])
    spread = found["spread"] or (lowered[1] if lowered else _bracketed_spread(found["bracketed"], value))
    arrow_first = any(arrow in found["before"] for arrow in "↑↓⇑⇓▲▼▴▾↗↘⬆⬇")
    return Number(
        value="-" + value if sign == "-" else value,
        spread=_plain_spread(spread),
        unit=found["unit"] or found["spread_unit"] or found["late_unit"] or "",
        marks=re.sub(r"[\s^_$€£]", "", found["before"] + ("" if lowered else found["marks"]) + found["late_marks"]),
        signed=sign == "+" or arrow_first,
    )


def _bracketed_spread(bracketed: str | None, value: str) -> str:
    """In "77.3 (0.2)" the bracket is a spread; in "77.3 (78.1)" it is a second opinion, and in "77.3 (2)" a rank."""
    if bracketed is None or ("." in value and "." not in bracketed):
        return ""
    return bracketed if 2 * float(bracketed) < float(value) else ""


def _plain_spread(spread: str) -> str:
    found = re.fullmatch(r"(\d*\.?\d+)(.*)", spread)
    return _decimal(found[1], found[2]) if found else ""


def _decimal(digits: str, power: str) -> str:
    grouped = re.fullmatch(r"[1-9]\d{0,2}(?:(?:, ?| )\d{3})+(?:\.\d+)?", digits)
    number = Decimal(re.sub("[, ]", "", digits) if grouped else digits.replace(",", "."))
    exponent = re.sub(r"^(?:[eE]|\s?[×x·*]\s?10\^?)", "", power)
    return f"{number.scaleb(int(unicodedata.normalize('NFKC', exponent).translate(_PLAIN) or 0)):f}"
