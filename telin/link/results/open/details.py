"""Which words of a column's heads keep it on a board of its own."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import compress

from telin.link.knowledge.lexicon import entity_words
from telin.link.results.open.found import Naming
from telin.link.results.open.heads import language_pair
from telin.link.results.study import Study
from telin.read.entities.words import is_number, name_words


def with_telling_details(namings: Sequence[Naming | str], study: Study) -> list[Naming | str]:
    return _kept_apart(_without_idle_details(namings, study), study)


def _without_idle_details(namings: Sequence[Naming | str], study: Study) -> list[Naming | str]:
    """A head such as "Single model" over all of a table's columns tells none from another: it is no detail."""
    rivals = defaultdict(list)
    for table, naming in zip(study.table_of_column, namings, strict=True):
        if isinstance(naming, Naming):
            rivals[table, naming.dataset.key].append(naming.details)

    def telling(naming: Naming, table: int, heads: Sequence[str]) -> tuple[str, ...]:
        others = rivals[table, naming.dataset.key]
        return tuple(
            detail
            for detail in naming.details
            if _narrows_a_dataset(detail, heads) or any(detail not in details for details in others)
        )

    return [
        replace(one, details=telling(one, table, column.place.heads)) if isinstance(one, Naming) else one
        for table, one, column in zip(study.table_of_column, namings, study.columns, strict=True)
    ]


def _narrows_a_dataset(detail: str, heads: Sequence[str]) -> bool:
    """ "4000 labels", "En-De", or the last word of a head such as "Faces-10 cropped"."""
    words = name_words(detail)
    counts = len(words) > 1 and is_number(words[0]) and words[1] != "k"
    ends_a_name = detail.isalpha() and any(re.search(rf"\d {detail}$", head) for head in heads)
    return counts or ends_a_name or bool(language_pair(detail))


def _kept_apart(namings: Sequence[Naming | str], study: Study) -> list[Naming | str]:
    """Columns of one table with other heads are other boards, even where their names came out the same."""
    alike = defaultdict(list)
    for number, (table, one) in enumerate(zip(study.table_of_column, namings, strict=True)):
        if isinstance(one, Naming):
            alike[table, one.dataset.key, one.details, one.metric.key, one.split].append((number, one))
    apart = list(namings)
    for group in alike.values():
        words = [
            {word for head in study.columns[number].place.heads for word in entity_words(head)} for number, _ in group
        ]
        shared = set.intersection(*words)
        for number, one in compress(group, (own != shared for own in words)):
            tokens = (token for head in study.columns[number].place.heads for token in head.split())
            if own := " ".join(token for token in tokens if not shared.issuperset(entity_words(token))):
                apart[number] = replace(one, details=(*one.details, own.strip("()")))
    return apart
