"""A column's names as far as they are chosen, and what these leave of its labels."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from statistics import median_low

from telin.link.catalogue import SHARE, Use
from telin.link.glossary import Glossary
from telin.link.known import Known
from telin.link.names import FIELDS, Field, Name, name_key
from telin.link.propose.columns import Column, Piece
from telin.link.propose.surroundings import Surroundings
from telin.link.scorer import Features, mean
from telin.link.vocabulary import NO_NAME, UNITS
from telin.records import Role

UNLIKELY = 0.02
"""Of a label's role."""
_LONGEST_NAME = 60
_OF_A_BOARD = tuple(field for field in Field if field is not Field.SETTING)
IN_LABELS, IN_CATALOGUE, REVIEWED = "the heads", "the catalogue", "the review"
QUOTING = "scores that it shares with another paper"
GUESSED = ("", IN_CATALOGUE, QUOTING)
"""The sources that are not the paper's own word."""
Span = tuple[int, int]


@dataclass(eq=False, slots=True)
class Candidate:
    column: Column
    name: Name
    source: str
    span: Span | None = None
    """What it explains of the column's text."""
    features: Features = field(default_factory=dict)
    probability: float = 0.0


@dataclass(eq=False)
class Naming:
    """A column's names, as far as they are chosen."""

    column: Column
    around: Surroundings
    quoted: Sequence[Known]
    """The known scores that it prints."""
    chosen: dict[Field, list[Candidate]] = field(default_factory=lambda: {one: [] for one in FIELDS})
    ranked: dict[Field, list[Candidate]] = field(default_factory=lambda: {one: [] for one in FIELDS})
    """All candidates, the likeliest first."""
    collides: bool = False
    """A sibling has the same names."""

    def name(self, field: Field) -> Name | None:
        return self.chosen[field][0].name if self.chosen[field] else None

    @property
    def glossary(self) -> Glossary:
        return self.around.text.glossary

    @property
    def board(self) -> tuple[tuple[Name, ...], ...]:
        return tuple([tuple([one.name for one in self.chosen[field]]) for field in _OF_A_BOARD])

    def taken(self, *fields: Field) -> list[Span]:
        return [one.span for field in fields for one in self.chosen[field] if one.span]


def may_hold_scores(naming: Naming) -> bool:
    """Not under a head of sizes or times."""
    column, innermost = naming.column, naming.column.pieces[-1:]
    if any(one.span and one.name.listed for one in naming.chosen[Field.METRIC]):
        return True
    return column.share(Role.COST) < 0.5 and not any(
        piece.label.features["cost"] and piece.label.roles[Role.COST] > 0.1 for piece in innermost
    )


def leftover(column: Column, piece: Piece, spans: Iterable[Span]) -> str:
    """A label without what is explained, and without words that name nothing."""
    letters = list(column.text[piece.start : piece.end])
    for start, end in spans:
        for at in range(max(start, piece.start), min(end, piece.end)):
            letters[at - piece.start] = " "
    return _as_a_name("".join(letters))


@lru_cache(maxsize=1 << 12)
def _as_a_name(text: str) -> str:
    text = " ".join(UNITS.sub(" ", text).split())
    text = re.sub(r"^[^\w(<>≤≥=×.]+|[^\w)+°]+$", "", re.sub(r"\(\W*\)", "", text)).strip()
    text = text[1:-1].strip(" ,") if re.fullmatch(r"\([^()]*\)", text) else text
    text = text if text.count("(") == text.count(")") else " ".join(re.sub("[()]", " ", text).split())
    return text if name_key(NO_NAME.sub("", text)) and len(text) <= _LONGEST_NAME else ""


def spans_of(column: Column, *fields: Field) -> list[Span]:
    return [(one.start, one.end) for one in column.found if one.name.field in fields]


def unexplained(column: Column, role: Role, *fields: Field) -> Iterator[tuple[Piece, str]]:
    """The labels that may have that role, without their listed names of those fields."""
    for piece in column.pieces:
        if piece.label.roles[role] >= UNLIKELY and (rest := leftover(column, piece, spans_of(column, *fields))):
            yield piece, rest


def span_of(column: Column, piece: Piece, text: str) -> Span:
    start = column.text.find(text, piece.start, piece.end)
    return (start, start + len(text)) if start >= 0 else piece[1:]


def may_be_negative(glossary: Glossary, name: Name | None) -> bool:
    """Under any other metric, a minus is a sign of a change."""
    return bool((metric := glossary.metric(name)) and metric.bounds[0] < 0)


def fit(column: Column, glossary: Glossary, name: Name | None) -> Features:
    """Whether the numbers look like that metric's."""
    features: Features = {"typical": column.typical, "largest": column.largest}
    if column.smallest < 0 and may_be_negative(glossary, name):
        sizes = [abs(value.size) for value in column.values]
        features = {"typical": median_low(sizes), "largest": max(sizes)}
    if metric := glossary.metric(name):
        low, high = metric.bounds
        all_fit = low <= column.smallest and column.largest <= high
        features["in_range"] = 1 if all_fit else 2 * mean([low <= value.size <= high for value in column.values]) - 1
        features["is_share"] = 1 if metric.range == SHARE else -1
        features["direction"] = {True: 1, False: -1, None: 0}[metric.higher_is_better]
        for cue, points_up in (("arrow", column.arrow), ("bold", column.bolded)):
            features[f"{cue}_agrees"] = 0 if points_up is None else 1 if points_up == metric.higher_is_better else -1
    return features


def uses_for(naming: Naming) -> dict[Use, Name]:
    """The benchmark's tasks that have the chosen metric, each with its name there: AP may be segmentation's mask AP."""
    metric, glossary = naming.name(Field.METRIC), naming.glossary
    uses = glossary.uses(naming.name(Field.BENCHMARK))
    exact = {use: one for use in uses for one in glossary.metrics_of(use) if one == metric}
    if not (metric and exact):
        return {}
    qualified = {
        use: one
        for use in uses
        for one in glossary.metrics_of(use)
        if " " in one.text and name_key(one.text.split(" ", 1)[1]) == metric.key and "box" not in naming.column.text
    }
    return {use: name for use in uses if use.task and (name := exact.get(use) or qualified.get(use))}
