"""The learned part of the linker: a forest of boosted trees for each question, over named features."""

import json
import struct
from collections import defaultdict
from collections.abc import Mapping, Sequence
from enum import StrEnum
from itertools import repeat
from pathlib import Path
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from telin.errors import TelinError

FEATURE_NAMES_KEY = "features"
_DECIMALS = 4

Features = dict[str, float]
"""A feature that is left out is zero."""
Array = NDArray[Any]


class Question(StrEnum):
    ROLE = "role"
    """Which `Role` has a head or a label?"""
    NAME = "name"
    """Is a name that of a column's benchmark, metric, subset, split, setting or task?"""
    OWN = "own"
    COMPARISON = "comparison"
    """Does a table compare named systems, and not the steps of an ablation?"""
    RIGHT = "right"
    """Is a number no score, a score under a wrong name, or right in benchmark, metric and model?"""
    BOARD = "board"
    """Is a column on one of a taxonomy's boards?"""
    ENTRY = "entry"
    """Is a number the one that its paper would enter there?"""


class Subject(Protocol):
    @property
    def features(self) -> Features: ...


class Scorer(Protocol):
    def answer(self, question: Question, subjects: Sequence[Subject]) -> list[Any]:
        """For each subject the probability of a yes, or of each answer."""
        ...


def as_matrix(rows: Sequence[Features], names: Sequence[str]) -> NDArray[np.float32]:
    # Most rows have the same few sets of features, and struct makes doubles of mixed numbers far faster than NumPy.
    alike = defaultdict(list)
    for at, row in enumerate(rows):
        alike[tuple(row)].append(at)
    column_of, unknown = {name: at for at, name in enumerate(names)}, len(names)
    matrix = np.zeros((len(rows), unknown + 1), dtype=np.float32)
    for features, places in alike.items():
        pack = struct.Struct(f"{len(features)}d").pack
        values = np.frombuffer(b"".join([pack(*rows[at].values()) for at in places])).reshape(len(places), -1)
        matrix[np.array(places)[:, None], list(map(column_of.get, features, repeat(unknown)))] = values
    return matrix[:, :unknown].copy()


def as_probabilities(shares: Array) -> list[Any]:
    """Of a column for each class. They are rounded, so that no choice hangs on the order in which trees are summed."""
    rounded = np.round(shares.astype(np.float64), _DECIMALS)
    return list((rounded[:, 1] if rounded.shape[1] == 2 else rounded).tolist())


class Forest:
    def __init__(self, model: bytes) -> None:
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        self._session = onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])
        self.feature_names: list[str] = json.loads(self._session.get_modelmeta().custom_metadata_map[FEATURE_NAMES_KEY])

    def probabilities(self, rows: Sequence[Features]) -> list[Any]:
        (shares,) = self._session.run(["probabilities"], {"features": as_matrix(rows, self.feature_names)})
        return as_probabilities(shares)


class Forests:
    def __init__(self, forests: Mapping[Question, Forest]) -> None:
        self.forests = forests

    def answer(self, question: Question, subjects: Sequence[Subject]) -> list[Any]:
        return self.forests[question].probabilities([one.features for one in subjects]) if subjects else []


def forest_file(folder: Path, question: Question) -> Path:
    return folder / f"{question}.onnx"


def load_scorer(folder: Path) -> Forests:
    forests = {}
    for question in Question:
        path = forest_file(folder, question)
        try:
            forests[question] = Forest(path.read_bytes())
        except OSError as error:
            raise TelinError(
                f"{path}: {error.strerror}; a linker is a folder that this version's `telin train linker` wrote"
            ) from error
        except Exception as error:  # ONNX Runtime has a type of error for each fault, and no common one.
            raise TelinError(f"{path}: this is no forest that `telin train linker` wrote: {error}") from error
    return Forests(forests)


def leads(rows: Sequence[Features], *names: str) -> None:
    """Adds by how much each row is ahead of the best other. Trees cannot compare rows."""
    for name in names if rows else ():
        values, lead = [row.get(name, 0.0) for row in rows], f"{name}_lead"
        second, first = sorted(values)[-2:] if values[1:] else (0.0, values[0])
        for at, value in enumerate(values):
            rows[at][lead] = value - (second if value == first else first)


def mean(values: Sequence[float]) -> float:
    return sum(values) / len(values) if values else 0.0
