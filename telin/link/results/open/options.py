"""For each column, the paper's names that may be its dataset, metric or task, with the features to choose by."""

import math
import re
from bisect import bisect_right
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from statistics import fmean
from typing import NamedTuple

import numpy as np

from telin.link.knowledge.base import KnowledgeBase
from telin.link.knowledge.lexicon import Lexicon, Name, entity_words
from telin.link.metrics import higher_is_better, is_share, metrics_in
from telin.link.results.columns import ScoreTable
from telin.link.results.hinted import column_terms, hinted_words, title_terms
from telin.link.results.learned.features import Features, Row, Vector, from_rows, group_max, lead, taken
from telin.link.results.learned.hints import Hints
from telin.link.results.open.pools import DatasetCues, Pool, keys_in
from telin.link.results.prose import OPENING_SENTENCES
from telin.link.results.signs import direction_code
from telin.link.results.study import Study
from telin.link.results.task_fit import task_evidence
from telin.read.entities.words import is_number, name_words, words
from telin.records import EntityType

UNNAMED_SCORE = "Score"
_MOST_FROM_AFAR, _MOST_TASKS = 6, 25
_FAR = 500
_TASK_ENDING = re.compile(r"(?:ion|ing|sis|ence|ment|al|y)$")


@dataclass(frozen=True)
class NameOptions:
    """A row for each pair of an owner and a name. The owner is a column; for tasks, a table and a dataset."""

    owners: Vector
    keys: list[str]
    features: Features


def dataset_options(study: Study, pool: Pool, cues: DatasetCues, lexicon: Lexicon) -> NameOptions:
    model_words = {"".join(name_words(model)[:count]) for model in study.models for count in (1, 2, 3)}
    of_name = {key: _dataset_signs(key, study, pool, cues, lexicon, model_words) for key in list(pool.sentences)}
    liking = {
        key: signs["count"] * (0.3 + max(signs["as_dataset"], 0) + signs["before_dataset"])
        for key, signs in of_name.items()
    }
    favourites = sorted(liking, key=lambda key: (-liking[key], key))
    owners, keys, rows = [], [], []
    number = 0
    for table in study.tables:
        around = table.labelled.around
        caption, citing = keys_in([around.caption], pool), keys_in(around.citing, pool)
        near = _Nearness(study, table, pool)
        in_section = [key for key in favourites if near.signs(key)["in_section"]]
        from_afar = [*favourites[:_MOST_FROM_AFAR], *in_section[:_MOST_FROM_AFAR]]
        said = [(keys_in(one.place.heads, pool), keys_in(one.place.notes, pool)) for one in table.columns]
        in_heads = {key for heads, notes in said for key in (*heads, *notes) if key in of_name}
        siblings = fmean([max(of_name[key]["as_dataset"], 0) for key in in_heads] or [-1])
        after_on = {
            lexicon.key(study.name, text) for text in re.findall(r"\b(?:on|in|for) (?:the )?(\S+)", around.caption)
        }
        for column, (heads, notes) in zip(table.columns, said, strict=True):
            whole = {lexicon.key(study.name, text) for text in (*column.place.heads, *column.place.notes)}
            options = [key for key in dict.fromkeys((*heads, *notes, *caption, *citing, *from_afar)) if key in of_name]
            for key in options:
                nearest = next((found for found in (heads, notes, caption, citing) if key in found), {})
                rows.append(
                    {
                        **of_name[key],
                        **near.signs(key),
                        "in_heads": key in heads,
                        "in_notes": key in notes,
                        "is_whole_head": key in whole,
                        "in_other_heads": key in in_heads and key not in heads and key not in notes,
                        "heads_as_datasets": siblings,
                        "in_caption": key in caption,
                        "place_in_caption": caption[key].start if key in caption else -1,
                        "after_on_in_caption": any(key.startswith(other) for other in after_on if other),
                        "in_citing": key in citing,
                        "part_of_longer": any(key != other and key in other for other in nearest),
                        "extends_shorter": any(key != other and other in key for other in nearest),
                    }
                )
            owners += [number] * len(options)
            keys += options
            number += 1
    return _compared(study, owners, keys, rows, ("count", "as_dataset", "before_dataset", "after_on", "in_section"))


class Setting(NamedTuple):
    """What a column's task may depend on."""

    table: int
    dataset: str
    terms: frozenset[str]
    """For the hints: those of its dataset, and of its heads that name a metric or a task."""


