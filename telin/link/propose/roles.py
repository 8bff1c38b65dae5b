"""What each head and label is. TableLM tags it; SpERT's mentions and TELIN's header votes are evidence beside it."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import pairwise

from telin.link.acronyms import abbreviates
from telin.link.names import OURS, Field, name_key, name_words
from telin.link.propose.frames import ROLES, Frame, Label, Place
from telin.link.propose.text import PaperText
from telin.link.scorer import Features, Question, Scorer, mean
from telin.link.vocabulary import CHANGES, COSTS, PARTS_OF_THE_DATA, QUOTED, TITLES, VARIANT, WHOLE
from telin.read.entities.citations import CITATION
from telin.read.tables.numbers import parse_numbers
from telin.records import EntityType, Role

_PLACES = tuple(Place)
_COVERED = {field: f"covered_{field}" for field in Field}
_SPERT = {f"spert_{kind}": kind for kind in EntityType}
_TABLELM = tuple(f"tablelm_{role}" for role in ROLES)
_CONFIRMED = {
    EntityType.MODEL: Role.MODEL,
    EntityType.DATASET: Role.BENCHMARK,
    EntityType.METRIC: Role.METRIC,
    EntityType.TASK: Role.SUBSET,
}
_VOTED = (
    *(
        "covered_benchmark",
        "covered_metric",
        "covered_setting",
        "covered_split",
        "cited",
        "ours",
        "introduced",
        "number",
    ),
    *("size", "cost", "listed_subset", "spert_model", "spert_dataset", "spert_metric", "cited_in_text", "coined"),
    *_TABLELM,
    *("subset_of_caption", "spert_first_model", "billions", "lower_case", "whole"),
)
_COMPARED = (
    "votes_tablelm_model",
    "votes_cited",
    "votes_ours",
    "votes_covered_benchmark",
    "votes_covered_metric",
    "title_models",
    "votes_spert_first_model",
    "votes_introduced",
    "votes_coined",
    "header_cells",
)


def tag_roles(frames: Sequence[Frame], text: PaperText, scorer: Scorer) -> None:
    elsewhere = Counter(key for frame in frames for key in {name_key(label.text) for label in frame.labels})
    for frame in frames:
        _describe(frame, text, elsewhere)
    labels = [label for frame in frames for label in frame.labels]
    for label, shares in zip(labels, scorer.answer(Question.ROLE, labels), strict=True):
        label.roles = dict(zip(ROLES, shares, strict=True))
    for frame in frames:
        _follow_the_stubs_head(frame)
        _follow_the_catalogue(frame)
        _follow_the_metric_above(frame, text)


def _follow_the_metric_above(frame: Frame, text: PaperText) -> None:
    """ "Macro" under "F1" is the rest of a metric's name."""
    for outer, inner in (pair for labels in frame.described.values() for pair in pairwise(labels)):
        if inner.place is Place.HEAD and outer.role is Role.METRIC and inner.role is Role.MODEL:
            is_listed = text.glossary.named(Field.METRIC, f"{outer.text} {inner.text}").listed
            inner.roles = outer.roles if is_listed and not inner.confirmed else inner.roles


def _follow_the_stubs_head(frame: Frame) -> None:
    """Under "Task" stand tasks and no models, where the other heads are metrics, which it cannot be naming."""
    if any(label.place is Place.HEAD and label.role not in (Role.METRIC, Role.COST) for label in frame.labels):
        return
    for header in frame.headers:
        is_titled = header[0].place is Place.ROW and PARTS_OF_THE_DATA.fullmatch(header[0].title)
        if is_titled and not any(one.confirmed or one.features["cited"] or one.features["ours"] for one in header):
            for label in header:
                moved = label.roles[Role.SUBSET] + label.roles[Role.MODEL]
                label.roles = {**label.roles, Role.SUBSET: moved, Role.MODEL: 0.0}


