"""The commands, Python examples and links of the docs."""

import json
import lzma
import re
import shlex
import shutil
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest
from markdown_it import MarkdownIt

from tests.builders import SAMPLES
from tests.io.fetch.mock import mock_arxiv

ROOT = Path(__file__).parents[1]
PAGES = sorted(
    [*ROOT.glob("*.md"), *(page for top in ("data", "docs", "models") for page in (ROOT / top).rglob("*.md"))]
)
BOARD = {"task": "Language Modelling", "dataset": "FableText", "metric": "Test perplexity"}
# The docs name real benchmarks and papers. The invented samples stand in for them.
BENCHMARKS = {"MMLU": "HarborNews", "GSM8K": "ClinNotes", "ImageNet": "HarborNews"}
ON_ARXIV = {"2302.13971": "quill", "2101.00002": "lumen", "2401.08967": "tern"}
REFS = """@misc{my-quill, eprint = {2302.13971},
    title = {QuillNER: Reading the Whole Document for Named Entity Recognition}}
@misc{my-lumen, eprint = {2101.00002},
    title = {LumenTag: Gated Spans for Named Entity Recognition}}"""


def parsed(page):
    return MarkdownIt().enable("table").parse(page.read_text(encoding="utf-8"))


def examples(page, language):
    text = "".join(token.content for token in parsed(ROOT / page) if token.type == "fence" and token.info == language)
    return re.sub("|".join(BENCHMARKS), lambda name: BENCHMARKS[name[0]], text)


class AgreeingModel(BaseHTTPRequestHandler):
    def do_POST(self):
        self.rfile.read(int(self.headers["Content-Length"]))
        message = {"role": "assistant", "content": json.dumps({"table": "comparison", "labels": []})}
        self.send_response(200)
        self.end_headers()
        self.wfile.write(json.dumps({"choices": [{"message": message, "finish_reason": "stop"}]}).encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def model_address():
    with HTTPServer(("127.0.0.1", 0), AgreeingModel) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/v1"
        server.shutdown()


@pytest.fixture
def follow(telin, model_address, tmp_path, monkeypatch):
    """Runs a page's commands in order, in an empty folder; returns all that they printed."""
    (home := tmp_path / "home").mkdir()
    monkeypatch.chdir(home)
    monkeypatch.setattr("uvicorn.Server.run", lambda *_: None)  # The review would serve until Ctrl-C.

    def commands_of(page):
        said = []
        for line in re.findall(r"^telin (.*)", examples(page, "sh").replace("\\\n", ""), re.M):
            words = shlex.split(re.sub(r"--llm \S+", f"--llm {model_address}", line), comments=True)
            status, printed = telin(*words, *(["--port", 0] if words[0] == "review" else []))
            assert status == 0, (line, printed)
            said.append(printed)
        return "".join(said)

    with mock_arxiv(monkeypatch) as arxiv:
        for asked, sample in ON_ARXIV.items():
            arxiv.answers[asked].append((200, {}, (SAMPLES / "pdfs" / f"{sample}.pdf").read_bytes()))
        yield commands_of


@pytest.fixture
def after_a_run(follow, first_run):
    """The sample papers in `papers`, and a workspace in `out` that has read them."""
    shutil.copytree(SAMPLES / "pdfs", "papers")
    shutil.copytree(first_run[0], "out")


@pytest.mark.slow
def test_the_guide_leads_from_a_bibtex_file_to_a_table_with_its_keys(follow):
    Path("refs.bib").write_text(REFS)
    printed = follow("docs/guide.md")
    table = Path("survey.tex").read_text(encoding="utf-8")
    assert r"QuillNER-large~\cite{my-quill} & 31M & \textbf{91.8" in table
    assert r"via~\cite{my-lumen}" in table
    assert not Path("survey-missing.bib").exists()
    assert Path("site/index.html").exists()
    for step in ("Kept: 8 of its 12 numbers", "Review at http://127.0.0.1:", "Sending to", "New boards (2)"):
        assert step in printed


@pytest.mark.slow
def test_the_readmes_commands_give_a_table_and_a_site(follow, after_a_run):
    follow("README.md")
    assert "QuillNER-large" in Path("survey.tex").read_text(encoding="utf-8")
    assert Path("site/index.html").exists()


@pytest.mark.slow
def test_the_commands_of_the_reference_plot_and_score(follow, first_run):
    shutil.copytree(first_run[0], "out")
    shutil.copytree(first_run[0], "pwc")
    Path("taxonomy.json").write_text(json.dumps([BOARD]))
    gold = [{"arxiv_id": "2101.00001v1", "tables": [{"index": 0, "records": [BOARD | {"value": "58.3"}]}]}]
    Path("pwc-leaderboards.json.xz").write_bytes(lzma.compress(json.dumps(gold).encode()))
    assert "TDMS        100.0 100.0 100.0" in follow("docs/reference/commands.md")
    assert Path("pareto.pdf").read_bytes().startswith(b"%PDF")


@pytest.mark.slow
def test_the_python_example_works(after_a_run, capsys):
    exec(examples("docs/reference/python.md", "python"), names := {})
    assert "QuillNER-large" in capsys.readouterr().out
    assert "QuillNER-large" in set(names["found"].leaderboards["model"])


def anchors(page):
    """As GitHub makes them from the headings."""
    tokens = parsed(page)
    for at, token in enumerate(tokens):
        if token.type == "heading_open":
            heading = "".join(part.content for part in tokens[at + 1].children)
            yield re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-")


def broken_links(page):
    parts = [part for token in parsed(page) for part in token.children or ()]
    for link in filter(None, (part.attrGet("href") or part.attrGet("src") for part in parts)):
        address = urlsplit(link)
        target = page.parent / unquote(address.path) if address.path else page
        if not address.scheme and not (
            target.exists() and (not address.fragment or address.fragment in anchors(target))
        ):
            yield link


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())
def test_every_relative_link_and_anchor_resolves(page):
    assert list(broken_links(page)) == []


def test_a_missing_file_picture_or_heading_is_noticed(tmp_path):
    (page := tmp_path / "a.md").write_text("# The `--x` flag\n[a](#the---x-flag) [b](a.md#y) [c](b.md) ![d](d.png)")
    assert list(broken_links(page)) == ["a.md#y", "b.md", "d.png"]
