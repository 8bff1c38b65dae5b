"""What a column's heads say besides its dataset: its metric, and details such as "Easy" or "En-De"."""

import re
from collections.abc import Sequence, Set
from typing import NamedTuple

from telin.link.knowledge.lexicon import Lexicon, entity_words
from telin.link.metrics import is_metric_name, metrics_among, spell_metric
from telin.link.results.candidates import Place
from telin.link.results.columns import Column, ScoreTable
from telin.link.results.placement import looks_like_errors
from telin.read.entities.vocabulary import METRICS
from telin.read.entities.words import forms, is_number, name_key, name_words
from telin.records import EntityType

_SAYS_NOTHING = frozenset(
    ("all", "overall", "total", "result", "performance", "db", "evaluation", "data", "shared", "results")
)
_AVERAGES = ("macro", "micro")
_LONGEST_QUALIFIER = 8
_SHORT_CUT_OFF = re.compile(r"([RrHP]) ?([=@]) ?(\d+)")
_CUT_OFFS = {"r=": "rank", "h@": "hits", "r@": "recall", "p@": "precision"}
_COUNTED = re.compile(r"\b(rank|cmc)|\brecall|\bR ?@", re.IGNORECASE)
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
        named = _dataset_words(words, dataset_forms)
        # The "CoNLL-2009" of a head "CoNLL-2009 WSJ", where the dataset is "CoNLL-2009 English".
        first = entity_words(text.partition(" ")[0])
        if len(first) > 1 and any(form.startswith("".join(first)) for form in dataset_forms):
            named.update(range(len(first)))
        left = [word for index, word in enumerate(words) if index not in named and word not in _SAYS_NOTHING]
        is_note = text not in place.heads
        if not left:
            continue
        goes_on = measured and all(is_number(word) or len(word) == 1 or word in _AVERAGES for word in left)
        # Above a metric's name, "BLEU optimisation" is a condition.
        above_metric = text in place.heads[:-1] and metrics_among(entity_words(place.heads[-1])) and _is_phrase(left)
        says_metric = kind is EntityType.METRIC or is_metric_name(text) or bool(_SHORT_CUT_OFF.fullmatch(text))
        is_metric = (says_metric or goes_on) and not above_metric
        if is_metric and not (is_note and (measured or left[2:])):
            if new := [word for word in left if word not in measured]:
                measured += new
                printed.append(_detail(text, new))
        elif not is_note or kind is EntityType.DATASET or any(map(_LANGUAGE_PAIR.fullmatch, left)):
            details.append(_detail(text, [word for word in left if not _is_citation(word, text)]))
    return Heads(measured, " ".join(printed), list(filter(None, details)))


def _dataset_words(words: tuple[str, ...], dataset_forms: Set[str]) -> set[int]:
    """Eq. 2 matches "Faces-10 Night" to "Faces-10", but the word after a numbered name is one of its subsets."""
    spans = [span for form, span in forms(words) if form in dataset_forms]
    ends = {(span.start, span.stop) for span in spans if is_number(words[span.stop - 1])}
    whole = (span for span in spans if not any(start == span.start and stop < span.stop for start, stop in ends))
    return {index for span in whole for index in span}


def _is_phrase(words: Sequence[str]) -> bool:
    return any(len(word) > _LONGEST_QUALIFIER and word not in METRICS for word in words)


def _is_citation(word: str, text: str) -> bool:
    return word.isdecimal() and text.endswith(f" ({word})")


def metric_of_heads(heads: Heads, caption: str, column: Column, table: ScoreTable) -> str:
    """In the usual spelling where there is one, and else as printed."""
    measured = sorted((word for word in heads.measured if word != "at"), key=lambda word: word not in _AVERAGES)
    if "top" in measured[:-1]:
        at = measured.index("top")
        measured = [*measured[at : at + 2], *measured[:at], *measured[at + 2 :]]
        if not any(word in METRICS for word in measured):
            said = {"accuracy", "error"}.intersection(entity_words(caption))
            measured.append(said.pop() if len(said) == 1 else "error" if _counts_errors(column, table) else "accuracy")
    if (short := _SHORT_CUT_OFF.fullmatch(heads.printed)) and short[1].lower() + short[2] in _CUT_OFFS:
        measured = [_CUT_OFFS[short[1].lower() + short[2]], short[3]]
    usual = spell_metric(measured)
    return usual if measured[:1] == ["top"] or metrics_among(measured) == [usual] else heads.printed


def ranked_at(column: Column, table: ScoreTable) -> str:
    """The metric of a column headed "5", beside "1" and "10", where the caption or the corner says what they count."""
    beside = {other.place.heads[-1:] for other in table.columns if other.place.heads[:-1] == column.place.heads[:-1]}
    said = _COUNTED.search(table.labelled.around.caption)
    if not (said and ("1",) in beside and (("5",) in beside or ("10",) in beside)):
        return ""
    cut_off = column.place.heads[-1]
    return spell_metric(["rank" if said[1] else "recall", cut_off]) if cut_off.isdecimal() else ""


def _counts_errors(column: Column, table: ScoreTable) -> bool:
    """Under a bare "Top-1". An arrow or the bold numbers say; else whether top-5 is the lower, or else the size."""
    if (higher := column.bolded if column.place.arrow is None else column.place.arrow) is not None:
        return not higher
    by_cut_off = {
        int(found[1]): other.typical
        for other in table.columns
        if other.place.heads[:-1] == column.place.heads[:-1]
        and (found := re.search(r"top(\d+)", name_key("".join(other.place.heads[-1:]))))
    }
    if len(by_cut_off) > 1:
        return by_cut_off[max(by_cut_off)] < by_cut_off[min(by_cut_off)]
    return looks_like_errors(column.typical)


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
