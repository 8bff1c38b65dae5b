"""The choice of each column's names: one field after the other, and a table's columns together."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cache
from itertools import combinations, permutations

from telin.link.acronyms import abbreviates
from telin.link.names import FIELDS, Field, Name, free_name, name_key, name_words
from telin.link.propose.candidates import (
    benchmark_candidates,
    metric_candidates,
    setting_candidates,
    split_candidates,
    subset_candidates,
    task_candidates,
)
from telin.link.propose.columns import SEPARATOR
from telin.link.propose.meaning import Meanings
from telin.link.propose.naming import (
    IN_CATALOGUE,
    IN_LABELS,
    REVIEWED,
    Candidate,
    Naming,
    leftover,
    may_hold_scores,
    span_of,
    spans_of,
    unexplained,
    uses_for,
)
from telin.link.propose.offers import piece_at
from telin.link.scorer import Question, Scorer, mean
from telin.link.settings import FEW_SHOT, spelled_setting
from telin.link.vocabulary import CHANGES, THE_OTHERS, WHOLE
from telin.records import Role

_LEAST = {
    Field.BENCHMARK: 0.08,
    Field.METRIC: 0.08,
    Field.TASK: 0.1,
    Field.SUBSET: 0.4,
    Field.SPLIT: 0.4,
    Field.SETTING: 0.25,
}
"""The probability from which a name is given. The confidence says how far it holds."""
_OWN_WEIGHT = 0.5
_FEWEST_NEIGHBOURS = 2
_MAY_NAME_A_BENCHMARK, _MAY_BE_MISSPELLED = 0.1, 0.3
_AS_LIKELY, _AS_LIKELY_AS_A_LETTER, _LIKELY = 0.75, 0.3, 0.45

Marked = Mapping[tuple[int, Field], str]
"""The names that a reviewer marked in captions, by table and field."""


def name_columns(namings: Sequence[Naming], meanings: Meanings, scorer: Scorer, marked: Marked) -> None:
    """Those of one paper."""

    def score(offers: Mapping[Field, Callable[[Naming], list[Candidate]]]) -> None:
        for naming in namings:
            for field, offer in offers.items():
                naming.ranked[field] = offer(naming)
        rivals = [one for naming in namings for field in offers for one in naming.ranked[field]]
        for one, probability in zip(rivals, scorer.answer(Question.NAME, rivals), strict=True):
            one.probability = probability
        for field in offers:
            if field is Field.BENCHMARK:
                _share_among_siblings(namings)
            for naming in namings:
                _choose(naming, field, marked)

    unlisted = (
        rest
        for naming in namings
        for piece, rest in unexplained(naming.column, Role.BENCHMARK, Field.METRIC, Field.SPLIT, Field.SETTING)
        if piece.label.roles[Role.BENCHMARK] >= _MAY_BE_MISSPELLED
        and not naming.glossary.named(Field.BENCHMARK, rest).listed
    )
    in_paper = [
        name.text for naming in namings[:1] for name in naming.around.text.commonest[Field.BENCHMARK] if not name.listed
    ]
    matches = meanings.matches(list(unlisted), in_paper)
    score({Field.BENCHMARK: lambda naming: benchmark_candidates(naming, matches)})
    tables = defaultdict(list)
    for naming in namings:
        tables[naming.around].append(naming)
    for naming in namings:
        _stand_with_neighbours(naming, tables[naming.around])
    score({Field.METRIC: metric_candidates, Field.SETTING: setting_candidates})
    twins = defaultdict(list)
    for naming in namings:
        twins[_kin(naming)].append(naming)
    score(
        {
            Field.SUBSET: lambda naming: subset_candidates(
                naming, [one for one in twins[_kin(naming)] if one is not naming]
            ),
            Field.TASK: lambda one: task_candidates(one, *meanings.tasks_near(one.around)),
        }
    )
    score({Field.SPLIT: split_candidates})
    for naming in namings:
        _follow_the_catalogue(naming)
    for siblings in tables.values():
        _tell_apart(siblings)


def _kin(naming: Naming) -> tuple[int, Name | None, Name | None]:
    return naming.column.table, naming.name(Field.BENCHMARK), naming.name(Field.METRIC)


def _share_among_siblings(namings: Sequence[Naming]) -> None:
    """Columns under the same heads share what the caption says."""
    groups = defaultdict(list)
    for naming in namings:
        heads = (
            piece.label for piece in naming.column.pieces if piece.label.roles[Role.BENCHMARK] >= _MAY_NAME_A_BENCHMARK
        )
        groups[naming.around, *heads].append(naming.ranked[Field.BENCHMARK])
    for group in groups.values():
        votes = defaultdict(list)
        for one in (one for rivals in group for one in rivals):
            votes[one.name].append(one.probability)
        for one in (one for rivals in group for one in rivals):
            one.probability = _OWN_WEIGHT * one.probability + (1 - _OWN_WEIGHT) * mean(votes[one.name])


def _stand_with_neighbours(naming: Naming, siblings: Sequence[Naming]) -> None:
    """In a row of heads that name benchmarks, one more name is one more benchmark, and no subset of a neighbour."""
    chosen, column = naming.chosen[Field.BENCHMARK], naming.column
    if not column.pieces or any(one.span or one.source == REVIEWED for one in chosen):
        return
    piece = column.pieces[-1]
    label = piece.label
    header = next(header for header in naming.around.grid.frame.headers if label in header)
    beside = {
        one.name: one
        for other in siblings
        for one in other.chosen[Field.BENCHMARK]
        if one.span and piece_at(other.column, one.span).label in header
    }
    name = leftover(column, piece, spans_of(column, Field.METRIC, Field.SPLIT, Field.SETTING))
    if (
        len(beside) < _FEWEST_NEIGHBOURS
        or any(one.name not in beside for one in chosen)
        or label.confirmed
        or not may_hold_scores(naming)
        or label.role in (Role.COST, Role.METRIC, Role.SETTING, Role.MODEL)
        or not name[:1].isalpha()
        or WHOLE.search(label.text)
        or CHANGES.search(label.text)
        or any(name_key(name) in naming.glossary.subsets(other) for other in beside)
    ):
        return
    rivals, own = naming.ranked[Field.BENCHMARK], naming.around.text.named(Field.BENCHMARK, name)
    # "Pop." is PopQA, if the paper has that.
    printed = [one for one in rivals if one.span and piece_at(column, one.span) == piece]
    candidate = next((one for one in printed if one.name.listed), None) or next(iter(printed), None)
    candidate = candidate or Candidate(column, own, IN_LABELS, span_of(column, piece, name))
    candidate.probability = min(one.probability for one in beside.values())
    naming.ranked[Field.BENCHMARK] = [candidate, *(one for one in rivals if one is not candidate)]
    naming.chosen[Field.BENCHMARK] = [candidate]


def _choose(naming: Naming, field: Field, marked: Marked) -> None:
    rivals = naming.ranked[field]
    text = marked.get((naming.column.table, field))
    if text and not any(one.span and one.probability >= 0.5 for one in rivals):
        _take_the_marked_name(naming, naming.glossary.named(field, text))
    if field is Field.SETTING:
        _take_the_others_setting(naming)
        _take_the_prompts_shots(naming)
    for one in rivals:
        one.probability = 1.0 if one.source == REVIEWED else one.probability
    rivals.sort(key=lambda one: (-one.probability, not one.name.listed))
    if rivals and field in (Field.BENCHMARK, Field.METRIC) and rivals[0].source != REVIEWED:
        rivals.insert(0, rivals.pop(rivals.index(_preferred(rivals))))
    likely = [one for one in rivals if one.probability >= _LEAST[field]]
    if field is Field.SUBSET:
        naming.chosen[field] = sorted(likely, key=lambda one: one.span or (-1, -1))
    elif field is Field.SETTING:
        naming.chosen[field] = list(
            {
                one.name.base: one
                for one in sorted(likely, key=lambda one: (one.name.key != FEW_SHOT, one.probability))
            }.values()
        )
    elif field is Field.TASK and not likely:
        stated = rivals if uses_for(naming) else [one for one in rivals if one.features.get("in_title")]
        naming.chosen[field] = stated[:1]
    else:
        naming.chosen[field] = likely[:1]


def _take_the_marked_name(naming: Naming, name: Name) -> None:
    """With the paper's evidence for it, on which the numbers' confidence rests."""
    rivals = naming.ranked[name.field]
    if offered := next((one for one in rivals if one.name == name), None):
        offered.source = REVIEWED
    else:
        evidence = naming.around.evidence(name) | {"in_caption": 1}
        rivals.append(Candidate(naming.column, name, REVIEWED, None, evidence))


def _take_the_others_setting(naming: Naming) -> None:
    """ "MMLU is 5-shot, and the other tasks are zero-shot." """
    around = naming.around
    if naming.name(Field.BENCHMARK) not in around.in_caption:
        settings = (one for one in around.found if one.name.field is Field.SETTING)
        said = {one.name for one in settings if THE_OTHERS.search(around.caption, 0, one.start)}
        for one in naming.ranked[Field.SETTING]:
            one.probability = 1.0 if one.name in said else one.probability


def _take_the_prompts_shots(naming: Naming) -> None:
    """Where the text has "8-shot chain-of-thought" and no other count before that, the two go together."""
    rivals = naming.ranked[Field.SETTING]
    for way in (one for one in rivals if one.name.base != "shots"):
        counts = {
            before.name
            for index in naming.around.text.sentences_of(way.name)
            for before, found in permutations(naming.around.text.found[index], 2)
            if found.name == way.name and before.name.base == "shots" and 0 <= found.start - before.end <= 1
        }
        for one in (one for one in rivals if {one.name} == counts):
            one.probability = max(one.probability, way.probability)


def _preferred(rivals: Sequence[Candidate]) -> Candidate:
    """What a head prints comes before the text and the catalogue. Of its names, other papers share the listed one."""
    first = rivals[0]
    if first.span:
        least = first.probability * (_AS_LIKELY if len(first.name.key) > 1 else _AS_LIKELY_AS_A_LETTER)
        start, end = first.span
        shared = {
            one: one.span[1] - one.span[0]
            for one in rivals
            if one.span and one.span[0] <= start and end <= one.span[1]
            if one.probability >= least or "joined" in one.features
            if one.name.listed or "matched" in one.features
        }
        longest = max(shared, key=shared.__getitem__, default=first)
        if "joined" in longest.features:
            # "Macro" under "F1" is Macro-F1, as surely as it is F1.
            longest.probability = first.probability
        return longest
    for one in rivals:
        # Under a head "@80", the paper's pass@1 is pass@80.
        if (
            one.span
            and "cut_off" in one.features
            and one.name.base == first.name.base
            and "@" in one.column.text[slice(*one.span)]
        ):
            one.probability = max(one.probability, first.probability)
            return one
    printed = [one for one in rivals if one.name.listed and "printed" in one.features and one.probability >= _LIKELY]
    if first.source == IN_CATALOGUE:
        printed += (one for one in rivals if one.features.get("label_role", 0) >= _AS_LIKELY and len(one.name.key) > 2)
    return next(iter(printed), first)


def _spelling(printed: str, name: Name) -> str:
    """ "Sensitivity" stays, and "Acc." is spelled out."""
    if name.key == "accuracy" and name_key(printed).startswith("top1"):
        return "Top-1 accuracy"
    if "#" in name.base or not any(map(str.isalpha, printed)):
        return name.text
    starts = [{word[:3] for word in name_words(text) if len(word) > 2} for text in (printed, name.text)]
    is_alike = any(abbreviates(*pair) for pair in permutations((name_key(printed), name.key))) or set.intersection(
        *starts
    )
    return name.text if is_alike or SEPARATOR in printed else printed


def _follow_the_catalogue(naming: Naming) -> None:
    """ARC's Easy is ARC-Easy, and a metric is spelled as its benchmark has it for that task."""
    chosen, task = naming.chosen, naming.name(Field.TASK)
    for one in chosen[Field.METRIC]:
        if one.span and ("printed" in one.features or "cut_off" in one.features):
            one.name = replace(one.name, text=_spelling(naming.column.text[slice(*one.span)], one.name))
    for use, metric in uses_for(naming).items():
        if task and name_key(use.task) == task.key:
            chosen[Field.METRIC] = [replace(chosen[Field.METRIC][0], name=metric)]
    # The "mask" of mask AP is no subset as well.
    said = {word for one in chosen[Field.METRIC] for word in name_words(one.name.text) if word.isalpha()}
    chosen[Field.SUBSET] = [one for one in chosen[Field.SUBSET] if not {*name_words(one.name.text)} <= said]
    if (benchmark := naming.name(Field.BENCHMARK)) and chosen[Field.SUBSET]:
        joined = naming.glossary.named(Field.BENCHMARK, f"{benchmark.text} {chosen[Field.SUBSET][0].name.text}")
        if joined.listed and joined != benchmark:
            chosen[Field.BENCHMARK] = [replace(chosen[Field.BENCHMARK][0], name=joined)]
            del chosen[Field.SUBSET][0]


