"""Weights that would run code as they are unpickled are refused, and the code is not run."""

import pickle
import sqlite3
import zlib
from contextlib import closing
from pathlib import Path

import pytest
import torch

from telin.errors import TelinError
from telin.read.entities.spert.checkpoints import load_spert
from telin.read.layout.detector import load_detector
from telin.read.runtime.shipped import shipped_model
from telin.run.collection import last_run
from telin.store import open_workspace


class Touching:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return Path.touch, (self.path,)


@pytest.fixture
def code(tmp_path):
    """Unpickling it would make a file."""
    touching = Touching(tmp_path / "ran")
    yield touching
    assert not touching.path.exists()
    pickle.loads(pickle.dumps(touching))
    assert touching.path.exists()


def test_in_a_spert_checkpoint(code, original_spert):
    torch.save({"weight": code}, original_spert / "pytorch_model.bin")
    with pytest.raises(TelinError):
        load_spert(original_spert)


def test_in_layout_weights(code, tmp_path):
    torch.save({"model": code}, tmp_path / "layout.pt")
    with pytest.raises(TelinError):
        load_detector(tmp_path / "layout.pt", {})


def test_in_a_workspace(code, tmp_path):
    with open_workspace(tmp_path) as workspace:
        workspace.save_reading(tmp_path / "a.pdf", "hash", "", None, "")
    with closing(sqlite3.connect(tmp_path / "telin.db")) as connection, connection:
        connection.execute("UPDATE readings SET paper = ?", (zlib.compress(pickle.dumps(code)),))
    with pytest.raises(TelinError, match="damaged"):
        last_run(tmp_path)


def test_no_shipped_model_is_in_a_pickled_format():
    files = [path for path in shipped_model("spert").parent.rglob("[!.]*") if path.is_file()]
    assert {path.suffix for path in files} <= {".onnx", ".safetensors", ".json", ".xz", ".txt", ".md"}
