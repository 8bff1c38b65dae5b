"""The names that a column may have, each with its evidence: from its own labels, the text around, and the catalogue."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from telin.link.acronyms import abbreviates
from telin.link.catalogue import SHARE, Use
from telin.link.glossary import Glossary, find_subsets, numbered
from telin.link.known import Known
from telin.link.names import Field, Name, free_name, is_number, name_key, name_words
from telin.link.propose.columns import Column, Piece
from telin.link.propose.frames import ROLES, Place
from telin.link.propose.surroundings import Surroundings
from telin.link.scorer import Features, leads, mean
from telin.link.settings import FEW_SHOT
from telin.link.vocabulary import NO_NAME, UNITS, WHOLE
from telin.records import EntityType, Role

IN_LABELS, IN_CATALOGUE, REVIEWED = "the heads", "the catalogue", "the review"
_QUOTED = "scores that it shares with another paper"
_FIELDS, _PLACES = tuple(Field), tuple(Place)
_ROLE_OF = {
    Field.BENCHMARK: Role.BENCHMARK,
    Field.METRIC: Role.METRIC,
    Field.SUBSET: Role.SUBSET,
    Field.SPLIT: Role.SPLIT,
    Field.SETTING: Role.SETTING,
    Field.TASK: Role.NOTHING,
}
_CONFIRMS = {Field.BENCHMARK: EntityType.DATASET, Field.METRIC: EntityType.METRIC, Field.TASK: EntityType.TASK}
_UNLIKELY, _MAY_BE_PART, _SURE = 0.02, 0.3, 0.9
_MOST_USUAL_METRICS, _LONGEST_NAME = 3, 60
_INITIALS = ("Precision", "Recall", "F1", "ROUGE-1", "ROUGE-2", "ROUGE-L")
_TRAINED_ON = re.compile(r"^(?!.*(?:test|eval)).*(?:\btrained|pre-?train)", re.IGNORECASE)
_CUT_OFF = re.compile(r"(?:\w{0,3} ?=|@|top-?)? ?(\d*\.?\d+)%?", re.IGNORECASE)
_ANY_CUT_OFF = re.compile(r"(\w+) ?[@-] ?(?:[knKN]|t?IoU)\b")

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
    chosen: dict[Field, list[Candidate]] = field(default_factory=lambda: {one: [] for one in Field})
    ranked: dict[Field, list[Candidate]] = field(default_factory=lambda: {one: [] for one in Field})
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
        return tuple(tuple(one.name for one in self.chosen[field]) for field in Field if field is not Field.SETTING)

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
    text = " ".join(UNITS.sub(" ", "".join(letters)).split())
    text = re.sub(r"^[^\w(<>≤≥=×.]+|[^\w)+°]+$", "", re.sub(r"\(\W*\)", "", text)).strip()
    text = text[1:-1].strip(" ,") if re.fullmatch(r"\([^()]*\)", text) else text
    text = text if text.count("(") == text.count(")") else " ".join(re.sub("[()]", " ", text).split())
    return text if name_key(NO_NAME.sub("", text)) and len(text) <= _LONGEST_NAME else ""


def spans_of(column: Column, *fields: Field) -> list[Span]:
    return [(one.start, one.end) for one in column.found if one.name.field in fields]


class _Offers:
    """The first offer of a name says where it is from."""

    def __init__(self, naming: Naming, field: Field) -> None:
        self.naming, self.column, self.field = naming, naming.column, field
        self.candidates: dict[Name, Candidate] = {}
        for one in reversed(self.column.found):
            if field is Field.BENCHMARK and _says_training(_piece_at(self.column, one[1:])):
                continue
            if one.name.field is field and not any(
                start <= one.start and one.end <= end for start, end in naming.taken(Field.BENCHMARK, Field.SUBSET)
            ):
                self.add(one.name, IN_LABELS, (one.start, one.end), printed=1)

    def add(self, name: Name, source: str, span: Span | None = None, **features: float) -> None:
        if name.key:
            candidate = self.candidates.setdefault(name, Candidate(self.column, name, source, span))
            candidate.features |= features

    def add_around(self) -> None:
        for name, source in self.naming.around.offered(self.field).items():
            self.add(name, source)

    def add_repeated(self) -> None:
        repeated = self.naming.around.repeated
        for name, count in Counter(
            name for value in self.column.values for name in dict.fromkeys(repeated.get(value.size, ()))
        ).items():
            if name.field is self.field:
                self.add(name, "another table with the same numbers", repeated=count)

    def add_quoted(self, texts: Iterable[str]) -> None:
        for text, count in Counter(filter(None, texts)).most_common(2):
            self.add(
                self.naming.glossary.named(self.field, text),
                _QUOTED,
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
            one.name.listed and one.span and _piece_at(self.column, one.span).label.roles[role] >= _SURE
            for one in self.candidates.values()
        )

    def finished(self) -> list[Candidate]:
        naming, column, role = self.naming, self.column, _ROLE_OF[self.field]
        in_labels = [one for one in self.candidates.values() if one.span]
        shared = {
            "field": _FIELDS.index(self.field),
            "labels": len(column.pieces),
            "role_in_labels": column.share(role),
            "subset_in_labels": column.share(Role.SUBSET),
            "names_in_labels": len(in_labels),
            "listed_in_labels": sum(one.name.listed for one in in_labels),
            "whole_in_labels": bool(WHOLE.search(column.text)),
            "columns": len(naming.around.grid.columns),
            "benchmark_listed": bool(naming.glossary.uses(naming.name(Field.BENCHMARK))),
        }
        benchmark = naming.name(Field.BENCHMARK)
        with_benchmark = set(naming.around.text.sentences_of(benchmark)) if benchmark else set()
        for one in list(self.candidates.values()):
            one.features |= (
                shared | naming.around.evidence(one.name) | naming.around.apart_in_caption(one.name, benchmark)
            )
            if one.span:
                one.features |= _in_a_label(column, one, one.span)
                if self.field in _CONFIRMS and (kind := _piece_at(column, one.span).label.confirmed):
                    is_whole = one.features.get("whole_label") or one.name.listed or self.field is Field.TASK
                    if kind is _CONFIRMS[self.field] and is_whole and "abbreviated" not in one.features:
                        one.source = REVIEWED
                    elif not one.name.listed or kind is EntityType.OTHER:
                        del self.candidates[one.name]
            if with_benchmark:
                one.features["beside_benchmark"] = len(
                    with_benchmark.intersection(naming.around.text.sentences_of(one.name))
                )
        candidates = list(self.candidates.values())
        # A head and the caption compete: each is told how strong the other is.
        outside = [one.features for one in candidates if not one.span]
        rivals = {
            f"rival_{name}": max((row.get(name, 0) for row in outside), default=-1)
            for name in ("after_on", "spert", "sentences", "own_benchmark", "has_subset", "usual_rank")
        }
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


def _says_training(piece: Piece) -> bool:
    """ "ImageNet-22K pre-trained" names what the models have seen, and not what they are scored on."""
    return bool(_TRAINED_ON.search(piece.label.text)) and not piece.label.confirmed


def _piece_at(column: Column, span: Span) -> Piece:
    return next((piece for piece in column.pieces if span[0] < piece.end), column.pieces[-1])


def _in_a_label(column: Column, candidate: Candidate, span: Span) -> Features:
    piece = _piece_at(column, span)
    label = piece.label
    return {f"label_{role}": label.roles[role] for role in ROLES} | {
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


def unexplained(column: Column, role: Role, *fields: Field) -> Iterator[tuple[Piece, str]]:
    """The labels that may have that role, without their listed names of those fields."""
    for piece in column.pieces:
        if piece.label.roles[role] >= _UNLIKELY and (rest := leftover(column, piece, spans_of(column, *fields))):
            yield piece, rest


def _span_of(column: Column, piece: Piece, text: str) -> Span:
    start = column.text.find(text, piece.start, piece.end)
    return (start, start + len(text)) if start >= 0 else piece[1:]


def benchmark_candidates(naming: Naming, matches: Mapping[str, tuple[str, float]]) -> list[Candidate]:
    """`matches` are the listed spellings that are nearest by Eq. 2."""
    offers, column, text, glossary = (
        _Offers(naming, Field.BENCHMARK),
        naming.column,
        naming.around.text,
        naming.glossary,
    )
    for piece, rest in unexplained(column, Role.BENCHMARK, Field.METRIC, Field.SPLIT, Field.SETTING):
        if _says_training(piece) or not name_key(WHOLE.sub("", NO_NAME.sub("", rest))).strip("0123456789."):
            continue
        name = text.named(Field.BENCHMARK, rest)
        offers.add(name, IN_LABELS, _span_of(column, piece, rest), whole_label=1)
        if (start := re.split(r" ?[(\[]", rest)[0]) != rest:
            offers.add(text.named(Field.BENCHMARK, start), IN_LABELS, _span_of(column, piece, start), before_bracket=1)
        if piece.label.text != rest and not spans_of(column, Field.BENCHMARK) and " " not in piece.label.text:
            offers.add(text.named(Field.BENCHMARK, piece.label.text), IN_LABELS, piece[1:], with_listed_words=1)
        if not name.listed:
            offers.add_abbreviated(
                piece,
                rest,
                (*naming.around.offered(Field.BENCHMARK), *text.commonest[Field.BENCHMARK][:40])
                if len(rest) < 16
                else (),
            )
            if rest in matches:
                offers.add(
                    glossary.named(Field.BENCHMARK, matches[rest][0]),
                    IN_LABELS,
                    _span_of(column, piece, rest),
                    matched=matches[rest][1],
                )
    offers.add_quoted(one.benchmark for one in naming.quoted)
    if not offers.is_settled():
        offers.add_around()
        offers.add_repeated()
    metrics = {one.name for one in column.found if one.name.field is Field.METRIC}
    heads = [name_key(piece.label.text) for piece in column.pieces]
    for one in offers.candidates.values():
        if uses := glossary.uses(one.name):
            listed = {metric for use in uses for metric in glossary.metrics_of(use)}
            one.features["has_metric"] = 0 if not metrics else 1 if metrics & listed else -1
            one.features["has_subset"] = any(head in glossary.subsets(one.name) for head in heads)
        one.features["siblings_have_it"] = not one.span and one.name in naming.around.in_columns
    return offers.finished()


def metric_candidates(naming: Naming) -> list[Candidate]:
    offers, column, around, glossary = _Offers(naming, Field.METRIC), naming.column, naming.around, naming.glossary
    uses = glossary.uses(naming.name(Field.BENCHMARK))
    usual = list(dict.fromkeys(metric for use in uses for metric in glossary.metrics_of(use)))
    taken = naming.taken(Field.BENCHMARK) + spans_of(column, Field.SPLIT, Field.SETTING)
    for piece in column.pieces:
        if not (rest := leftover(column, piece, taken)):
            continue
        if piece.label.roles[Role.METRIC] >= _UNLIKELY and name_key(WHOLE.sub("", rest)):
            name = around.text.named(Field.METRIC, rest)
            offers.add(name, IN_LABELS, _span_of(column, piece, rest), whole_label=1)
            if len(name_key(rest)) <= 8:
                initials = (
                    [glossary.named(Field.METRIC, text) for text in _INITIALS] if len(name_key(rest)) <= 2 else []
                )
                offers.add_abbreviated(
                    piece,
                    rest,
                    (*usual, *around.offered(Field.METRIC), *around.text.commonest[Field.METRIC][:12], *initials),
                )
        if cut_off := _CUT_OFF.fullmatch(rest):
            for family in _families(naming, usual):
                offers.add(numbered(family, name_key(cut_off[1])), IN_LABELS, piece[1:], cut_off=1)
    for outer, inner in pairwise(column.pieces):
        texts = [leftover(column, piece, taken) for piece in (outer, inner)]
        if all(texts) and min(piece.label.roles[Role.METRIC] for piece in (outer, inner)) >= _MAY_BE_PART:
            offers.add(glossary.named(Field.METRIC, " ".join(texts)), IN_LABELS, (outer.start, inner.end), joined=1)
    offers.add_quoted(one.metric for one in naming.quoted)
    if not offers.is_settled():
        offers.add_around()
        offers.add_repeated()
        benchmark = naming.name(Field.BENCHMARK)
        beside = (
            Counter(
                one.name
                for index in around.text.sentences_of(benchmark)
                for one in around.text.found[index]
                if one.name.field is Field.METRIC
            )
            if benchmark
            else Counter[Name]()
        )
        for name, _ in beside.most_common(2):
            offers.add(name, "a sentence that names the benchmark")
        for name in [*usual[:_MOST_USUAL_METRICS], *(glossary.metrics_of(use)[0] for use in uses if use.metrics)]:
            offers.add(name, IN_CATALOGUE)
    tasks = around.text.places
    if WHOLE.search(column.text) and any(name.base == "ap#" for name in around.in_columns):
        offers.add(glossary.named(Field.METRIC, "mAP"), "the other heads", mean_of_siblings=1)
    for one in offers.candidates.values():
        ranks = [
            (glossary.metrics_of(use).index(one.name), order, use)
            for order, use in enumerate(uses)
            if one.name in glossary.metrics_of(use)
        ]
        if ranks:
            one.features |= {"usual_rank": 1 + min(rank for rank, _, _ in ranks), "usual_use": 1 + ranks[0][1]}
            one.features["use_in_text"] = max(
                len(tasks.get(glossary.named(Field.TASK, use.task), ())) for _, _, use in ranks
            )
        one.features |= fit(column, glossary, one.name) | {"usual_metrics": len(usual)}
    return [one for one in offers.finished() if one.span or one.features.get("in_range") != -1]


def _families(naming: Naming, usual: Sequence[Name]) -> list[Name]:
    """The metrics of which a bare number in a head may be the cut-off: Recall@#, for the 5 under "Recall"."""
    around, glossary = naming.around, naming.glossary
    named = [one.name for one in naming.column.found] + [
        *around.in_caption,
        *sorted(around.in_corner, key=lambda name: name.key),
        *usual,
    ]
    said = _ANY_CUT_OFF.findall(f"{naming.column.text} {around.grid.frame.corner} {around.caption}")
    texts = [*said, *(name.text for name in named if name.field is Field.METRIC)]
    bases = [*(glossary.named(Field.METRIC, f"{text}@7").base for text in texts), *(name.base for name in named)]
    return [
        Name(Field.METRIC, base, glossary.metrics[base].name, True, base)
        for base in dict.fromkeys(bases)
        if "#" in base
    ][:3]