def _clashes(siblings: Sequence[Naming], *, by_name: bool) -> list[tuple[Naming, Naming]]:
    """Pairs that would give one model, in one setting, two scores on one board."""
    boards = defaultdict(list)
    for naming in siblings:
        if naming.chosen[Field.BENCHMARK] and may_hold_scores(naming):
            boards[naming.board].append(naming)

    @cache
    def runs(naming: Naming) -> set[object]:
        values = naming.column.values
        return {((by_name and value.line.model) or value.line, spelled_setting(value.settings)) for value in values}

    return [
        (one, other) for alike in boards.values() for one, other in combinations(alike, 2) if runs(one) & runs(other)
    ]


def _tell_apart(siblings: Sequence[Naming]) -> None:
    """Sibling columns differ: what their labels do not share is a subset."""
    for one, other in _clashes(siblings, by_name=True):
        if one.board == other.board:
            # Where the lines differ, what is left may as well tell their models apart.
            in_line = not {value.line for value in one.column.values}.isdisjoint(
                value.line for value in other.column.values
            )
            unused = {naming: _unused(naming, surely=in_line) for naming in (one, other)}
            for naming, sibling in ((one, other), (other, one)):
                naming.chosen[Field.SUBSET] += [
                    rest for key, rest in unused[naming].items() if key not in unused[sibling]
                ]
    for pair in _clashes(siblings, by_name=False):
        for naming in pair:
            naming.collides = True
    for naming in siblings:
        # Two heads that were read as one.
        naming.collides |= any(
            one.features.get("holds_benchmark") and one.features.get("in_benchmark_label")
            for one in naming.chosen[Field.SUBSET]
        )


def _unused(naming: Naming, *, surely: bool) -> dict[str, Candidate]:
    """What is left of its labels, the likelier subsets first. A metric that a sibling also has explains nothing."""
    column, used = naming.column, {one.name for one in naming.chosen[Field.SUBSET]}
    unused = {one.name.key: one for one in naming.ranked[Field.SUBSET] if one.span and one.name not in used}
    if not surely:
        return {
            key: one
            for key, one in unused.items()
            if one.probability > one.features["label_model"] + one.features["label_nothing"] / 2
        }
    for piece in column.pieces if not unused else ():
        taken = naming.taken(*FIELDS) + spans_of(column, Field.SETTING)
        if (rest := leftover(column, piece, taken)) and not piece.label.features["whole"]:
            unused[name_key(rest)] = Candidate(column, free_name(Field.SUBSET, rest), IN_LABELS, piece[1:])
    return unused
