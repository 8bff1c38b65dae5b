"""For each column of a paper, the boards that it may belong on, with the features to choose by."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from telin.link.results.closed.context import Level
from telin.link.results.closed.heads import LEFT_OVER, left_over
from telin.link.results.closed.index import TaxonomyIndex
from telin.link.results.closed.paper import PaperEvidence
from telin.link.results.closed.seeds import PaperSeeds
from telin.link.results.columns import ScoreTable
from telin.link.results.hinted import KINDS, MEASURES, SOURCES, HintedNames, PaperHints
from telin.link.results.learned.features import Features, Vector, group_max, group_sum, joined, lead, row_count, taken
from telin.link.results.signs import split_code
from telin.link.results.study import Study
from telin.link.results.task_fit import task_evidence
from telin.link.thresholds import SETTINGS
from telin.read.entities.words import name_words

_LEAST_ROUGH_FIT = 0.03
_QUOTES_TO_CONSIDER = 2
_SURE_HINT = 0.4
_FOR_A_TITLE_WORD = 0.2
_COMPARED_IN_A_COLUMN = ("rough_fit", "dataset_nearness", "dataset_rarest_count", "dataset_joined_count", "left_words")
_COMPARED_ON_A_DATASET = ("metric_nearness", "task_evidence", "task_like_title", "task_pairs_in_opening", "split_fit")
_SEEDS_COMPARED = ("quoted", "quoted_by_name", "models_on_board", "board_papers", "like_title", "like_titles")


@dataclass(frozen=True)
class Options:
    """A row for each pair of a column and a reading of a board."""

    columns: Vector
    readings: Vector
    features: Features


@dataclass(frozen=True)
class Clues:
    """What is known of a paper besides its tables and text."""

    acronyms: Mapping[str, str]
    like_title: Vector
    """The cosine of each of the taxonomy's tasks with its title."""
    hints: PaperHints
    seeds: PaperSeeds | None


def board_options(study: Study, clues: Clues, index: TaxonomyIndex, only: list[list[int]] | None = None) -> Options:
    """`only` gives each column's readings, in place of a search for them."""
    seeds = clues.seeds
    quoted = only or (quoted_readings(index, seeds) if seeds else [[] for _ in study.columns])
    also = {int(index.dataset[reading]) for readings in quoted for reading in readings}
    paper = PaperEvidence(
        study.prose, clues.acronyms, index, also | _hinted_datasets(clues.hints, index), search=not only
    )
    if not (study.columns and len(paper.readings)):
        return Options(np.zeros(0, dtype=np.intp), np.zeros(0, dtype=np.intp), {})
    finder = _Finder(study, paper, index, clues, 0 if only else SETTINGS.board_options)
    features = joined(
        [
            finder.options(table, np.flatnonzero(study.table_of_column == number), quoted)
            for number, table in enumerate(study.tables)
        ]
    )
    if not row_count(features):
        return Options(np.zeros(0, dtype=np.intp), np.zeros(0, dtype=np.intp), {})
    columns, readings = features.pop("column"), features.pop("reading")
    features |= taken(index.features, readings) | taken(study.column_features, columns)
    if seeds:
        features |= seeds.features(columns, index.board[readings], index.converted[readings])
    return Options(columns, readings, features | _comparisons(features, study, columns, readings, index))


def _hinted_datasets(hints: PaperHints, index: TaxonomyIndex) -> set[int]:
    odds: dict[str, float] = {}
    for source in (*hints.heads, *hints.captions):
        odds |= {word: value for word, value in source.items() if value >= odds.get(word, _SURE_HINT)}
    return set(np.flatnonzero(index.hinted_datasets.agreement(odds)[:, MEASURES.index("least")]).tolist())


def quoted_readings(index: TaxonomyIndex, seeds: PaperSeeds) -> list[list[int]]:
    """A column that quotes a board's scores may belong on it, whatever the paper calls its dataset."""
    return [
        [
            index.reading_of[reading]
            for reading, (quoted, named) in counts.items()
            if reading in index.reading_of and quoted >= _QUOTES_TO_CONSIDER and (named or quoted > 2)
        ]
        for counts in seeds.counts
    ]


