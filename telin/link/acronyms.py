"""The acronyms that a paper defines, as "long form (SHORT)" or "SHORT (long form)"."""

import re
from collections.abc import Iterable

from telin.link.names import name_key
from telin.read.entities.citations import without_citations

_BRACKET = re.compile(r"\(([^()]{2,70})\)")
_SHORT = re.compile(r"(?=.*[A-Z].*[A-Z\d])[\w][\w.+&'’-]{1,11}")
_LEADING = re.compile(r"^(?:a\.k\.a\.|i\.e\.,?|or|called|termed|denoted(?: as| by)?|referred to as)\s+")


def find_acronyms(sentences: Iterable[str]) -> dict[str, str]:
    """Each short form, as the paper writes it, with the first long form given for it."""
    found: dict[str, str] = {}
    for sentence in (without_citations(sentence) for sentence in sentences if "(" in sentence):
        for bracket in _BRACKET.finditer(sentence):
            before = sentence[: bracket.start()].split()
            inside = _LEADING.sub("", re.split(r"[;,] ", bracket[1])[0].strip(' "“”'))
            if _SHORT.fullmatch(inside):
                short, long = inside, _long_form(inside, before)
            elif before and _SHORT.fullmatch(before[-1]):
                short, long = before[-1], _long_form(before[-1], inside.split())
            else:
                continue
            if long and len(name_key(long)) >= len(name_key(short)):
                found.setdefault(short, long)
    return found


def abbreviates(short: str, long: str) -> bool:
    """Both start alike, and the long one has all the short one's characters in order."""
    rest = iter(long)
    return short[:1] == long[:1] and all(character in rest for character in short)


def _long_form(short: str, before: list[str]) -> str:
    """The fewest last words that hold the short form's letters in order, the first at a word's start.

    After Schwartz and Hearst (2003).
    """
    letters = "".join(letter for letter in short.lower() if letter.isalnum())
    for count in range(1, min(len(letters) + 3, 2 * len(letters), len(before)) + 1):
        candidate = " ".join(before[-count:])
        if len(candidate) > len(short) + 2 and abbreviates(letters, candidate.lower()):
            return "" if re.search(r"[,;:()]", candidate) or short in candidate.split() else candidate
    return ""
