"""The linker: one forest of boosted trees for each choice that assembly makes."""

import json
import lzma
from collections.abc import Mapping
from enum import StrEnum
from pathlib import Path
from typing import Protocol

import msgspec
import numpy as np

from telin.errors import TelinError
from telin.link.results.learned.features import Features, Vector, as_matrix, row_count
from telin.link.results.learned.hints import Counts, Hints

FEATURE_NAMES_KEY = "features"
HINTS_FILE = "hints.json.xz"
_DECIMALS = 4


class Question(StrEnum):
    TRANSPOSED = "transposed"
    """Does a table have its models in its columns?"""
    SCORES = "scores"
    """Does a column hold scores that some leaderboard lists?"""
    OWN = "own"
    BOARD = "board"
    SEEDED_BOARD = "seeded-board"
    DATASET = "dataset"
    METRIC = "metric"
    TASK = "task"
    ENTRY = "entry"
    """Is a number the one that the paper would enter on its board?"""
    SEEDED_ENTRY = "seeded-entry"
    OPEN_ENTRY = "open-entry"


class Linker(Protocol):
    hints: Hints

    def answer(self, question: Question, features: Features) -> Vector:
        """For each row of the features, the probability of a yes."""
        ...


class Forest:
    def __init__(self, model: bytes) -> None:
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        self._session = onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])
        self.feature_names: list[str] = json.loads(self._session.get_modelmeta().custom_metadata_map[FEATURE_NAMES_KEY])

    def probabilities(self, features: Features) -> Vector:
        if not row_count(features):
            return np.zeros(0)
        (margins,) = self._session.run(None, {"features": as_matrix(features, self.feature_names)})
        # Rounded, so that no choice hangs on the order in which the trees were summed.
        return np.asarray(np.round(1 / (1 + np.exp(-margins[:, 0].astype(np.float64))), _DECIMALS))


class Forests:
    def __init__(self, forests: Mapping[Question, Forest], hints: Hints) -> None:
        self._forests, self.hints = forests, hints

    def answer(self, question: Question, features: Features) -> Vector:
        return self._forests[question].probabilities(features)


def forest_file(folder: Path, question: Question) -> Path:
    return folder / f"{question}.onnx"


def load_linker(folder: Path) -> Linker:
    forests = {}
    for question in Question:
        path = forest_file(folder, question)
        try:
            forests[question] = Forest(path.read_bytes())
        except OSError as error:
            raise TelinError(
                f"{path}: {error.strerror}; a linker is a folder that `telin train linker` wrote"
            ) from error
        except Exception as error:  # ONNX Runtime has a type of error for each fault, and no common one.
            raise TelinError(f"{path}: this is no forest that `telin train linker` wrote: {error}") from error
    try:
        return Forests(
            forests, Hints(msgspec.json.decode(lzma.decompress((folder / HINTS_FILE).read_bytes()), type=Counts))
        )
    except (OSError, lzma.LZMAError, msgspec.DecodeError) as error:
        raise TelinError(f"{folder / HINTS_FILE}: `telin train linker` did not write this: {error}") from error