class _Finder:
    def __init__(self, study: Study, paper: PaperEvidence, index: TaxonomyIndex, clues: Clues, most: int) -> None:
        self._study, self._paper, self._hints, self._most = study, paper, clues.hints, most
        self._evidence = evidence = task_evidence(study, clues.acronyms)
        tasks, self._task = np.unique(index.task[paper.readings], return_inverse=True)
        self._task_names = [index.tasks[task] for task in tasks]
        self._task_features = evidence.of_paper(self._task_names) | {"like_title": clues.like_title[tasks]}
        self._hinted = paper.hinted | {"task": HintedNames("task", list(map(name_words, self._task_names)))}
        self._task_words = np.array([len(name_words(task)) for task in self._task_names])
        self._task_forms = defaultdict(list)
        for number, task in enumerate(tasks):
            for form in index.task_forms[task]:
                self._task_forms[form].append(number)
        self._counts = paper.names.counts(paper.counts)
        self._boards = taken(index.features, paper.readings)

    def options(self, table: ScoreTable, columns: Vector, quoted: list[list[int]]) -> Features:
        """Matrices have a row for each column of the table, and a column for each of the paper's readings."""
        paper, names = self._paper, self._paper.names
        levels, loose, left = self._read_heads(table)
        nearness, loosely, rivals = names.nearness(levels), names.nearness(loose), names.rival_number(levels)
        tasks = self._task_features | self._evidence.of_table(self._task_names, table)
        own = taken(self._study.column_features, columns)
        split_fit = _split_fit(own["split"][:, None], self._boards["board_split"])
        allowed = (split_fit > 0) & (np.maximum(rivals[:, paper.dataset], rivals[:, paper.metric]) < Level.CAPTION)
        allowed &= ~(self._boards["board_is_share"].astype(bool) & (np.abs(own["typical"][:, None] - 50) > 50))

        hinted = self._read_hints(columns)
        near = (nearness + 2 * loosely) / 3
        for kind in ("dataset", "metric"):
            near = np.maximum(near, np.sqrt(np.maximum(hinted[kind, "heads"], hinted[kind, "caption"])[..., 0]) * 0.9)
        metric = np.where(self._boards["metric_words"], np.maximum(near[:, paper.metric], 0.3), 0.7)
        task = np.clip(np.maximum(tasks["mean"] / 3, tasks["words_in_caption"]), 0.3, 1)[self._task]
        pinned = self._boards["only_dataset"] * (self._boards["metric_words"] > 1) * (loosely[:, paper.metric] > 0.95)
        rough = np.maximum(near[:, paper.dataset], 0.8 * pinned) ** 2 * metric * task * split_fit
        rough *= 0.6 ** np.minimum(left[..., LEFT_OVER.index("left_at_least")], 3) * (1 - self._boards["converted"] / 5)
        # A head that names one metric is not on a board of another, unless other papers showed them to be the same.
        said = np.maximum(names.share(loose, Level.HEAD), hinted["metric", "heads"][..., 1] > _SURE_HINT)[
            :, paper.metric
        ]
        allowed &= ~(
            (left[..., LEFT_OVER.index("left_metrics")] >= 1) & (said == 0) & (self._boards["metric_is_known"] > 0)
        )
        rough *= allowed * self._against_nearer_names(levels, own, pinned)
        rough *= (1 + _FOR_A_TITLE_WORD * (tasks["pairs_in_title"] == 1) * self._task_words)[self._task]
        kept = rough >= np.maximum(np.sort(rough, axis=1)[:, -self._most :][:, :1], _LEAST_ROUGH_FIT)
        kept &= self._most > 0
        for row, column in enumerate(columns):
            kept[row, np.searchsorted(paper.readings, quoted[column])] = True
        rows, readings = np.nonzero(kept & allowed)

        in_heads = names.share(levels, Level.HEAD).max(axis=0)
        plain = self._boards["converted"] == 0
        features = {
            "column": columns[rows],
            "reading": paper.readings[readings],
            "rough_fit": rough[rows, readings],
            "pinned": pinned[rows, readings],
            "split_fit": split_fit[rows, readings],
            "sibling_metrics": (
                group_sum(in_heads[paper.metric] * plain, paper.dataset) / group_sum(plain, paper.dataset)
            )[readings],
            **dict(zip(LEFT_OVER, left[rows, readings].T, strict=True)),
            **taken(tasks, self._task[readings], "task_"),
        }
        for kind, name in (("dataset", paper.dataset[readings]), ("metric", paper.metric[readings])):
            of_name = names.features(levels[rows, :, name], name) | taken(self._counts, name)
            of_name |= {"nearness": nearness[rows, name], "loosely": loosely[rows, name], "rival": rivals[rows, name]}
            of_name["in_any_head"] = in_heads[name]
            features |= {f"{kind}_{feature}": values for feature, values in of_name.items()}
        names_of = {"task": self._task, "dataset": paper.dataset, "metric": paper.metric}
        for (kind, source), agreement in hinted.items():
            of_options = agreement[rows, names_of[kind][readings]].T
            features |= {f"{kind}_hint_{source}_{name}": one for name, one in zip(MEASURES, of_options, strict=True)}
        for kind in KINDS:
            features[f"{kind}_hint"] = sum(
                features[f"{kind}_hint_{source}_{name}"] for source in SOURCES for name in ("mean", "share")
            )
        features["hint"] = sum(features[f"{kind}_hint"] for kind in KINDS)
        return features

    def _against_nearer_names(self, levels: Vector, columns: Features, pinned: Vector) -> Vector:
        """A column headed "AP" is not AP50 because the caption has a 50, nor one under "Elm" the caption's Oak."""
        paper, names = self._paper, self._paper.names
        in_heads, noted = names.share(levels, Level.HEAD), names.share(levels, Level.NOTE)
        far_cut_off = (in_heads > 0) & (names.number_level(levels) < Level.NOTE)
        others = np.maximum(columns["heads_name_dataset"], columns["notes_name_dataset"])[:, None] > 0
        rival = others & (noted[:, paper.dataset] == 0) & (pinned == 0)
        return np.asarray(np.where(far_cut_off[:, paper.metric], 0.5, 1) * np.where(rival, 0.35, 1))

    def _read_hints(self, columns: Vector) -> dict[tuple[str, str], Vector]:
        """By kind of name and source of hint: columns by names by measures."""
        hints, found = self._hints, {}
        caption = hints.captions[self._study.table_of_column[columns[0]]]
        for kind, names in self._hinted.items():
            distinct = {id(hints.heads[column]): hints.heads[column] for column in columns}
            agreements = {key: names.agreement(odds) for key, odds in distinct.items()}
            found[kind, "heads"] = np.array([agreements[id(hints.heads[column])] for column in columns])
            for source, odds in (("caption", caption), ("title", hints.title)):
                found[kind, source] = np.broadcast_to(names.agreement(odds), found[kind, "heads"].shape)
        return found

    def _read_heads(self, table: ScoreTable) -> tuple[Vector, Vector, Vector]:
        paper, names = self._paper, self._paper.names
        around = paper.table_levels(table)
        levels, loose, left = [], [], {}
        for column in table.columns:
            place = column.place
            heads = [paper.abbreviations.read(text) for text in place.heads]
            noted = [word.forms for text in place.notes for word in paper.abbreviations.read(text)]
            near = names.levels(paper.near_forms(place.notes).union(*noted), Level.NOTE, around)
            # Read as one text, so that "Hits" above "10" is "Hits@10".
            said = paper.near_forms([" ".join(place.heads)]).union(*(word.forms for head in heads for word in head))
            levels.append(names.levels(said, Level.HEAD, near))
            possible = {form for head in heads for word in head for form in word.possible}
            loose.append(names.levels(possible, Level.HEAD, levels[-1]))
            if place.heads not in left:
                left[place.heads] = left_over(heads, paper, self._task_forms, self._task)
        return np.array(levels), np.array(loose), np.array([left[column.place.heads] for column in table.columns])


