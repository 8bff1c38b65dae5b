"""The names that a column may have, field by field: from its own labels, the text around, and the catalogue."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from itertools import pairwise

from telin.link.glossary import find_subsets, numbered
from telin.link.names import Field, Name, free_name, name_key, name_words
from telin.link.propose.naming import (
    IN_CATALOGUE,
    IN_LABELS,
    REVIEWED,
    UNLIKELY,
    Candidate,
    Naming,
    fit,
    leftover,
    may_be_negative,
    span_of,
    spans_of,
    unexplained,
    uses_for,
)
from telin.link.propose.offers import Offers, piece_at, says_training
from telin.link.propose.surroundings import IN_CAPTION
from telin.link.scorer import leads, mean
from telin.link.settings import FEW_SHOT
from telin.link.vocabulary import DIRECTION, NO_NAME, UNCHANGED, WHOLE
from telin.records import EntityType, Role

_MAY_BE_PART, _MOST_USUAL_METRICS = 0.3, 3
_INITIALS = ("Precision", "Recall", "F1", "ROUGE-1", "ROUGE-2", "ROUGE-L")
_CUT_OFF = re.compile(r"(?:\w{0,3} ?=|@|top-?)? ?(\d*\.?\d+)%?", re.IGNORECASE)
_WITH_AND_WITHOUT = re.compile(r"(?:with|w/) ?(?:and|or|/) ?(?:without|w/o) (?:\S+ )?$", re.IGNORECASE)
_ANY_CUT_OFF = re.compile(r"(\w+) ?[@-] ?(?:[knKN]|t?IoU)\b")


def benchmark_candidates(naming: Naming, matches: Mapping[str, tuple[str, float]]) -> list[Candidate]:
    """`matches` are the listed spellings that are nearest by Eq. 2."""
    offers, column, text, glossary = (
        Offers(naming, Field.BENCHMARK),
        naming.column,
        naming.around.text,
        naming.glossary,
    )
    for piece, rest in unexplained(column, Role.BENCHMARK, Field.METRIC, Field.SPLIT, Field.SETTING):
        if says_training(piece) or not name_key(WHOLE.sub("", NO_NAME.sub("", rest))).strip("0123456789."):
            continue
        if DIRECTION.fullmatch(rest) or _is_a_listed_subset(naming, rest):
            continue
        name = text.named(Field.BENCHMARK, rest)
        offers.add(name, IN_LABELS, span_of(column, piece, rest), whole_label=1)
        if (start := re.split(r" ?[(\[]", rest)[0]) != rest:
            offers.add(text.named(Field.BENCHMARK, start), IN_LABELS, span_of(column, piece, start), before_bracket=1)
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
                    span_of(column, piece, rest),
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
    candidates = offers.finished()
    is_told = any(one.features.get("after_on") and not one.features["trained_on"] for one in candidates)
    # In "ImageNet-1K results using ImageNet-21K labels", the larger sibling is what the models have seen.
    scored = {
        name_words(one.name.text)[0]
        for one in candidates
        if one.features.get("in_caption") and not one.features["trained_on"]
    }

    def is_training_data(one: Candidate) -> bool:
        has_a_rival = (is_told and not one.name.listed) or name_words(one.name.text)[0] in scored
        return not one.span and bool(one.features.get("trained_on")) and has_a_rival

    return [one for one in candidates if not is_training_data(one)]


def _is_a_listed_subset(naming: Naming, text: str) -> bool:
    """ "MMLU-STEM" is no further benchmark."""
    return not naming.glossary.named(Field.BENCHMARK, text).listed and any(
        not one.start and name_key(text[one.end :]) in naming.glossary.subsets(one.name)
        for one in naming.glossary.find(text, prose=False)
        if one.name.field is Field.BENCHMARK
    )


def metric_candidates(naming: Naming) -> list[Candidate]:
    offers, column, around, glossary = Offers(naming, Field.METRIC), naming.column, naming.around, naming.glossary
    uses = glossary.uses(naming.name(Field.BENCHMARK))
    usual = list(dict.fromkeys(metric for use in uses for metric in glossary.metrics_of(use)))
    taken = naming.taken(Field.BENCHMARK) + spans_of(column, Field.SPLIT, Field.SETTING)
    subsets = glossary.subsets(naming.name(Field.BENCHMARK))
    for name, one in list(offers.candidates.items()):
        if one.span and name_key(column.text[slice(*one.span)]) in subsets:
            del offers.candidates[name]
    for piece in column.pieces:
        if not (rest := leftover(column, piece, taken)):
            continue
        if piece.label.roles[Role.METRIC] >= UNLIKELY and name_key(WHOLE.sub("", rest)):
            name = around.text.named(Field.METRIC, rest)
            offers.add(name, IN_LABELS, span_of(column, piece, rest), whole_label=1)
            if len(name_key(rest)) <= 8 and name_key(piece.label.text) not in subsets:
                initials = (
                    [glossary.named(Field.METRIC, text) for text in _INITIALS] if len(name_key(rest)) <= 2 else []
                )
                offers.add_abbreviated(
                    piece,
                    rest,
                    (*usual, *around.offered(Field.METRIC), *around.text.commonest[Field.METRIC][:12], *initials),
                )
        if cut_off := _CUT_OFF.fullmatch(rest):
            for family in _families(naming, usual, is_top_k=rest.lower().startswith("top")):
                name = numbered(family, name_key(cut_off[1]))
                exact = glossary.named(Field.METRIC, name.text)
                offers.add(exact if exact.listed else name, IN_LABELS, piece[1:], cut_off=1)
    for outer, inner in pairwise(column.pieces):
        texts = [leftover(column, piece, taken) for piece in (outer, inner)]
        name = glossary.named(Field.METRIC, " ".join(texts))
        likely = min(piece.label.roles[Role.METRIC] for piece in (outer, inner)) >= _MAY_BE_PART
        if all(texts) and (likely or name.listed):
            offers.add(name, IN_LABELS, (outer.start, inner.end), joined=1)
    offers.add_quoted(one.metric for one in naming.quoted)
    if not offers.is_settled():
        offers.add_around()
        offers.add_repeated()
        benchmark = naming.name(Field.BENCHMARK)
        for name, _ in around.text.beside(benchmark, Field.METRIC).most_common(2) if benchmark else ():
            offers.add(name, "a sentence that names the benchmark")
        for name in [*usual[:_MOST_USUAL_METRICS], *(glossary.metrics_of(use)[0] for use in uses if use.metrics)]:
            offers.add(name, IN_CATALOGUE)
    tasks = around.text.places
    if column.says_whole and any(name.base == "ap#" for name in around.in_columns):
        offers.add(glossary.named(Field.METRIC, "mAP"), "the other heads", mean_of_siblings=1)
    ranks = defaultdict(list)
    for order, use in enumerate(uses):
        for rank, name in enumerate(glossary.metrics_of(use)):
            ranks[name.key].append((rank, order))
    in_text = [len(tasks.get(glossary.named(Field.TASK, use.task), ())) for use in uses]
    for one in offers.candidates.values():
        if own := ranks.get(one.name.key):
            one.features |= {"usual_rank": 1 + min(own)[0], "usual_use": 1 + own[0][1]}
            one.features["use_in_text"] = max(in_text[order] for _, order in own)
        one.features |= fit(column, glossary, one.name) | {"usual_metrics": len(usual)}
    candidates = [one for one in offers.finished() if one.span or one.features.get("in_range") != -1]
    if usual and around.benchmarks_in_columns:
        theirs = around.said_of_others(naming.name(Field.BENCHMARK))
        candidates = [one for one in candidates if one.span or one.name in usual or one.name not in theirs]
    signed = [one for one in candidates if may_be_negative(glossary, one.name)]
    if any(value.size < 0 for value in column.values) and any(one.source == IN_CAPTION for one in signed):
        # One negative number rules out the benchmark's usual accuracy.
        return [one for one in candidates if one.span or one in signed]
    return candidates


def _families(naming: Naming, usual: Sequence[Name], *, is_top_k: bool) -> list[Name]:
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
    if is_top_k and next((name.key for name in named if name.field is Field.METRIC), "") == "accuracy":
        bases = [glossary.named(Field.METRIC, "Top-7 accuracy").base]
    return [
        Name(Field.METRIC, base, glossary.metrics[base].name, True, base)
        for base in dict.fromkeys(bases)
        if "#" in base
    ][:3]


def subset_candidates(naming: Naming, twins: Sequence[Naming]) -> list[Candidate]:
    """`twins` are the table's other columns of that benchmark and metric."""
    offers, column, around = Offers(naming, Field.SUBSET), naming.column, naming.around
    listed, taken = naming.glossary.subsets(naming.name(Field.BENCHMARK)), naming.taken(Field.BENCHMARK, Field.METRIC)
    named_at = min((start for start, _ in naming.taken(Field.BENCHMARK)), default=-1)
    for found in find_subsets(column.text, listed):
        if not any(start <= found.start and found.end <= end for start, end in taken):
            offers.add(found.name, IN_LABELS, found[1:], printed=1)
            taken.append(found[1:])
    # What stands over a listed benchmark that the table has once only sorts the benchmarks: "English", "Code".
    only_sorts = not twins and bool(naming.glossary.uses(naming.name(Field.BENCHMARK)))
    for piece in column.pieces:
        if says_training(piece) or (only_sorts and piece.end < named_at):
            continue
        spans = (
            taken
            + spans_of(column, Field.SETTING)
            + spans_of(column, Field.SPLIT) * (piece.label.role is not Role.SUBSET)
        )
        rest = leftover(column, piece, spans)
        if UNCHANGED.fullmatch(rest):
            continue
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
                span_of(column, piece, rest),
                whole_label=1,
                holds_task=Field.TASK in kinds,
                holds_metric=Field.METRIC in kinds,
                holds_benchmark=Field.BENCHMARK in kinds,
                in_benchmark_label=beside["beside_benchmark"],
                in_metric_label=beside["beside_metric"],
            )
    benchmark = naming.name(Field.BENCHMARK)
    if benchmark and not any(one.name.listed for one in offers.candidates.values()):
        said = around.subsets_said(benchmark)
        for name in said:
            offers.add(name, IN_CAPTION, subsets_in_caption=len(said))
    if not offers.candidates:
        return []
    lines = {value.line for value in column.values}
    beside_it = [twin for twin in twins if twin.column.values[0].line in lines]
    for one in offers.candidates.values():
        text = piece_at(column, one.span).label.text if one.span else ""
        one.features |= {
            "twins": len(twins),
            "tells_from_twins": mean([text not in twin.column.text for twin in twins]),
            "tells_from_twins_beside": mean([text not in twin.column.text for twin in beside_it]),
            "over_the_benchmark": bool(one.span and one.span[1] <= named_at),
        }
    return offers.finished()


