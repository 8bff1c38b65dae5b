"""Counting which words of a board's names go with which words of the columns that are on it."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Set

from telin.lab.training.linker.labels import Names, Truth
from telin.link.knowledge.lexicon import Lexicon, entity_words
from telin.link.results.hinted import caption_terms, column_terms, hinted_words, title_terms
from telin.link.results.learned.hints import LEAST_HINT, Counts, fewest_papers
from telin.link.results.study import Study
from telin.read.entities.words import name_words
from telin.records import EntityType

Pairs = Mapping[str, Set[str]]


def paper_pairs(study: Study, truth: Truth, lexicon: Lexicon) -> Pairs:
    """For each term, the words of most of the boards that it stands with. A model's name is no term."""
    boards: defaultdict[str, set[Names]] = defaultdict(set)
    of_title, of_captions = title_terms(study), [caption_terms(table) for table in study.tables]
    for number, column in enumerate(study.columns):
        if found := {names for names, _ in truth.readings(number)}:
            for term in column_terms(column) | of_captions[study.table_of_column[number]] | of_title:
                boards[term] |= found
    pairs = {}
    for term, found in boards.items():
        if lexicon.types.get(term[2:]) is not EntityType.MODEL and term[2:] not in study.introduced:
            counted = Counter(word for names in found for word in _words(*names))
            pairs[term] = {word for word, count in counted.items() if 2 * count >= len(found)} or {""}
    return pairs


def count_hints(papers: Iterable[Pairs]) -> Counts:
    totals, words = Counter[str](), defaultdict[str, Counter[str]](Counter)
    for pairs in papers:
        totals.update(pairs.keys())
        for term, found in pairs.items():
            words[term].update(found - {""})
    return {
        term: (total, {word: count for word, count in sorted(words[term].items()) if count >= LEAST_HINT * total})
        for term, total in sorted(totals.items())
        if total >= fewest_papers(term)
    }


def _words(task: str, dataset: str, metric: str) -> set[str]:
    named = (("task", name_words(task)), ("dataset", entity_words(dataset)), ("metric", entity_words(metric)))
    return {word for kind, words in named for word in hinted_words(kind, words)}
