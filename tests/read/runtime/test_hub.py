import shutil
from pathlib import Path

import huggingface_hub
import pytest

from telin.errors import TelinError
from telin.options import DEFAULT_ENCODER
from telin.read.runtime import hub


@pytest.fixture
def half_cached(tmp_path, monkeypatch):
    """A snapshot with weights and no tokenizer, and a hub that has the rest. Gives whether each call was offline."""
    (tmp_path / "model.safetensors").touch()
    (tmp_path / "config.json").touch()
    calls = []

    def snapshot_download(name, local_files_only, **patterns):
        calls.append(local_files_only)
        if not local_files_only:
            if "gone" in name:
                raise ConnectionError
            (tmp_path / "vocab.txt").touch()
        return str(tmp_path)

    monkeypatch.setattr(huggingface_hub, "snapshot_download", snapshot_download)
    return calls


def test_what_a_cached_encoder_lacks_is_fetched_once(half_cached, tmp_path):
    assert (hub.encoder_folder("harbor/half") / "vocab.txt").is_file()
    assert half_cached[-1] is False
    half_cached.clear()
    assert (hub.encoder_folder("harbor/whole"), half_cached) == (tmp_path, [True])


def test_a_copy_that_transformers_cached_is_completed_for_sentence_transformers(half_cached, tmp_path):
    (tmp_path / "vocab.txt").touch()
    hub.encoder_folder("harbor/pooled", "modules.json")
    assert half_cached[-1] is False


def test_an_encoder_that_cannot_be_completed_is_refused(half_cached):
    with pytest.raises(TelinError, match=r"harbor/gone is neither a folder nor whole.*ConnectionError"):
        hub.encoder_folder("harbor/gone")


def test_each_file_of_the_default_encoder_is_asked_for_at_its_revision_with_no_progress_bar(monkeypatch):
    asked = {}

    def hf_hub_download(name, file, revision):
        asked[file] = name, revision, huggingface_hub.utils.are_progress_bars_disabled()
        return f"snapshot/{file}"

    monkeypatch.setattr(huggingface_hub, "hf_hub_download", hf_hub_download)
    assert hub._from_the_hub.__wrapped__(DEFAULT_ENCODER) == Path("snapshot")
    assert {"model.safetensors", "tokenizer.json", "1_Pooling/config.json"} <= asked.keys()
    assert set(asked.values()) == {(DEFAULT_ENCODER, hub.REVISION, True)}


@pytest.mark.slow
def test_an_encoders_folder_with_no_tokenizer_is_refused(tiny_encoder, tmp_path):
    from telin.read.tuples.tablelm.checkpoints import new_tablelm
    from telin.read.tuples.tablelm.config import TableLmConfig

    folder = shutil.copytree(tiny_encoder, tmp_path / "encoder", ignore=shutil.ignore_patterns("vocab*", "tokenizer*"))
    with pytest.raises(TelinError, match="tokenizer"):
        new_tablelm(TableLmConfig(str(folder), 1))
