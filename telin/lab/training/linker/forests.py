"""Boosted trees: fitted by LightGBM, and written as ONNX so that a run needs neither it nor pickled code."""

import json
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from telin.errors import TelinError
from telin.link.propose.frames import ROLES
from telin.link.scorer import FEATURE_NAMES_KEY, Array, Features, Question, as_matrix

_CLASSES = {Question.ROLE: len(ROLES), Question.RIGHT: 3}
_ROUNDS_AND_LEAVES = {
    Question.ROLE: (100, 24),
    Question.NAME: (350, 63),
    Question.OWN: (200, 24),
    Question.COMPARISON: (150, 8),
    Question.RIGHT: (110, 20),
    Question.BOARD: (300, 31),
    Question.ENTRY: (300, 31),
}
_RISING = frozenset(
    (
        *("ours", "base_ours", "group_ours", "introduced", "family_ours", "family_introduced", "title_words"),
        *("label_role", "quoted_share", "in_caption", "in_corner", "in_citing", "near_citing", "after_on", "in_range"),
        *("caption_nearest", "repeated", "matched", "near_opening", "near_caption", "has_metric", "has_subset"),
        *("benchmark", "metric", "rough", "rough_lead", "dataset_near", "rest_in_labels", "subsets_agree"),
        *("split_agrees", "board_probability", "board_probability_lead", "task_in_title", "part_named"),
    )
)
_FALLING = frozenset(("cited", "trained_on", "numbers_missing", "rank_in_column", "known_scores"))


class Examples(NamedTuple):
    """One paper's, for one question."""

    paper: str
    names: Sequence[str]
    rows: Array
    answers: Array
    weights: Array


def examples_of(paper: str, answered: Sequence[tuple[Features, int, float]]) -> Examples:
    rows, answers, weights = zip(*answered, strict=True)
    names = sorted(set[str]().union(*rows))
    return Examples(paper, names, as_matrix(rows, names), np.array(answers), np.array(weights))


def fit_forest(question: Question, papers: Sequence[Examples], seed: int) -> Any:
    try:
        import lightgbm
    except OSError as error:
        raise TelinError(f"LightGBM cannot load a library of the system, such as OpenMP: {error}") from error
    answers = np.concatenate([paper.answers for paper in papers] or [np.zeros(0)])
    if len(set(answers.tolist())) < 2:
        raise TelinError(f"The labels give no examples of two answers to the question '{question}'")
    names = sorted({name for paper in papers for name in paper.names})
    rows, start, place = (
        np.zeros((len(answers), len(names)), np.float32),
        0,
        {name: at for at, name in enumerate(names)},
    )
    for paper in papers:
        rows[start : (start := start + len(paper.rows)), [place[name] for name in paper.names]] = paper.rows
    weights = np.concatenate([paper.weights for paper in papers])
    rounds, leaves = _ROUNDS_AND_LEAVES[question]
    settings: dict[str, Any] = {
        "learning_rate": 0.1 if question in _CLASSES else 0.06,
        "num_leaves": leaves,
        "min_data_in_leaf": int(np.clip(len(answers) / 300, 2, 200 if question is Question.RIGHT else 60)),
        "lambda_l2": 20 * min(1, len(answers) / 5000),
        "feature_fraction": 0.3,
        "max_bin": 63,
        "deterministic": True,
        "force_col_wise": True,
        "seed": seed,
        "verbose": -1,
    }
    if question in _CLASSES:
        settings |= {"objective": "multiclass", "num_class": _CLASSES[question]}
    else:
        settings |= {
            "objective": "binary",
            "monotone_constraints": [(name in _RISING) - (name in _FALLING) for name in names],
        }
    return lightgbm.train(
        settings, lightgbm.Dataset(rows, answers, weight=weights / weights.mean(), feature_name=names), rounds
    )


def as_onnx(booster: Any) -> bytes:
    from onnx import helper
    from onnxmltools import convert_lightgbm
    from onnxmltools.convert.common.data_types import FloatTensorType

    names = booster.feature_name()
    model = convert_lightgbm(booster, "forest", [("features", FloatTensorType([None, len(names)]))], zipmap=False)
    helper.set_model_props(model, {FEATURE_NAMES_KEY: json.dumps(names)})
    return bytes(model.SerializeToString())
