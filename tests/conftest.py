import os
import shutil
import string
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from telin.options import DEFAULT_ENCODER
from telin.read.runtime.hub import encoder_folder

CONNECTIONS_LOG = "connections.log"
CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
OFFLINE = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    if not CHROMIUM:
        pytest.skip("no page is tested: Chromium is not on the PATH")
    with (
        sync_playwright() as playwright,
        closing(playwright.chromium.launch(executable_path=CHROMIUM, args=OFFLINE)) as one,
    ):
        yield one


@pytest.fixture(scope="session")
def tiny_encoder(tmp_path_factory):
    """A random one-layer BERT with a vocabulary of letters."""
    import torch
    from transformers import BertConfig, BertModel, BertTokenizer

    folder = tmp_path_factory.mktemp("encoder")
    characters = string.ascii_lowercase + string.digits
    vocabulary = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *characters, *(f"##{one}" for one in characters)]
    (folder / "vocab.txt").write_text("\n".join(vocabulary))
    torch.manual_seed(0)
    sizes = {"hidden_size": 32, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 32}
    BertModel(BertConfig(vocab_size=len(vocabulary), **sizes)).save_pretrained(folder)
    BertTokenizer.from_pretrained(folder).save_pretrained(folder)
    return folder


@pytest.fixture
def original_spert(tiny_encoder, tmp_path):
    """A checkpoint laid out as the original SpERT's, which calls every single word a Material."""
    import torch
    from safetensors.torch import load_file

    folder = tmp_path / "original"
    folder.mkdir()
    for name in ("config.json", "vocab.txt"):
        (folder / name).write_bytes((tiny_encoder / name).read_bytes())
    weights = {f"bert.{name}": weight for name, weight in load_file(tiny_encoder / "model.safetensors").items()}
    shapes = {
        "entity_classifier.weight": (7, 2 * 32 + 25),
        "entity_classifier.bias": (7,),
        "rel_classifier.weight": (7, 3 * 32 + 2 * 25),
        "rel_classifier.bias": (7,),
        "size_embeddings.weight": (100, 25),
    }
    weights |= {name: torch.zeros(shape) for name, shape in shapes.items()}
    weights["entity_classifier.bias"][0] = 5
    weights["rel_classifier.bias"][:] = -5
    weights["size_embeddings.weight"][1, 0] = 1
    weights["entity_classifier.weight"][3, 2 * 32] = 10
    torch.save(weights, folder / "pytorch_model.bin")
    return folder


@pytest.fixture(scope="session", autouse=True)
def no_arxiv():
    """`telin fetch` refuses this address before it connects, also in a child process. Its tests set their mock's."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TELIN_ARXIV_URL", "none in tests")
        yield


@pytest.fixture
def telin(capsys):
    """Call the command line; returns its exit status and all that it printed."""
    from telin.cli import main

    def call(*arguments):
        with pytest.raises(SystemExit) as stopped:
            main([str(argument) for argument in arguments])
        return stopped.value.code, "".join(capsys.readouterr())

    return call


def offline(folder):
    """The environment of a process that may open no connection, and notes in that folder if it tries."""
    paths = filter(None, (str(Path(__file__).with_name("offline")), os.environ.get("PYTHONPATH")))
    added = {"PYTHONPATH": os.pathsep.join(paths), "CONNECTIONS_LOG": str(folder / CONNECTIONS_LOG)}
    return {name: value for name, value in os.environ.items() if name != "ORT_DISABLE_TELEMETRY"} | added


@pytest.fixture(scope="session")
def first_run(tmp_path_factory):
    """The sample papers' output folder, and what the run printed."""
    encoder_folder(DEFAULT_ENCODER)
    root, out = Path(__file__).parents[1], tmp_path_factory.mktemp("run") / "out"
    command = [sys.executable, root / "pipeline.py", root / "data/samples/pdfs", "--out", out, "--workers", "2"]
    done = subprocess.run(command, capture_output=True, text=True, env=offline(out.parent))
    assert (done.returncode, done.stderr) == (0, "")
    return out, done.stdout


@pytest.fixture
def out(first_run, tmp_path):
    return Path(shutil.copytree(first_run[0], tmp_path / "copy"))