def fit(column: Column, glossary: Glossary, name: Name | None) -> Features:
    """Whether the numbers look like that metric's."""
    features: Features = {"typical": column.typical, "largest": column.largest}
    if metric := glossary.metric(name):
        low, high = metric.bounds
        features["in_range"] = 2 * mean([low <= value.size <= high for value in column.values]) - 1
        features["is_share"] = 1 if metric.range == SHARE else -1
        features["direction"] = {True: 1, False: -1, None: 0}[metric.higher_is_better]
        for cue, points_up in (("arrow", column.arrow), ("bold", column.bolded)):
            features[f"{cue}_agrees"] = 0 if points_up is None else 1 if points_up == metric.higher_is_better else -1
    return features


def subset_candidates(naming: Naming, twins: Sequence[Naming]) -> list[Candidate]:
    """`twins` are the table's other columns of that benchmark and metric."""
    offers, column, around = _Offers(naming, Field.SUBSET), naming.column, naming.around
    listed, taken = naming.glossary.subsets(naming.name(Field.BENCHMARK)), naming.taken(Field.BENCHMARK, Field.METRIC)
    for one in find_subsets(column.text, listed):
        if not any(start <= one.start and one.end <= end for start, end in taken):
            offers.add(one.name, IN_LABELS, (one.start, one.end), printed=1)
            taken.append((one.start, one.end))
    for piece in column.pieces:
        spans = (
            taken
            + spans_of(column, Field.SETTING)
            + spans_of(column, Field.SPLIT) * (piece.label.role is not Role.SUBSET)
        )
        rest = leftover(column, piece, spans)
        if name_key(WHOLE.sub("", NO_NAME.sub("", rest))) and piece.label.confirmed is not EntityType.TASK:
            beside = {
                f"beside_{field}": any(piece.start <= start < piece.end for start, _ in naming.taken(field))
                for field in (Field.BENCHMARK, Field.METRIC)
            }
            kinds = {
                one.name.field
                for one in column.found
                if piece.start <= one.start < piece.end and not any(start <= one.start < end for start, end in taken)
            }
            offers.add(
                free_name(Field.SUBSET, rest),
                IN_LABELS,
                _span_of(column, piece, rest),
                whole_label=1,
                holds_task=Field.TASK in kinds,
                holds_metric=Field.METRIC in kinds,
                holds_benchmark=Field.BENCHMARK in kinds,
                in_benchmark_label=beside["beside_benchmark"],
                in_metric_label=beside["beside_metric"],
            )
    if not any(one.name.listed for one in offers.candidates.values()):
        said = list(
            dict.fromkeys(
                one.name
                for text in (around.grid.frame.corner, around.caption)
                for one in find_subsets(text, listed)
                if len(one.name.key) > 1
            )
        )
        for name in said:
            offers.add(name, "the caption", subsets_in_caption=len(said))
    named_at = min((start for start, _ in naming.taken(Field.BENCHMARK)), default=-1)
    lines = {value.line for value in column.values}
    beside_it = [twin for twin in twins if twin.column.values[0].line in lines]
    for one in offers.candidates.values():
        text = _piece_at(column, one.span).label.text if one.span else ""
        one.features |= {
            "twins": len(twins),
            "tells_from_twins": mean([text not in twin.column.text for twin in twins]),
            "tells_from_twins_beside": mean([text not in twin.column.text for twin in beside_it]),
            "over_the_benchmark": bool(one.span and one.span[1] <= named_at),
        }
    return offers.finished()


