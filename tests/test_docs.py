"""The examples of the user's pages, run as they are written."""

import json
import lzma
import re
import shlex
import shutil
from pathlib import Path

import pytest

from tests.builders import SAMPLES
from tests.io.fetch.mock import mock_arxiv

ROOT = Path(__file__).parents[1]
BOARD = {"task": "Language Modelling", "dataset": "FableText", "metric": "Test perplexity"}


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", (ROOT / page).read_text(encoding="utf-8"), re.M | re.S)


@pytest.fixture
def clone(first_run, tmp_path, monkeypatch):
    """As after `make run`, with the files that the pages name. The workspaces have read the mock's paper already."""
    monkeypatch.chdir(tmp_path)
    shutil.copytree(SAMPLES, "data/samples")
    for name in ("sample", "papers", "pwc"):
        shutil.copytree(first_run[0], f"out/{name}")
    Path("ids.txt").write_text("2101.00001\n")
    Path("refs.bib").write_text("@misc{a, eprint = {2101.00002}}")
    Path("taxonomy.json").write_text(json.dumps([BOARD]))
    gold = [{"arxiv_id": "2101.00001v1", "tables": [{"index": 0, "records": [BOARD | {"value": "58.3"}]}]}]
    Path("pwc-leaderboards.json.xz").write_bytes(lzma.compress(json.dumps(gold).encode()))
    with mock_arxiv(monkeypatch):
        yield


@pytest.mark.parametrize(
    ("page", "last_says"),
    [
        ("README.md", "No changes are recorded yet"),
        ("docs/export.md", "Written to out/cards"),
        ("docs/fetch.md", "TDMS        100.0 100.0 100.0"),
        ("docs/matrix.md", "Written to out/pareto.pdf"),
        ("docs/usage.md", "TDMS        100.0 100.0 100.0"),
    ],
)
def test_the_commands_work(telin, clone, page, last_says):
    for line in re.findall(r"^telin (.*)", "".join(blocks(page, "sh")), re.M):
        status, printed = telin(*shlex.split(line, comments=True))
        assert status == 0, (line, printed)
    assert last_says in printed


def test_the_python_example_works(clone, capsys):
    (example,) = blocks("docs/usage.md", "python")
    exec(example, names := {})
    assert (len(names["found"].papers), "FableText" in capsys.readouterr().out) == (3, True)


def test_the_readmes_leaderboard_is_what_its_command_gives(telin, clone):
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    command, table = re.search(r"`telin ([^`]*)` gives:\n\n(.*?)\n\n", readme, re.S).groups()
    assert f"\n\n{table}\n\n" in telin(*shlex.split(command))[1]