def splits_agree(split: str, index: TaxonomyIndex, reading: int) -> bool:
    return bool(_split_fit(np.array(split_code(split)), index.features["board_split"][reading]))


def _split_fit(said: Vector, wanted: Vector) -> Vector:
    """Zero where both state a split, and these cannot share a ranking."""
    dev, train = split_code("dev"), split_code("train")
    fit = np.where(said == wanted, 1.0, np.where((said == 0) | (wanted == 0), 0.9, 0.6))
    clash = (said > 0) & (wanted > 0) & ((said == dev) != (wanted == dev))
    return np.asarray(fit * ~(clash | ((said == train) != (wanted == train))))


def _comparisons(features: Features, study: Study, columns: Vector, readings: Vector, index: TaxonomyIndex) -> Features:
    size = len(index.board)
    tables, boards = study.table_of_column[columns], index.board[readings]
    on_dataset = columns * size + index.same_dataset[readings]
    rough = features["rough_fit"]
    compared = {f"{name}_lead": lead(features[name], columns) for name in _COMPARED_IN_A_COLUMN}
    compared |= {f"{name}_lead_on_dataset": lead(features[name], on_dataset) for name in _COMPARED_ON_A_DATASET}
    # What the heads and the caption alone say, whatever the task.
    plain = features["dataset_nearness"] ** 3 * features["metric_nearness"] * 0.4 ** features["left_words"]
    in_percent = np.where(features["typical"] > 1, 1, 100) * features["typical"]
    compared |= {
        "looks_good": features["board_is_share"] * features["printed_direction"] * (in_percent - 50),
        "plain_fit": plain,
        "plain_fit_lead": lead(plain, columns),
        "task_evidence_lead": lead(features["task_evidence"], columns),
        "task_like_title_lead": lead(features["task_like_title"], columns),
        **{f"{name}_lead": lead(features[name], columns) for name in ("hint", "task_hint", "dataset_hint")},
        **{f"{name}_lead_on_dataset": lead(features[name], on_dataset) for name in ("task_hint", "metric_hint")},
        "hint_lead_in_table": lead(features["hint"], tables * size + boards),
        "share_in_table": rough / np.maximum(group_max(rough, tables * size + boards), 1e-6),
        "lead_in_table": lead(rough, tables * size + boards),
        "lead_in_paper": lead(rough, boards),
        "task_in_paper": group_max(rough, index.task[readings]),
        "task_in_table": group_sum(rough == group_max(rough, columns), tables * size + index.task[readings])
        / features["columns"],
    }
    if "quoted" in features:
        named = features["quoted"] + 2 * features["quoted_by_name"]
        compared |= {f"{name}_lead": lead(features[name], columns) for name in _SEEDS_COMPARED}
        compared |= {
            "board_papers_share": features["board_papers"]
            / np.maximum(group_max(features["board_papers"], on_dataset), 1),
            "quoted_lead_in_table": lead(named, tables * size + boards),
            "board_quoted_in_paper": group_max(named, boards),
            "dataset_quoted_lead": lead(group_max(named, tables * size + index.dataset[readings]), columns),
            "task_quoted_lead": lead(group_max(named, index.task[readings]), columns),
        }
    return compared