def metric_options(
    study: Study, pool: Pool, settings: Sequence[Setting], knowledge: KnowledgeBase, hints: Hints
) -> NameOptions:
    """`settings` has each column's."""
    usual_with = {
        dataset: knowledge.seen_with(Name(EntityType.DATASET, dataset), EntityType.METRIC)
        for dataset in {setting.dataset for setting in settings}
    }
    hinted_by = cache(hints.odds)
    favourites = sorted(pool.sentences, key=lambda key: (-pool.count(key), key))[:_MOST_FROM_AFAR]
    owners, keys, rows = [], [], []
    number = 0
    for table in study.tables:
        around, near = table.labelled.around, _Nearness(study, table, pool)
        caption = metrics_in(around.caption) or [UNNAMED_SCORE] * ("score" in words(around.caption))
        citing = [metric for text in around.citing for metric in metrics_in(text)]
        in_heads = {metric for column in table.columns for metric in metrics_in(" ".join(column.place.heads))}
        for column in table.columns:
            notes = [metric for text in column.place.notes for metric in metrics_in(text)]
            usual = usual_with[settings[number].dataset]
            hinted = hinted_by(settings[number].terms | column_terms(column))
            near_by = (*notes, *caption)
            # A metric from afar must agree with the bold numbers.
            far = (key for key in (*citing, *favourites) if {higher_is_better(key), column.bolded} != {True, False})
            options = list(dict.fromkeys((*near_by, *far)))
            rows += [
                {
                    **near.signs(key),
                    "count": pool.count(key),
                    "in_notes": key in notes,
                    "place_in_caption": caption.index(key) if key in caption else -1,
                    "in_caption": key in caption,
                    "in_citing": citing.count(key),
                    "in_other_heads": key in in_heads,
                    "usual_with_dataset": usual.get(key, 0),
                    **_hinted("metric", key, hinted),
                    "is_share": is_share(key),
                    "direction": direction_code(higher_is_better(key)),
                    "name_words": len(name_words(key)),
                    "is_accuracy": "accuracy" in name_words(key),
                    "needs_company": not {"precision", "recall"}.isdisjoint(name_words(key)),
                    "part_of_longer": any(key != other and key in other for other in options),
                }
                for key in options
            ]
            owners += [number] * len(options)
            keys += options
            number += 1
    return _compared(study, owners, keys, rows, ("count", "in_section", "usual_with_dataset", "in_citing", "hint_mean"))


def task_options(
    study: Study,
    tasks: Pool,
    datasets: Pool,
    settings: Sequence[Setting],
    knowledge: KnowledgeBase,
    hints: Hints,
    like_title: Mapping[str, float],
) -> NameOptions:
    """`settings` are the distinct ones; `like_title` has the tasks to choose from."""
    lexicon, keys = knowledge.lexicon, list(like_title)
    if not (keys and settings):
        return NameOptions(np.zeros(0, dtype=np.intp), [], {})
    spelled = [lexicon.spelling(key) for key in keys]
    evidence = task_evidence(study, lexicon.acronyms[study.name])
    of_paper = evidence.of_paper(spelled) | from_rows(
        [_task_signs(key, keys, tasks, lexicon) | {"like_title": like_title[key]} for key in keys]
    )
    of_title = hints.odds(title_terms(study))
    of_paper |= {
        f"title_{name}": one for name, one in from_rows([_hinted("task", text, of_title) for text in spelled]).items()
    }
    of_tables = {table: evidence.of_table(spelled, study.tables[table]) for table in {one.table for one in settings}}
    nearness = {table: _Nearness(study, study.tables[table], tasks) for table in of_tables}
    rows = []
    for table, dataset, terms in settings:
        hinted = hints.odds(terms)
        beside = {index + step for index in datasets.sentences.get(dataset, ()) for step in (0, 1)}
        usual = knowledge.seen_with(Name(EntityType.DATASET, dataset), EntityType.TASK)
        related = set(knowledge.paper_names[study.name].related.get(dataset, ()))
        rows += [
            {
                **nearness[table].signs(key),
                "beside_dataset": len(beside.intersection(tasks.sentences[key])),
                "usual_with_dataset": usual.get(key, 0),
                "related_to_dataset": key in related,
                **_hinted("task", text, hinted),
            }
            for key, text in zip(keys, spelled, strict=True)
        ]
    owners, names = np.divmod(np.arange(len(rows)), len(keys))
    features = from_rows(rows) | taken(of_paper, names)
    for name in of_tables[settings[0][0]]:
        features[name] = np.concatenate([of_tables[table][name] for table, _, _ in settings])
    for name in (
        "count",
        "like_title",
        "beside_dataset",
        "in_section",
        "rarest_pair",
        "evidence",
        "papers",
        "hint_mean",
        "hint_sum",
    ):
        features[f"{name}_lead"] = lead(features[name], owners)
    features["caption_has_a_task"] = group_max(features["pairs_in_caption"] * (features["name_words"] > 1), owners)
    return NameOptions(owners, keys * len(settings), features)