def split_candidates(naming: Naming) -> list[Candidate]:
    offers = Offers(naming, Field.SPLIT)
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
    offers = Offers(naming, Field.SETTING)
    stated = {name.base for name in offers.candidates if name.key != FEW_SHOT}
    offers.candidates.clear()
    text, benchmark = naming.around.text, naming.name(Field.BENCHMARK)
    near = text.beside(benchmark, Field.SETTING, following=1) if benchmark else Counter[Name]()
    counted = [name for name in text.commonest[Field.SETTING] if name.base == "shots" and name.key != FEW_SHOT]
    offered = dict.fromkeys([*counted[:2], *(name for name, _ in near.most_common(2))], "the paper's text") | dict(
        naming.around.offered(Field.SETTING)
    )
    caption = naming.around.caption
    settings = (one for one in naming.around.found if one.name.field is Field.SETTING)
    of_some = {one.name for one in settings if _WITH_AND_WITHOUT.search(caption, 0, one.start)}
    for name, source in offered.items():
        if name.base not in stated and name not in of_some:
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
                stated_elsewhere=naming.around.grid.stating[name.base],
                caption_of_a_kind=rivals,
            )
    return offers.finished()


def task_candidates(
    naming: Naming, nearness: Mapping[str, tuple[float, float]], nearest: Sequence[str]
) -> list[Candidate]:
    """`nearness` is Sentence-BERT's, of each listed task to the opening and to the caption."""
    offers, glossary, around = Offers(naming, Field.TASK), naming.glossary, naming.around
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
    beside = around.tasks_of_benchmarks
    if not fitting:
        for key, _ in beside.most_common(2):
            if (listed := glossary.named(Field.TASK, key)).listed:
                offers.add(listed, "the paper's other benchmarks")
    said = {
        "words_in_caption": name_words(around.caption),
        "words_in_title": name_words(around.text.paper.title),
        "words_in_labels": name_words(f"{naming.column.text} {around.grid.frame.corner}"),
    }
    for one in offers.candidates.values():
        one.features["near_opening"], one.features["near_caption"] = nearness.get(one.name.text, (-1, -1))
        one.features["of_other_benchmarks"] = beside[one.name.key] / max(beside.total(), 1)
        for feature, words in said.items():
            one.features[feature] = mean([word in words for word in name_words(one.name.text)])
    candidates = offers.finished()
    if fitting:
        tasks = {name_key(use.task) for use in fitting}
        candidates = [one for one in candidates if one.name.key in tasks or one.source == REVIEWED]
    leads([one.features for one in candidates], "near_opening", "near_caption")
    return candidates
