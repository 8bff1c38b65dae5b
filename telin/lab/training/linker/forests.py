"""Boosted trees: fitted by LightGBM, and written as ONNX so that a run needs neither it nor pickled code."""

import json
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from onnx import TensorProto, helper

from telin.errors import TelinError
from telin.lab.training.linker.labels import UNKNOWN
from telin.link.results.learned import FEATURE_NAMES_KEY, Question
from telin.link.results.learned.features import Features, Vector, as_matrix, joined, taken

_YES_PER_PAPER = 12
_RISING = frozenset(
    (
        *("ours", "title_ours", "introduced", "just_introduced", "family_ours", "family_introduced", "rough_fit"),
        *(
            "rough_fit_lead",
            "plain_fit",
            "more_variation",
            "across_variation",
            "stub_names_boards",
            "looks_good",
            "more_cited_in_text",
            "more_introduced",
            "plain_fit_lead",
            "dataset_in_head",
            "pinned",
            "dataset_nearness",
            "metric_nearness",
            "dataset_nearness_lead",
            "lead_in_table",
        ),
        *("metric_nearness_lead_on_dataset", "quoted_by_name", "quoted_by_name_lead", "quoted_lead", "board_odds"),
        *("own_odds", "board_odds_lead", "as_dataset", "after_on", "before_dataset", "in_caption", "in_citing"),
        *("in_heads", "pairs_in_title", "task_pairs_in_title", "more_model", "more_cited", "more_ours"),
        *("title_words", "in_headings", "in_closing", "family_title_ours"),
    )
)
_FALLING = frozenset(
    (
        "cited",
        "title_quoted",
        "left_words",
        "left_inner",
        "left_at_least",
        "left_metrics",
        "rank_in_column",
        "more_dataset",
        "more_metric_names",
        "stub_names_models",
    )
)


@dataclass(frozen=True)
class Examples:
    """One paper's."""

    features: Features
    labels: Vector


def fit_forest(question: Question, papers: Sequence[Examples], seed: int) -> bytes:
    try:
        import lightgbm
    except (ImportError, OSError) as error:
        raise TelinError(f"Training the linker needs LightGBM: install telin[train] ({error})") from error
    kept = [np.flatnonzero(paper.labels != UNKNOWN) for paper in papers]
    features = joined([taken(paper.features, rows) for paper, rows in zip(papers, kept, strict=True)])
    labels = np.concatenate([paper.labels[rows] for paper, rows in zip(papers, kept, strict=True)] or [np.zeros(0)])
    if len(set(labels.tolist())) < 2:
        raise TelinError(f"The papers and the evaluation tables give no examples of both answers for '{question}'")
    # A paper with sixty Atari games must not teach sixty times as much.
    weights = [min(1, _YES_PER_PAPER / max((paper.labels == 1).sum(), 1)) ** 0.5 for paper in papers]
    names = list(features)
    leaves = int(np.clip(np.sqrt(min(labels.sum(), len(labels) - labels.sum())) / 3, 4, 40))
    settings = {
        "objective": "binary",
        "learning_rate": 0.06,
        "num_leaves": leaves,
        "min_data_in_leaf": int(np.clip(len(labels) / 200, 2, 60)),
        "lambda_l2": 20 * min(1, len(labels) / 5000),
        "feature_fraction": 0.35,
        "max_bin": 63,
        "monotone_constraints": [(name in _RISING) - (name in _FALLING) for name in names],
        "deterministic": True,
        "force_col_wise": True,
        "seed": seed,
        "verbose": -1,
    }
    data = lightgbm.Dataset(as_matrix(features, names), labels, weight=np.repeat(weights, list(map(len, kept))))
    return _as_onnx(lightgbm.train(settings, data, num_boost_round=250).dump_model()["tree_info"], names)


def _as_onnx(trees: Sequence[dict[str, Any]], names: Sequence[str]) -> bytes:
    attributes: defaultdict[str, list[Any]] = defaultdict(list)

    def add(**values: Any) -> None:
        for name, value in values.items():
            attributes[name].append(value)

    for tree, described in enumerate(trees):
        nodes = [described["tree_structure"]]
        for number, node in enumerate(nodes):
            add(nodes_treeids=tree, nodes_nodeids=number, nodes_featureids=node.get("split_feature", 0))
            if "leaf_value" in node:
                add(nodes_modes="LEAF", nodes_values=0.0, nodes_truenodeids=0, nodes_falsenodeids=0)
                add(target_treeids=tree, target_nodeids=number, target_ids=0, target_weights=float(node["leaf_value"]))
            else:
                add(nodes_modes="BRANCH_LEQ", nodes_values=float(node["threshold"]))
                add(nodes_truenodeids=len(nodes), nodes_falsenodeids=len(nodes) + 1)
                nodes += [node["left_child"], node["right_child"]]
    ensemble = helper.make_node("TreeEnsembleRegressor", ["features"], ["margin"], domain="ai.onnx.ml", n_targets=1)
    ensemble.attribute.extend(helper.make_attribute(name, values) for name, values in attributes.items())
    graph = helper.make_graph(
        [ensemble],
        "forest",
        [helper.make_tensor_value_info("features", TensorProto.FLOAT, [None, len(names)])],
        [helper.make_tensor_value_info("margin", TensorProto.FLOAT, [None, 1])],
    )
    model = helper.make_model(graph, ir_version=9, opset_imports=[helper.make_opsetid("ai.onnx.ml", 3)])
    helper.set_model_props(model, {FEATURE_NAMES_KEY: json.dumps(list(names))})
    return bytes(model.SerializeToString())
