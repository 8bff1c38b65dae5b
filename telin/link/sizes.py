"""A model's size, as its name gives it and as a table prints it."""

import re
from decimal import Decimal
from typing import NamedTuple

POWERS = {"k": 3, "m": 6, "g": 9, "b": 9, "t": 12}

_SIZE_IN_NAME = re.compile(
    r"(?<![\w.x×])(?<![\d ]x )(?<!× )(\d+(?:\.\d+)?)([Bb]|M)(?![\w×])|(?<=[a-z]_)(\d+(?:\.\d+)?)([BM])\b"
)
_OF_DATA = re.compile(r"(?:LAION\w*|CC|JFT|YFCC|WIT|IG|LVD|DataComp|WebVid|COYO|HowTo|Merged)[- ]?$", re.IGNORECASE)
DATA_UNIT = re.compile(r"\b(?:images|imgs|tokens|samples|examples|pairs|videos|clips|steps|data)\b", re.IGNORECASE)
"""What a count may be of, other than parameters."""


class NamedSize(NamedTuple):
    size: int
    rest: str
    """The name without it."""


def size_in_name(model: str) -> NamedSize | None:
    """ "8x7B" is not eight times seven, and a name with two sizes has two models in it."""
    sizes = [
        found
        for found in _SIZE_IN_NAME.finditer(model)
        if not (_OF_DATA.search(model[: found.start()]) or DATA_UNIT.match(model[found.end() :].lstrip()))
    ]
    if len(sizes) != 1:
        return None
    digits, letter = filter(None, sizes[0].groups())
    rest = f"{model[: sizes[0].start()]} {model[sizes[0].end() :]}"
    return NamedSize(int(Decimal(digits).scaleb(POWERS[letter.lower()])), rest)


def short_count(count: int, billion: str = "B") -> str:
    """ "6.7B" or "350M"; FLOPs have "G" for a billion."""
    units = ("", "K", "M", billion, "T", "P", "E", "Z", "Y")
    step = min((len(str(count)) - 1) // 3, len(units) - 1)
    return f"{Decimal(count).scaleb(-3 * step).normalize():f}{units[step]}"