def _follow_the_catalogue(frame: Frame) -> None:
    """ "STEM" under "Dataset" is MMLU's subset, and no part of a model's name: or else its score would lead MMLU."""
    for label in frame.labels:
        is_titled = TITLES["benchmarks"].fullmatch(label.title) or PARTS_OF_THE_DATA.fullmatch(label.title)
        if is_titled and label.features["subset_of_caption"] and not label.confirmed:
            moved = sum(label.roles[role] for role in (Role.SUBSET, Role.MODEL, Role.NOTHING))
            label.roles = {**label.roles, Role.SUBSET: moved, Role.MODEL: 0.0, Role.NOTHING: 0.0}


def _describe(frame: Frame, text: PaperText, elsewhere: Mapping[str, int]) -> None:
    tagged = {(one.row, one.col): one.distribution for one in frame.item.roles}
    caption = name_key(frame.item.table.caption)
    in_caption = [one.name for one in text.find(frame.item.table.caption)]
    benchmarks = [name for name in in_caption if name.field is Field.BENCHMARK]
    subsets = {
        key for name in (*benchmarks, *text.commonest[Field.BENCHMARK][:3]) for key in text.glossary.subsets(name)
    }
    of_caption = {
        "caption_benchmarks": len(set(benchmarks)),
        "caption_metrics": len({name for name in in_caption if name.field is Field.METRIC}),
        "own_benchmarks": len(text.own_benchmarks),
    }
    for label in frame.labels:
        key = name_key(label.text)
        shares = tagged.get((label.cell.row, label.cell.col), [-1.0] * len(ROLES))
        label.features = _printed(label) | _said(label, key, text)
        label.features |= zip(_TABLELM, shares, strict=True)
        label.features |= {
            "in_caption": len(key) > 1 and key in caption,
            "subset_of_caption": key in subsets
            or (len(key) > 3 and any(abbreviates(key, subset) for subset in subsets if subset[:1] == key[0])),
            **of_caption,
            "in_other_tables": elsewhere[key] - 1,
            "values_share": len(label.values) / len(frame.described),
        }
    votes = [_votes(header, frame) for header in frame.headers]
    for header, own in zip(frame.headers, votes, strict=True):
        place, repeats = header[0].place, Counter(label.text for label in header)
        others = [(other, theirs) for other, theirs in zip(frame.headers, votes, strict=True) if other is not header]
        alike = [(other, theirs) for other, theirs in others if other[0].place is place]
        across = [theirs for other, theirs in others if (other[0].place is Place.HEAD) != (place is Place.HEAD)]
        compared = {f"alike_{name}": max((theirs[name] for _, theirs in alike), default=-1) for name in _COMPARED}
        compared |= {f"across_{name}": max((theirs[name] for theirs in across), default=-1) for name in _COMPARED}
        at = (header[0].cell.row, 0) if place is Place.HEAD else (0, header[0].cell.col)
        after = sum(
            (other[0].cell.row > at[0]) if place is Place.HEAD else (other[0].cell.col > at[1]) for other, _ in alike
        )
        compared |= {"headers_after": after, "headers_before": len(alike) - after}
        named = max(
            (pair for pair in others if (pair[0][0].place is Place.HEAD) == (place is Place.HEAD)),
            key=lambda pair: pair[1]["names_models"],
            default=None,
        )
        compared |= _tells_apart(header, named[0] if named else [], frame)
        compared |= own
        for label in header:
            label.features |= compared
            label.features["repeats"] = repeats[label.text]


def _printed(label: Label) -> Features:
    cell, covered = label.cell, dict.fromkeys(_COVERED.values(), 0.0)
    for one in label.found:
        covered[_COVERED[one.name.field]] += one.end - one.start
    return {
        **{name: letters / len(label.text) for name, letters in covered.items()},
        "place": _PLACES.index(label.place),
        "row": cell.row,
        "col": cell.col,
        "row_span": cell.row_span,
        "col_span": cell.col_span,
        "bold": cell.bold,
        "indented": cell.indent > 0,
        **_worded(label.text, cell.text),
    }


