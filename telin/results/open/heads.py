"""What a column's heads say besides its dataset: its metric, and details such as "Easy" or "En-De"."""

import re
from collections.abc import Set
from decimal import Decimal
from typing import NamedTuple

from telin.entities.metrics import is_metric_name, metrics_among, spell_metric
from telin.entities.vocabulary import METRICS
from telin.entities.words import forms, is_number, name_words
from telin.knowledge.lexicon import Lexicon, entity_words
from telin.records import EntityType
from telin.results.candidates import Place
from telin.results.placement import looks_like_errors

_SAYS_NOTHING = frozenset(
    ("all", "overall", "total", "result", "performance", "db", "evaluation", "data", "shared", "results")
)
_LANGUAGE_PAIR = re.compile(r"([a-z]{2})to([a-z]{2})")


class Heads(NamedTuple):
    measured: list[str]
    """The words of the metric."""
    printed: str
    """The same, as the table has them."""
    details: list[str]


def read_heads(place: Place, dataset_forms: Set[str], paper: str, lexicon: Lexicon) -> Heads:
    measured: list[str] = []
    printed, details = [], []
    for text in (*place.heads, *place.notes):
        words, kind = entity_words(text), lexicon.type_of(paper, text)
        named = {index for form, span in forms(words) if form in dataset_forms for index in span}
        left = [word for index, word in enumerate(words) if index not in named and word not in _SAYS_NOTHING]
        is_note = text not in place.heads
        if not left or (kind is EntityType.TASK and len(place.heads) > 1):
            continue
        goes_on = measured and all(is_number(word) or len(word) == 1 for word in left)
        if (kind is EntityType.METRIC or is_metric_name(text) or goes_on) and not (is_note and (measured or left[2:])):
            if new := [word for word in left if word not in measured]:
                measured += new
                printed.append(_detail(text, new))
        elif not is_note or kind is EntityType.DATASET or any(map(_LANGUAGE_PAIR.fullmatch, left)):
            details.append(_detail(text, left))
    return Heads(measured, " ".join(printed), details)


def metric_of_heads(heads: Heads, caption: str, typical: Decimal) -> str:
    """In the usual spelling where there is one, and else as printed."""
    measured = [word for word in heads.measured if word != "at"]
    if "top" in measured[:-1]:
        at = measured.index("top")
        measured = [*measured[at : at + 2], *measured[:at], *measured[at + 2 :]]
        if not any(word in METRICS for word in measured):
            said = {"accuracy", "error"}.intersection(entity_words(caption))
            measured.append(said.pop() if len(said) == 1 else "error" if looks_like_errors(typical) else "accuracy")
    usual = spell_metric(measured)
    return usual if measured[:1] == ["top"] or metrics_among(measured) == [usual] else heads.printed


def language_pair(text: str) -> str:
    """The one direction of translation that a caption names, as a detail."""
    pairs = {word for word in name_words(text) if _LANGUAGE_PAIR.fullmatch(word) and word not in text.lower()}
    return _detail("", list(pairs)) if len(pairs) == 1 else ""


def _detail(text: str, left: list[str]) -> str:
    if len(left) == 1 and (pair := _LANGUAGE_PAIR.fullmatch(left[0])) and left[0] not in text.lower():
        return f"{pair[1].title()}-{pair[2].title()}"
    tokens = [
        token for token in re.split(r"[\s()]+", text) if entity_words(token) and set(entity_words(token)) <= set(left)
    ]
    as_printed = " ".join(tokens).strip(" ,;:")
    return as_printed if list(entity_words(as_printed)) == left else " ".join(left).replace("ª", "A")
