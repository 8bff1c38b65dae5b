"""Whether a board accounts for all that a column's heads say. A head that it leaves unexplained is another board's."""

from collections.abc import Container, Sequence

from telin.entities.acronyms import abbreviates
from telin.entities.vocabulary import METRICS, SPLITS
from telin.entities.words import forms, is_number, name_words
from telin.results.closed.context import Text
from telin.results.closed.patterns import BoardPattern

_NEUTRAL = frozenset(
    {*SPLITS, "all", "overall", "total", "mean", "result", "results", "performance", "single", "model"}
)
_FOREIGN_INNER, _FOREIGN_OUTER, _FOREIGN_NAME, _PARTLY_FOREIGN = 0.2, 0.75, 0.3, 0.45


def spelled_out(head: str, pattern: BoardPattern, vocabulary: Container[str], paper: Text) -> dict[range, str]:
    """The board's forms that parts of a head abbreviate ("H@10", "Rest.", "MNLI"), or that are their initials."""
    words = name_words(head)
    found = {}
    for form, place in forms(words):
        initials = "".join(words[index][0] for index in place)
        if len(place) > 1 and initials in pattern.metric.words:
            found[place] = initials
        if len(place) > 1 or is_number(form) or form in pattern.forms or (form in vocabulary and len(form) > 1):
            continue
        for name in (pattern.metric, pattern.dataset):
            for long, span in name.forms:
                parts = name.words[span.start : span.stop]
                if long not in paper.forms or any(map(is_number, parts)):
                    continue
                clipped = len(parts) == 1 and long.startswith(form)
                squeezed = (
                    len(form) >= 3 and len(parts) <= len(form) and abbreviates(form, long) and head != head.lower()
                )
                if clipped or "".join(part[0] for part in parts) == form or (squeezed and form[-1] in parts[-1]):
                    found[place] = long
    return found


def explained(
    head: str, known: Container[str], abbreviated: Sequence[range], *, innermost: bool, is_name: bool
) -> float:
    """1 if the board explains the whole head, and less for each word that it does not."""
    words = name_words(head)
    covered = {index for form, place in forms(words) if form in known for index in place}.union(*abbreviated)
    foreign = [word for index, word in enumerate(words) if index not in covered and word not in _NEUTRAL]
    if not foreign:
        return 1.0
    if not covered:
        return _FOREIGN_INNER if innermost else _FOREIGN_NAME if is_name else _FOREIGN_OUTER
    if any(word in METRICS or (innermost and is_number(word)) for word in foreign):
        return _FOREIGN_NAME
    return 1 - _PARTLY_FOREIGN * len(foreign) / len(words)