@lru_cache(maxsize=1 << 10)
def _worded(text: str, printed: str) -> Features:
    return {
        "length": len(text),
        "words": len(text.split()),
        "number": bool(parse_numbers(printed)),
        "size": bool(re.search(r"\d ?[BM]\b", text)),
        "billions": bool(re.search(r"\d ?B\b", text)),
        "year": bool(re.search(r"(?<!\d)20[0-3]\d|['’]\d\d", text)),
        "cited": bool(CITATION.search(printed)),
        "ours": bool(OURS.search(text)),
        "quoted": bool(QUOTED.search(text)),
        "variant": bool(VARIANT.match(text)),
        "coined": bool(re.search(r"[a-z][A-Z]|[A-Z]{2}", text)),
        "lower_case": text.islower(),
        "plural": text.endswith("s"),
        "arrow": bool(re.search("[↑↓⇑⇓]", printed)),
        "percent": "%" in text,
        "cost": bool(COSTS.search(text)) or "#" in text,
        "change": bool(CHANGES.search(text)),
        "trains": bool(TITLES["training"].search(text)),
        "whole": bool(WHOLE.search(text)),
        "kind_of_models": bool(TITLES["models"].search(text)),
    }


def _said(label: Label, key: str, text: PaperText) -> Features:
    first = name_key(label.text.split()[0])
    return {
        **{name: text.vote(key, kind) for name, kind in _SPERT.items()},
        "spert_first_model": text.vote(first, EntityType.MODEL),
        "listed_subset": key in text.glossary.any_subset,
        "in_text": len(text.sentences_with(key)),
        "cited_in_text": bool(text.cited[key] or text.cited[first]),
        "introduced": any(key.startswith(name) for name in text.introduced),
        "called_a_dataset": text.named(Field.BENCHMARK, label.text) in text.places,
    }


def _votes(header: Sequence[Label], frame: Frame) -> Features:
    """TELIN's vote: what most cells of a header are, the others are too."""
    distinct = list({label.text: label for label in header}.values())
    votes = {f"votes_{name}": mean([label.features[name] for label in distinct]) for name in _VOTED}
    title = header[-1].title
    votes |= {f"title_{name}": bool(pattern.search(title)) for name, pattern in TITLES.items()}
    sizes = [
        [math.log1p(abs(float(parse_numbers(value.text)[0].value))) for value in label.values[:12]] for label in header
    ]
    means = [mean(size) for size in sizes]
    return votes | {
        "names_models": votes["votes_tablelm_model"]
        + votes["votes_cited"]
        + votes["votes_spert_model"]
        + votes["title_models"]
        - votes["votes_number"],
        "titled": bool(title),
        "header_cells": len(header),
        "header_distinct": len(distinct) / len(header),
        "header_covers": sum(len(label.values) for label in header) / len(frame.described),
        # Scores differ more between measurements than between systems.
        "spread_within": mean([max(size) - min(size) for size in sizes]),
        "spread_between": max(means) - min(means),
    }


def _tells_apart(header: Sequence[Label], named: Sequence[Label], frame: Frame) -> Features:
    """Whether the lines need this header: without it, and beside the one that most looks like the models'."""
    own, others = set(header), set(named)
    is_head = header[0].place is Place.HEAD
    lines, texts = frame.over_columns if is_head else frame.beside_rows, defaultdict[str, set[object]](set)
    for side in lines:
        texts["all"].add(tuple(label.text for label in side))
        texts["without"].add(tuple(label.text for label in side if label not in own))
        texts["named"].add(tuple(name_words(label.text) for label in side if label in others))
        texts["named_with"].add(tuple(name_words(label.text) for label in side if label in others or label in own))
    share = {name: len(distinct) / len(lines) for name, distinct in texts.items()}
    return {
        "needed": share["all"] - share["without"],
        "others_suffice": share["named"],
        "needed_beside_names": share["named_with"] - share["named"],
        "suffices_beside_names": share["named_with"],
    }


def confirm(label: Label, kind: EntityType) -> None:
    if kind in _CONFIRMED:
        shares = {role: float(role is _CONFIRMED[kind]) for role in ROLES}
    else:
        shares = {
            role: 0.0 if role in (Role.MODEL, Role.BENCHMARK, Role.METRIC) else label.roles[role] + 0.01
            for role in ROLES
        }
    label.confirmed, label.roles = kind, {role: share / sum(shares.values()) for role, share in shares.items()}
