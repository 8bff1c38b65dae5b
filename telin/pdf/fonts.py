"""What a font's name and characters say."""

import re
from functools import lru_cache

_BOLD_NAME = re.compile(
    r"bold|black|heavy|demi|-medi(?!um)|cmbx|cmb\d|cmmib|cmbsy|ssbx|sfbx|sfbi|sfsx|sfrb|ecbx|lin(libertine|biolinum)[to]?[bz]"
    r"|^r?[tp]xb|ntxb|[-,]bd?(it)?$",
    re.IGNORECASE,
)
_PLAIN_CHARACTERS = str.maketrans(
    {"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl", "ﬅ": "st", "ﬆ": "st", "\xad": "-", "‐": "-", "‑": "-"}
)
# Fonts without a Unicode map give TeX's slot numbers: OT1 below 16, T1 above.
_TEX_TEXT_SLOTS = str.maketrans(
    {11: "ff", 12: "fi", 13: "fl", 14: "ffi", 15: "ffl", 16: "“", 17: "”", 21: "–", 22: "—"}
    | {27: "ff", 28: "fi", 29: "fl", 30: "ffi", 31: "ffl"}
)
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


@lru_cache(maxsize=1024)
def is_bold(font_name: str) -> bool:
    return _BOLD_NAME.search(font_name.rpartition("+")[2]) is not None


def printable(text: str) -> str:
    """`text` with ligatures expanded and control characters dropped."""
    if text.isascii() and text.isprintable():
        return text
    paired = text.encode("utf-16", "surrogatepass").decode("utf-16", "ignore")
    return _UNPRINTABLE.sub("", paired.translate(_PLAIN_CHARACTERS).translate(_TEX_TEXT_SLOTS))
