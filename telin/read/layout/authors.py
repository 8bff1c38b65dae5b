"""A paper's authors, from the lines between its title and its abstract."""

import re
import unicodedata
from collections.abc import Sequence
from itertools import pairwise, takewhile

from telin.records import TextLine

_END = re.compile(r"(?:a\s?bstract|summary|keywords|(?:1|I)?\.?\s*i\s?ntroduction|fig(?:ure|\.)|table)\b", re.I)
_PROSE = re.compile(r"(?:\b[a-z]+,? ){5}")
_NO_PERSON = re.compile(
    r"@|://|\b(?:univ|institu|istitu|laborator|departm|dept\b|school|college|academy|facult|cent(?:er|re)\b|research"
    r"|technolog|polytech|scienc|engineer|comput|intelligen|corporat|foundation|deepmind|google|microsoft|facebook"
    r"|amazon|nvidia|supplement|appendi|contribut|correspond|(?:labs?|inc|ltd|group|team|ai|uc|eth|usa|uk)\b(?![-\d]))",
    re.I,
)
_NO_BYLINE = re.compile(r"@|://|anonym|supplement|appendi|\b(?:19|20)\d\d\b", re.I)
_HONOURS = re.compile(r"(?:(?:Senior|Student|Graduate|Life) )*(?:Member|Fellow),? IEEE|\([^()]*\)|“[^”]*”|\b[JS]r\.")
_STRAY_ACCENT = re.compile(r"[´`¨ˆˇ˜˘˚¸˙˝¯]")
_SEPARATOR = re.compile(r"\b(?:and|AND)\b|[^\w\s.'’-]|[\d_]")
_LETTER_MARK = re.compile(r"\b([a-z]) ?[A-Z]")
_PARTICLES = frozenset("al bin da de del della den der di do dos du el la le ten ter van von".split())  # noqa: SIM905
_MOST_NAME_WORDS, _MOST_TEAM_WORDS = 4, 8


def authors_of(below_title: Sequence[TextLine]) -> tuple[str, ...]:
    """People are set in the type of the first of them. Where there are none, the first line is a team's name."""
    lines = list(takewhile(lambda line: not (_END.match(line.text) or _PROSE.search(line.text)), below_title))
    lines = [line for line in lines if re.search(r"[^\W\d_]{2}", line.text)]
    names, bylines, others = list[str](), list[TextLine](), list[TextLine]()
    for line in lines:
        if bylines and not any(_is_like(line, byline) for byline in bylines):
            continue
        if (found := _people(line)) and not any(_follows(line, other) for other in others):
            names += found
            bylines.append(line)
        elif bylines:
            others.append(line)
    if names or not lines:
        return tuple(dict.fromkeys(_without_marks(names, lines)))
    team = re.sub(r"[^\w.)]+$", "", lines[0].text)
    return (team,) if len(team.split()) <= _MOST_TEAM_WORDS and not _NO_BYLINE.search(team) else ()


def _without_marks(names: list[str], lines: Sequence[TextLine]) -> list[str]:
    """Where institutes are marked by letters, every name ends in one: "Ann Asha" is of "aOak University"."""
    marks = {mark for line in lines if _LETTER_MARK.match(line.text) for mark in _LETTER_MARK.findall(line.text)}
    return [name[:-1] for name in names] if all(name[-1] in marks for name in names) else names


def _is_like(line: TextLine, byline: TextLine) -> bool:
    beside = line.box.shared_height(byline.box) > line.size / 2
    return round(line.size) == round(byline.size) and (line.bold == byline.bold or beside)


def _follows(line: TextLine, above: TextLine) -> bool:
    """An address can look like a name, but it stands right under its institute. Bold is kept for people."""
    gap = line.box.top - above.box.bottom
    return not line.bold and line.box.shared_width(above.box) > 0 and gap < 0.6 * line.size


def _people(line: TextLine) -> list[str]:
    """None unless all of the line is names. An institute's line starts with the mark that its people end with."""
    words = line.text.split(" ")
    text = ",".join(" ".join(words[start:stop]) for start, stop in pairwise((0, *line.gaps, len(words))))
    text = _STRAY_ACCENT.sub("", _HONOURS.sub(" ", unicodedata.normalize("NFC", text.replace("´ı", "í"))))
    if not text.lstrip(", &")[:1].isalpha() or _NO_BYLINE.search(text):
        return []
    parts = [part for part in _SEPARATOR.split(text) if len(part.strip(" .")) > 1]
    # "Ai" is also a family name.
    if any(found[0] != "Ai" for found in _NO_PERSON.finditer(text)):
        return []
    # A lone small letter is an institute's mark.
    names = [[word for word in part.split() if not (len(word) == 1 and word.islower())] for part in parts]
    if not all(map(_is_name, names)):
        return []
    return [" ".join(word.title() if word.isupper() else word for word in name) for name in names]


def _is_name(words: Sequence[str]) -> bool:
    capitalised = [word for word in words if word not in _PARTICLES]
    return 2 <= len(capitalised) <= _MOST_NAME_WORDS and all(
        re.match(r"(?:\w\w?[-'’])?[^\Wa-z]", word) for word in capitalised
    )