def likely_tasks(pool: Pool) -> list[str]:
    def weight(key: str) -> float:
        sentences = pool.sentences[key]
        return pool.count(key) + 2 * (sentences[0] == 0) + (sentences[0] < OPENING_SENTENCES) + min(len(key), 20) / 10

    return sorted(pool.sentences, key=lambda key: (-weight(key), key))[:_MOST_TASKS]


class _Nearness:
    """Where the sentences with a name stand, seen from a table."""

    def __init__(self, study: Study, table: ScoreTable, pool: Pool) -> None:
        self._pool, self._citing = pool, table.labelled.item.citing_sentences
        self._section = set(study.prose.around(table.labelled.item))
        self._signs: dict[str, Row] = {}

    def signs(self, key: str) -> Row:
        if key not in self._signs:
            found = self._pool.sentences.get(key, [])
            before = (index - found[at - 1] for index in self._citing if (at := bisect_right(found, index)))
            self._signs[key] = {
                "in_section": len(self._section.intersection(found)),
                "sentences_since": min(before, default=_FAR),
                "first_sentence": min(found[0], OPENING_SENTENCES) if found else _FAR,
            }
        return self._signs[key]


def _hinted(kind: str, name: str, odds: Mapping[str, float]) -> Row:
    found = [odds.get(word, 0) for word in _words_of(kind, name)] or [0]
    total = sum(found)
    return {"hint_mean": total / len(found), "hint_sum": total, "hint_least": min(found), "hint_last": found[-1]}


@lru_cache(maxsize=1 << 12)
def _words_of(kind: str, name: str) -> list[str]:
    return hinted_words(kind, name_words(name))


def _dataset_signs(
    key: str, study: Study, pool: Pool, cues: DatasetCues, lexicon: Lexicon, model_words: Iterable[str]
) -> dict[str, float]:
    text = min(pool.spellings.get(key) or lexicon.spellings(key) or [key], key=len)
    count = len(pool.sentences[key])
    return {
        "count": pool.count(key),
        **{f"as_{kind}": lexicon.share(key, kind) for kind in (EntityType.DATASET, EntityType.MODEL, EntityType.TASK)},
        "typed_dataset": lexicon.types.get(key) is EntityType.DATASET,
        "after_on": cues.after_on[key] / (count + 1),
        "before_dataset": cues.before_dataset[key] / (count + 1),
        "called_dataset": math.log1p(cues.before_dataset[key]),
        "cited": study.prose.cited.get(key, 0) > 0,
        "names_a_model": key in model_words,
        "introduced": key in study.introduced,
        "letters": len(text),
        "name_words": len(entity_words(text)),
        "has_number": any(map(is_number, entity_words(text))),
        "capitals": fmean(letter.isupper() for letter in text or " "),
    }


def _task_signs(key: str, others: Sequence[str], pool: Pool, lexicon: Lexicon) -> dict[str, float]:
    text = lexicon.spelling(key)
    longer = [len(pool.sentences[other]) for other in others if other != key and key in other]
    return {
        "count": pool.count(key),
        "as_task": lexicon.share(key, EntityType.TASK),
        # A rank in one paper would do as well, but counts of mentions grow with the collection.
        "papers": min(sum(lexicon.spellings(key).values()), 3),
        "name_words": len(name_words(text)),
        "letters": len(text),
        "ends_as_a_task": bool(_TASK_ENDING.search(text)),
        "ends_in_plural": text.endswith("s") and not text.endswith("sis"),
        "part_of_longer": max(longer, default=0) / len(pool.sentences[key]),
        "extends_shorter": sum(other != key and other in key for other in others),
    }


def _compared(
    study: Study, owners: list[int], keys: list[str], rows: Sequence[Row], names: Sequence[str]
) -> NameOptions:
    columns, features = np.array(owners, dtype=np.intp), from_rows(rows)
    if rows:
        features |= {f"{name}_lead": lead(features[name], columns) for name in names}
        likely = np.clip(features.get("as_dataset", np.ones(len(rows))), 0.1, 1)
        for place in ("in_heads", "in_notes", "in_caption", "in_citing"):
            if place in features:
                features[f"{place}_lead"] = lead(features[place] * likely, columns)
        features |= taken(study.column_features, columns)
    return NameOptions(columns, keys, features)