def split_candidates(naming: Naming) -> list[Candidate]:
    offers = _Offers(naming, Field.SPLIT)
    if not offers.is_settled():
        offers.add_around()
    for one in offers.candidates.values():
        one.features["split"] = 1 + ("test", "test-dev", "test-std", "dev", "train").index(one.name.key)
        one.features["is_usual"] = any(
            use.split == one.name.key for use in naming.glossary.uses(naming.name(Field.BENCHMARK))
        )
    return offers.finished()


def setting_candidates(naming: Naming) -> list[Candidate]:
    """For the numbers whose own labels state none of that kind."""
    offers = _Offers(naming, Field.SETTING)
    stated = {name.base for name in offers.candidates if name.key != FEW_SHOT}
    offers.candidates.clear()
    text, benchmark = naming.around.text, naming.name(Field.BENCHMARK)
    following = (index + step for index in text.sentences_of(benchmark) for step in (0, 1)) if benchmark else ()
    near = Counter(
        one.name
        for index in following
        for found in text.found[index : index + 1]
        for one in found
        if one.name.field is Field.SETTING
    )
    counted = [name for name in text.commonest[Field.SETTING] if name.base == "shots" and name.key != FEW_SHOT]
    offered = dict.fromkeys([*counted[:2], *(name for name, _ in near.most_common(2))], "the paper's text") | dict(
        naming.around.offered(Field.SETTING)
    )
    for name, source in offered.items():
        if name.base not in stated:
            elsewhere = mean(
                [
                    any(own.base == name.base for own in value.settings)
                    for line in naming.around.grid.lines
                    for value in line.values[:1]
                ]
            )
            rivals = sum(other.base == name.base for other in naming.around.in_caption if other.field is Field.SETTING)
            offers.add(
                name,
                source,
                is_shots=name.base == "shots",
                is_zero=name.key == "0-shot",
                is_few=name.key == FEW_SHOT,
                after_benchmark=near[name],
                counts_in_paper=len(counted),
                is_training=name.base == "training",
                stated_elsewhere=elsewhere,
                caption_of_a_kind=rivals,
            )
    return offers.finished()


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
        if " " in one.text and name_key(one.text.split(" ", 1)[1]) == metric.key
    }
    return {use: name for use in uses if use.task and (name := exact.get(use) or qualified.get(use))}


