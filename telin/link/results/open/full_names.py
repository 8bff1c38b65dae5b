"""The dataset that a table shortens, under the name that the text gives it: "IC15" is "ICDAR 2015"."""

import re
from collections.abc import Iterable, Mapping, Sequence, Set

from telin.link.acronyms import abbreviates
from telin.link.knowledge.lexicon import entity_words, majority
from telin.read.entities.words import is_number

_YEAR = re.compile(r"(?<!\d)20[0-3]\d(?!\d)")
_LIST_OR_DESCRIPTION = re.compile(r"/|[ -][a-z]")
_SHORTEST_ABBREVIATION, _LONGEST_PLAIN_NAME = 3, 16


def full_name(short: str, names: Mapping[str, str], weights: Mapping[str, float], in_heads: Set[str]) -> str | None:
    """The key of the one name that `short` abbreviates. A name with a column of its own is another dataset."""
    if len("".join(entity_words(short))) < _SHORTEST_ABBREVIATION:
        return None
    fitting = {key: weights[key] for key, text in names.items() if key not in in_heads and shortens(short, text)}
    return majority(fitting) if fitting else None


def best_spelling(seen: Mapping[str, int]) -> str:
    """The commonest; but a year in full, and a short name in words rather than its acronym."""
    commonest = majority(seen)
    fuller = {
        text: count
        for text, count in seen.items()
        if (_YEAR.search(text) and not _YEAR.search(commonest))
        or (
            commonest.isupper()
            and " " in text
            and not text.isupper()
            and len(text) <= _LONGEST_PLAIN_NAME
            and commonest not in text
        )
    }
    return majority(fuller) if fuller else commonest


def shortens(short: str, text: str) -> bool:
    brief, long = entity_words(short), entity_words(text)
    if len("".join(long)) <= len("".join(brief)) or _numbers(brief) != _numbers(long):
        return False
    # "PASCAL VOC 2007" for "VOC07"; but "Tiny ImageNet" is not "ImageNet".
    if _numbers(brief) and long[1:] == tuple(brief) and text.split()[0].isupper():
        return True
    clipped = "." in short or bool(re.search("[A-Z]{2}|_", short))
    # "Amz. F." skips a word of "Amazon Review Full"; but "CNN News" is only a part of "CNN/Daily Mail news".
    may_skip = not _LIST_OR_DESCRIPTION.search(text)
    return clipped and tuple(brief) != long[: len(brief)] and _word_by_word(brief, long, may_skip)


def _numbers(words: Iterable[str]) -> list[str]:
    return sorted(filter(is_number, words))


def _word_by_word(brief: Sequence[str], long: Sequence[str], may_skip: bool) -> bool:
    """Each short word has the letters of a run of the long ones, and all runs together are the whole name."""
    if not brief or not long:
        return not brief and not long
    word = brief[0]
    return any(
        (word == long[0] if is_number(word) else abbreviates(word, "".join(long[:taken])))
        and (taken == 1 or long[taken - 1][0] in word[1:] or len(brief) > 1)
        and (may_skip or all(other[0] in word[1:] for other in long[1:taken]))
        and not any(map(is_number, long[1:taken]))
        and _word_by_word(brief[1:], long[taken:], may_skip)
        for taken in range(1, min(len(long), max(len(word), 2)) + 1)
    )
