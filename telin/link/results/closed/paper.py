"""Which of a taxonomy's boards a paper may have results on, and what its whole text says of them."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Set
from itertools import chain

import numpy as np

from telin.link.results.closed.abbreviations import Abbreviations
from telin.link.results.closed.context import Level, Names, acronym_forms, is_telling, text_forms
from telin.link.results.closed.index import TaxonomyIndex
from telin.link.results.closed.patterns import Pattern
from telin.link.results.columns import ScoreTable
from telin.link.results.hinted import HintedNames
from telin.link.results.learned.features import Vector
from telin.link.results.prose import OPENING_SENTENCES, Prose
from telin.read.entities.words import beginnings, forms_beginning, name_words, words

_OFTEN = 6
_MOST_MISSING_WORDS = 3
_CAPITALISED = re.compile(r"(?<=[a-z,] )[A-Z]\S*|(?<!\S)\S+?[A-Z\d]\S*")


class PaperEvidence:
    """`readings` index the taxonomy's; `dataset` and `metric` give each its rows in `names`."""

    def __init__(
        self, prose: Prose, acronyms: Mapping[str, str], index: TaxonomyIndex, also: Set[int], *, search: bool
    ) -> None:
        """`also` are datasets to consider whether or not the paper names them; without `search`, the only ones."""
        own = acronym_forms(acronyms)
        self._prose, self._aliases = prose, index.shared_aliases | own
        own_beginnings = beginnings(own)
        cells = sorted({cell.text for item in prose.paper.tables for one in item.tuples for cell in one.descriptions})
        self._sentence_forms = [
            self._expanded(filter(is_telling, forms_beginning(sentence, index.beginnings, own_beginnings)))
            for sentence in (*prose.words, *map(name_words, cells))
        ]
        self.counts = Counter(chain.from_iterable(self._sentence_forms))

        datasets = sorted({*(self._named_datasets(index, cells) if search else ()), *also})
        self.readings = np.flatnonzero(np.isin(index.dataset, datasets))
        metrics, self.metric = np.unique(index.metric[self.readings], return_inverse=True)
        self.dataset = np.searchsorted(datasets, index.dataset[self.readings])
        self.metric += len(datasets)
        patterns = [*(index.datasets[number] for number in datasets), *(index.metrics[number] for number in metrics)]
        self.names = Names(patterns)
        self.hinted = {
            "dataset": HintedNames("dataset", [pattern.words for pattern in patterns]),
            "metric": HintedNames("metric", [pattern.words for pattern in patterns]),
        }
        self.abbreviations = Abbreviations(_long_forms(patterns), index.vocabulary, self._aliases)

        often = {form for form, count in self.counts.items() if count >= _OFTEN}
        often.update(*self._sentence_forms[:OPENING_SENTENCES])
        self._levels = self.names.levels(often, Level.OFTEN, self.names.levels(self.counts, Level.PAPER))

    def near_forms(self, texts: Iterable[str]) -> set[str]:
        return self._expanded(form for text in texts for form in text_forms(text))

    def table_levels(self, table: ScoreTable) -> Vector:
        around = table.labelled.around
        section = set().union(*(self._sentence_forms[index] for index in self._prose.around(table.labelled.item)))
        levels = self.names.levels(section, Level.SECTION, self._levels)
        levels = self.names.levels(filter(is_telling, self.near_forms(around.citing)), Level.CITING, levels)
        caption = self.near_forms([around.caption])
        for capitals in re.findall(r"\b[A-Z]{2,}", around.caption):
            caption.update(*(word.forms for word in self.abbreviations.read(capitals)))
        return self.names.levels(caption, Level.CAPTION, levels)

    def _expanded(self, found: Iterable[str]) -> set[str]:
        found = set(found)
        return found.union(*(self._aliases[form] for form in self._aliases.keys() & found))

    def _named_datasets(self, index: TaxonomyIndex, cells: Iterable[str]) -> set[int]:
        """Everyday words, scattered over the text, name no dataset: one must be in capitals, or beside another."""
        tokens = {token for sentence in self._prose.paper.sentences for token in _CAPITALISED.findall(sentence.text)}
        proper = self._expanded(word for token in (*tokens, *cells) for word in words(token))
        anchored = {
            number
            for form in self.counts.keys() & index.anchored.keys()
            for number, joins in index.anchored[form]
            if joins or form in proper
        }
        named = {number for number in anchored if self._missing_words(index.datasets[number]) <= _MOST_MISSING_WORDS}
        in_cells = {word for text in cells for word in name_words(text)}
        return named.union(*(index.pinned[word] for word in in_cells & index.pinned.keys()))

    def _missing_words(self, pattern: Pattern) -> int:
        said = {index for form, place in pattern.forms if form in self.counts for index in place}
        return len(pattern.core - pattern.implied - said)


def _long_forms(patterns: Iterable[Pattern]) -> set[tuple[str, ...]]:
    return {
        pattern.words[place.start : place.stop]
        for pattern in patterns
        for form, place in pattern.forms
        if form.isalpha() and len(form) > 1
    }
