"""What a metric's name says of its direction and scale."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

from telin.read.entities.vocabulary import ALSO_LOW, AMOUNTS_HIGH, AMOUNTS_LOW, METRICS, SHARES_HIGH, SHARES_LOW
from telin.read.entities.words import is_number, name_words, words

_BEFORE_A_METRIC = frozenset(("mean", "macro", "micro", "pearson", "spearman", "wer", "cer"))
_WITH_A_CUT_OFF = frozenset(("hits", "recall", "precision", "ndcg", "ap", "pck", "pckh", "rouge", "bleu"))
_SHORT_SPELLINGS = {"mean AP": "mAP", "mean IoU": "mIoU", "WER Error": "WER", "CER Error": "CER"}
_INITIALS = {"p": "Precision", "r": "Recall", "f": "F1"}
_METRIC_STARTS = frozenset((*METRICS, "top", "rank"))
_RANKED = re.compile(r"(?:top|rank|[rph]|hr)\d")


@lru_cache(maxsize=1 << 16)
def is_metric_name(text: str) -> bool:
    """It has a metric's word, or a cut-off as in "Top-1" and "P@5"."""
    found = name_words(text)
    cut_off = bool(re.search(r"[A-Za-z]\s?@\s?\.?\d", text) or re.match(r"(?:top|rank)\d", "".join(found)))
    return cut_off or any(word in METRICS for word in found)


@lru_cache(maxsize=1 << 14)
def higher_is_better(metric: str) -> bool | None:
    """None for a name that does not say."""
    found = words(metric)
    named = [word for word in found if word in METRICS]
    if named and "decay" not in found:
        return named[0] in SHARES_HIGH or named[0] in AMOUNTS_HIGH
    mean_rank = "rank" in found and not any(map(is_number, found))
    if mean_rank or any(word in ALSO_LOW for word in found):
        return False
    return True if _RANKED.search("".join(found)) else None


@lru_cache(maxsize=1 << 14)
def is_share(metric: str) -> bool:
    """Whether it can be written as a fraction or as a percentage. A BPC of 0.99 is never 99."""
    found = name_words(metric)
    if any(word in AMOUNTS_HIGH or word in AMOUNTS_LOW for word in found):
        return False
    return any(word in SHARES_HIGH or word in SHARES_LOW for word in found) or bool(_RANKED.search("".join(found)))


def initials_spelled_out(heads: Iterable[str]) -> dict[str, str]:
    """A letter is a metric only in company: "P" beside "R", "Span P" beside "Span R", "R-1" beside "R-L"."""
    by_key = {head: "".join(words(head)) for head in heads}
    keys = set(by_key.values())
    spelled = dict(_INITIALS) if {"p", "r"} <= keys else {}
    if {"r1", "rl"} <= keys:
        spelled |= {f"r{kind}": f"ROUGE-{kind.upper()}" for kind in "12l"}
    found = {head: spelled[key] for head, key in by_key.items() if key in spelled}
    for head in by_key:
        subject, _, letter = head.rpartition(" ")
        if letter in ("P", "R", "F") and f"{subject} P" in by_key and f"{subject} R" in by_key:
            found[head] = f"{subject} {_INITIALS[letter.lower()]}"
    return found


def metrics_in(text: str) -> list[str]:
    """The metrics that a text names, spelled as in the output: "top-1 err." gives "Top-1 Error"."""
    found = name_words(text)
    return metrics_among(found) if not _METRIC_STARTS.isdisjoint(found) else []


def metrics_among(found: Sequence[str]) -> list[str]:
    metrics, index = [], 0
    while index < len(found):
        start = index
        if found[index] in ("top", "rank") and any(map(is_number, found[index + 1 : index + 2])):
            index += 2
        elif found[index] in _BEFORE_A_METRIC:
            index += 1
        if index < len(found) and found[index] in METRICS:
            index += 1
            after = found[index] if index < len(found) else "-"
            index += found[index - 1] in _WITH_A_CUT_OFF and (is_number(after) or after == "l")
        elif index - start < 2 and found[start] not in METRICS:
            index = start + 1
            continue
        metrics.append(spell_metric(found[start:index]))
    return list(dict.fromkeys(metrics))


def spell_metric(found: Sequence[str]) -> str:
    spelled = ""
    for previous, word in zip(("", *found), found, strict=False):
        short = len(word) <= 2 and word not in METRICS
        if previous and (is_number(word) or (short and previous == "rouge")):
            spelled += "-" if previous in ("top", "rank", "rouge", "bleu") else "@"
        elif previous:
            spelled += " "
        spelled += METRICS.get(word) or (word.upper() if short else word)
    for long, brief in _SHORT_SPELLINGS.items():
        spelled = spelled.replace(long, brief)
    return spelled[:1].upper() + spelled[1:] if spelled[:2].islower() else spelled
