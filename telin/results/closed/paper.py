"""What a whole paper says of a taxonomy's names."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping

from telin.entities.acronyms import abbreviates
from telin.entities.vocabulary import GENERIC, METRICS
from telin.entities.words import forms, is_number, name_key, name_words, words
from telin.records import Paper
from telin.results.closed import tasks
from telin.results.closed.context import Level, levels, read_text
from telin.results.closed.patterns import Pattern, TaxonomyIndex

_ABSTRACT_SENTENCES = 12
_OFTEN = 6
_ABSTRACT_PROMINENCE = 0.85
_MISSING_WORD = 0.65
_LEAST_PRESENCE = 0.25
_CAPITALISED = re.compile(r"\S*(?:(?<!^)[A-Z]|\d)\S*")


class PaperEvidence:
    def __init__(self, paper: Paper, acronyms: Mapping[str, str], index: TaxonomyIndex) -> None:
        self.index = index
        self.aliases = _aliases(acronyms)
        sentences = [sentence.text for sentence in paper.sentences]
        cells = sorted({cell.text for item in paper.tables for found in item.tuples for cell in found.descriptions})
        self.whole = read_text(Level.PAPER, [*sentences, *cells], self.aliases)
        often = read_text(Level.OFTEN, sentences[:_ABSTRACT_SENTENCES], self.aliases)
        often.forms.update(form for form, count in self.whole.forms.items() if count >= _OFTEN)
        self.far = (often, self.whole)

        capitalised = {token for text in sentences for token in _CAPITALISED.findall(text)}
        proper = {word for token in (*capitalised, *cells) for word in words(token)}
        proper.update(*(self.aliases[form] for form in proper & self.aliases.keys()))
        presence = {dataset: self._presence(dataset, proper) for dataset in index.boards}
        self.datasets = {dataset: share for dataset, share in presence.items() if share >= _LEAST_PRESENCE}
        """The datasets that the paper names, and how completely."""

        spelled = [acronyms[word] for text in sentences for word in re.findall(r"\w+", text) if word in acronyms]
        opening = [_spelled_out(text, acronyms) for text in sentences[:_ABSTRACT_SENTENCES]]
        abstract = tasks.raised(tasks.body_prominence([*sentences, *spelled]), opening, _ABSTRACT_PROMINENCE)
        self.prominence = tasks.raised(abstract, opening[:1], 1.0)
        self._long_forms = sorted(self._long_forms_in_paper())

    def abbreviated(self, text: str) -> dict[range, set[str]]:
        """The forms that each word of a head may be short for ("H@10", "Rest.", "MNLI"), and a run's initials."""
        found: defaultdict[range, set[str]] = defaultdict(set)
        head, capitals = name_words(text), bool(re.search("[A-Z]{2}", text))
        for form, place in forms(head):
            found[place] |= self.aliases.get(form, set())
            if len(place) > 1:
                found[place].add("".join(head[index][0] for index in place) if form.isalpha() else "")
            elif not is_number(form) and (form not in self.index.vocabulary or len(form) == 1):
                found[place] |= {
                    "".join(parts)
                    for parts in self._long_forms
                    if _is_short_for(form, parts, place.start > 0, capitals)
                }
            found[place] = {long for long in found[place] if len(long) > 1}
        return found

    def captioned(self, caption: str) -> Counter[str]:
        """The same for a caption's words in capitals."""
        capitals = re.findall(r"\b[A-Z]{2,}", caption)
        return Counter(long for word in capitals for longs in self.abbreviated(word).values() for long in longs)

    def _presence(self, dataset: Pattern, proper: set[str]) -> float:
        """Everyday words, scattered over the text, name no dataset: one must be in capitals, or beside another."""
        if not any(
            form in self.whole.forms and place.start in dataset.core and (len(place) > 1 or form in proper)
            for form, place in dataset.forms
            if not is_number(form) or len(place) == len(dataset.words)
        ):
            return 0.0
        presence = 1.0
        for index, level in enumerate(levels(dataset, [self.whole])):
            if not level and index in dataset.core and index not in dataset.implied:
                presence *= _MISSING_WORD
        return presence

    def _long_forms_in_paper(self) -> set[tuple[str, ...]]:
        return {
            name.words[place.start : place.stop]
            for name in self._names()
            for form, place in name.forms
            if form in self.whole.forms and form.isalpha()
        }

    def _names(self) -> Iterator[Pattern]:
        for dataset in self.datasets:
            yield dataset
            yield from (pattern.metric for pattern in self.index.boards[dataset])


def _is_short_for(short: str, parts: tuple[str, ...], follows_a_word: bool, in_capitals: bool) -> bool:
    """Alone, one letter can only be a metric, and two must be in capitals."""
    if len(short) == 1 and not follows_a_word:
        return len(parts) == 1 and parts[0][0] == short and (parts[0] in METRICS or parts[0] == "rank")
    clipped = len(parts) == 1 and parts[0].startswith(short) and (len(short) > 2 or parts[0] not in GENERIC)
    if len(short) == 2 and not in_capitals:
        return False
    if clipped or (len(parts) > 1 and "".join(part[0] for part in parts) == short):
        return True
    squeezed = in_capitals and 2 - follows_a_word < len(short) <= 5 and len(parts) <= len(short)
    return squeezed and abbreviates(short, "".join(parts)) and short[-1] in parts[-1]


def _aliases(acronyms: Mapping[str, str]) -> dict[str, set[str]]:
    aliases: defaultdict[str, set[str]] = defaultdict(set)
    for short, long in acronyms.items():
        aliases[name_key(short)] |= {form for form, _ in forms(name_words(long))}
        aliases[name_key(long)] |= {form for form, _ in forms(name_words(short))}
    return dict(aliases)


def _spelled_out(text: str, acronyms: Mapping[str, str]) -> str:
    return re.sub(r"\w+", lambda word: f"{word[0]} {acronyms.get(word[0], '')}", text)