def task_candidates(
    naming: Naming, nearness: Mapping[str, tuple[float, float]], nearest: Sequence[str]
) -> list[Candidate]:
    """`nearness` is Sentence-BERT's, of each listed task to the opening and to the caption."""
    offers, glossary, around = _Offers(naming, Field.TASK), naming.glossary, naming.around
    fitting, uses = uses_for(naming), glossary.uses(naming.name(Field.BENCHMARK))
    for piece in naming.column.pieces:
        if piece.label.confirmed is EntityType.TASK:
            offers.add(glossary.named(Field.TASK, piece.label.text), IN_LABELS, piece[1:])
    for order, use in enumerate(fitting or uses, 1):
        offers.add(glossary.named(Field.TASK, use.task), IN_CATALOGUE, usual_use=order, has_metric=1 if fitting else -1)
    if not fitting:
        offers.add_around()
        for task in nearest:
            offers.add(glossary.named(Field.TASK, task), "the paper's subject")
    beside = Counter(
        name_key(use.task)
        for name in [*around.in_columns, *around.text.commonest[Field.BENCHMARK][:8]]
        if name.field is Field.BENCHMARK
        for use in glossary.uses(name)[:1]
    )
    if not fitting:
        for key, _ in beside.most_common(2):
            if (listed := glossary.named(Field.TASK, key)).listed:
                offers.add(listed, "the paper's other benchmarks")
    said = {
        "caption": set(name_words(around.caption)),
        "title": set(name_words(around.text.paper.title)),
        "labels": set(name_words(f"{naming.column.text} {around.grid.frame.corner}")),
    }
    for one in offers.candidates.values():
        one.features["near_opening"], one.features["near_caption"] = nearness.get(one.name.text, (-1, -1))
        one.features["of_other_benchmarks"] = beside[one.name.key] / max(beside.total(), 1)
        one.features |= {
            f"words_in_{place}": mean([word in words for word in name_words(one.name.text)])
            for place, words in said.items()
        }
    candidates = offers.finished()
    if fitting:
        tasks = {name_key(use.task) for use in fitting}
        candidates = [one for one in candidates if one.name.key in tasks or one.source == REVIEWED]
    leads([one.features for one in candidates], "near_opening", "near_caption")
    return candidates
