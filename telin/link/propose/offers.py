"""The candidates for one field of a column, with the evidence that every field has."""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import chain

from telin.link.acronyms import abbreviates
from telin.link.names import FIELDS, Field, Name, is_number, name_key, name_words
from telin.link.propose.columns import Column, Piece
from telin.link.propose.frames import ROLES, Place
from telin.link.propose.naming import (
    IN_LABELS,
    QUOTING,
    REVIEWED,
    Candidate,
    Naming,
    Span,
)
from telin.link.scorer import Features, leads
from telin.records import EntityType, Role

_SURE = 0.9
_PLACES = tuple(Place)
_RIVALLED = ("after_on", "spert", "sentences", "own_benchmark", "has_subset", "usual_rank")
_LABEL_ROLES = {f"label_{role}": role for role in ROLES}
_ROLE_OF = {
    Field.BENCHMARK: Role.BENCHMARK,
    Field.METRIC: Role.METRIC,
    Field.SUBSET: Role.SUBSET,
    Field.SPLIT: Role.SPLIT,
    Field.SETTING: Role.SETTING,
    Field.TASK: Role.NOTHING,
}
_CONFIRMS = {Field.BENCHMARK: EntityType.DATASET, Field.METRIC: EntityType.METRIC, Field.TASK: EntityType.TASK}
_TRAINED_ON = re.compile(r"^(?!.*(?:test|eval)).*(?:\btrained|pre-?train)", re.IGNORECASE)


class Offers:
    """The first offer of a name says where it is from."""

    def __init__(self, naming: Naming, field: Field) -> None:
        self.naming, self.column, self.field = naming, naming.column, field
        self.candidates: dict[Name, Candidate] = {}
        for one in reversed(self.column.found):
            if field is Field.BENCHMARK and says_training(piece_at(self.column, one[1:])):
                continue
            if one.name.field is field and not any(
                start <= one.start and one.end <= end for start, end in naming.taken(Field.BENCHMARK, Field.SUBSET)
            ):
                self.add(one.name, IN_LABELS, (one.start, one.end), printed=1)

    def add(self, name: Name, source: str, span: Span | None = None, **features: float) -> None:
        if name.key:
            if known := self.candidates.get(name):
                known.features |= features
            else:
                self.candidates[name] = Candidate(self.column, name, source, span, features)

    def add_around(self) -> None:
        for name, source in self.naming.around.offered(self.field).items():
            self.add(name, source)

    def add_repeated(self) -> None:
        repeated = self.naming.around.repeated
        names = (repeated[value.size] for value in self.column.values if value.size in repeated)
        for name, count in Counter(chain(*map(dict.fromkeys, names))).items() if repeated else ():
            if name.field is self.field:
                self.add(name, "another table with the same numbers", repeated=count)

    def add_quoted(self, texts: Iterable[str]) -> None:
        for text, count in Counter(filter(None, texts)).most_common(2) if self.naming.quoted else ():
            self.add(
                self.naming.glossary.named(self.field, text),
                QUOTING,
                quoted=count,
                quoted_share=count / len(self.column.values),
            )

    def add_abbreviated(self, piece: Piece, short: str, names: Iterable[Name]) -> None:
        key, numbers = name_key(short), [word for word in name_words(short) if is_number(word)]
        for name in names:
            if key != name.key and abbreviates(key, name.key) and set(numbers) <= set(name_words(name.text)):
                self.add(
                    name,
                    IN_LABELS,
                    piece[1:],
                    abbreviated=len(key) / len(name.key),
                    abbreviated_start=name.key.startswith(key),
                )

    def is_settled(self) -> bool:
        """A label that is surely of this field, and a listed name, leaves no need to look further."""
        role = _ROLE_OF[self.field]
        return any(
            one.name.listed and one.span and piece_at(self.column, one.span).label.roles[role] >= _SURE
            for one in self.candidates.values()
        )

    def finished(self) -> list[Candidate]:
        if not self.candidates:
            return []
        naming, column, role = self.naming, self.column, _ROLE_OF[self.field]
        in_labels = [one for one in self.candidates.values() if one.span]
        shared = {
            "field": FIELDS.index(self.field),
            "labels": len(column.pieces),
            "role_in_labels": column.share(role),
            "subset_in_labels": column.share(Role.SUBSET),
            "names_in_labels": len(in_labels),
            "listed_in_labels": sum(one.name.listed for one in in_labels),
            "whole_in_labels": column.says_whole,
            "columns": len(naming.around.grid.columns),
            "benchmark_listed": bool(naming.glossary.uses(naming.name(Field.BENCHMARK))),
        }
        benchmark = naming.name(Field.BENCHMARK)
        for one in list(self.candidates.values()):
            one.features |= shared
            one.features |= naming.around.evidence_beside(one.name, benchmark)
            if one.span:
                one.features |= _in_a_label(column, one, one.span)
                if self.field in _CONFIRMS and (kind := piece_at(column, one.span).label.confirmed):
                    is_whole = one.features.get("whole_label") or one.name.listed or self.field is Field.TASK
                    if kind is _CONFIRMS[self.field] and is_whole and "abbreviated" not in one.features:
                        one.source = REVIEWED
                    elif not one.name.listed or kind is EntityType.OTHER:
                        del self.candidates[one.name]
        candidates = list(self.candidates.values())
        # A head and the caption compete: each is told how strong the other is.
        if in_labels:
            outside = [one.features for one in candidates if not one.span]
            rivals = {f"rival_{name}": max([row.get(name, 0) for row in outside], default=-1) for name in _RIVALLED}
            for one in in_labels:
                one.features |= rivals
        leads(
            [one.features for one in candidates],
            "sentences",
            "near_citing",
            "beside_benchmark",
            "label_role",
            "explains",
            "repeated",
        )
        return candidates


def says_training(piece: Piece) -> bool:
    """ "ImageNet-22K pre-trained" names what the models have seen, and not what they are scored on."""
    return bool(_TRAINED_ON.search(piece.label.text)) and not piece.label.confirmed


def piece_at(column: Column, span: Span) -> Piece:
    return next((piece for piece in column.pieces if span[0] < piece.end), column.pieces[-1])


def _in_a_label(column: Column, candidate: Candidate, span: Span) -> Features:
    piece = piece_at(column, span)
    label = piece.label
    return {name: label.roles[role] for name, role in _LABEL_ROLES.items()} | {
        "label_role": label.roles[_ROLE_OF[candidate.name.field]],
        "label_place": 1 + _PLACES.index(label.place),
        "label_level": len(column.pieces) - column.pieces.index(piece),
        "label_siblings": label.features["header_cells"],
        "label_repeats": label.features["repeats"],
        "siblings_listed": label.features["votes_covered_benchmark"],
        "explains": (span[1] - span[0]) / max(piece.end - piece.start, 1),
        "label_trains": label.features["trains"],
        "label_cost": label.features["cost"],
        "label_listed_subset": label.features["subset_of_caption"],
        "siblings_subsets": label.features["votes_subset_of_caption"],
        "printed_in_lower_case": column.text[span[0] + 1 : span[1]].islower() and not candidate.name.text[1:].islower(),
        "printed_as_listed": column.text[span[0] : span[1]] == candidate.name.text,
    }
