import json
import lzma
import random
import shutil
from dataclasses import replace

import pytest

from telin.errors import TelinError
from telin.lab.latex.tables import source_tables
from telin.lab.training.splitter.examples import Oracle
from telin.lab.training.splitter.settling import settled
from telin.lab.training.splitter.train import fit_splitter, train_splitter
from telin.lab.training.splitter.typeset import LabelledTable, typeset_batches
from telin.lab.training.splitter.variants import varied
from telin.read.pdf.words import Word
from telin.read.tables.cells import grid_to_cells
from telin.read.tables.content import gather_content
from telin.read.tables.learned import WEIGHTS_FILE, LearnedSplitter, load_networks
from telin.read.tables.splitting import Choice, content_to_grid
from telin.records import Box, Cell

pytestmark = pytest.mark.slow
LATEX = r"""\begin{table}\caption{Accuracy of the models.}\begin{tabular}{lcc}
Model & Dev & Test \\ & (news) & (wiki) \\ \hline
Single models & & \\ Alder & 71.2 & 70.4 \\ (Novak, 2019) & & \\ Birch & 77.3 & 76.9 \\ Cedar & 68.0 & 67.5 \\
\end{tabular}\end{table}"""
PROSE = "We compare the proposed method with several strong baselines on two benchmarks and find that it is better."


def invented_table(rng):
    """Two header levels and labels beside rows, with every word where its cell's centre is."""
    cells = [Cell(0, 0, "Size", 2), Cell(0, 1, "Model", 2), Cell(0, 2, "News set", 1, 2), Cell(1, 2, "EM")]
    cells += [Cell(1, 3, "F1"), Cell(2, 0, "Base", 2), Cell(4, 0, "Large", 3)]
    for row in range(2, 7):
        cells += [Cell(row, 1, "Alder net"), *(Cell(row, col, f"{rng.uniform(10, 99):.1f}") for col in (2, 3))]
    width, words = rng.uniform(50, 70), []
    for number, cell in enumerate(cells):
        x, y = width * (cell.col + cell.col_span / 2) - 2.25 * len(cell.text), 12 * (cell.row + cell.row_span / 2)
        for text in cell.text.split():
            words.append(Word(text, Box(x, y - 4.4, x + 4.5 * len(text), y + 4.4), 9, colour=number))
            x += 4.5 * len(text) + 2.25
    return LabelledTable(gather_content(words, [Box(0, y, 4 * width, y) for y in (0, 24, 48, 84)]), tuple(cells))


def places(cells):
    return {(cell.row, cell.col, cell.row_span, cell.col_span, cell.text) for cell in cells}


def test_training_learns_to_split_and_merge(tmp_path):
    rng = random.Random(0)
    tables = [invented_table(rng) for _ in range(12)]
    report = fit_splitter(tables[:10], tables[10:], tmp_path, epochs=3, seed=0)
    splitter = LearnedSplitter(load_networks(tmp_path / WEIGHTS_FILE))
    assert places(grid_to_cells(content_to_grid(tables[-1].content, splitter))) == places(tables[-1].cells)
    assert report.learned.tables == 100

    networks = dict(splitter.networks)
    networks[Choice.SPLIT_ROWS] = replace(networks[Choice.SPLIT_ROWS], inputs=("other",))
    with pytest.raises(TelinError, match="another version"):
        content_to_grid(tables[0].content, LearnedSplitter(networks))


def test_one_look_gets_one_label():
    cells = places(settled(source_tables(LATEX)[0]).cells)
    assert {(0, 1, 2, 1, "Dev\n(news)"), (2, 0, 1, 3, "Single models"), (3, 0, 1, 1, "Alder\n(Novak, 2019)")} <= cells


@pytest.mark.parametrize("report", [True, False])
def test_every_variant_covers_its_grid_once(report):
    for seed in range(100):
        table = varied(source_tables(LATEX)[0], [PROSE], random.Random(seed), report=report)
        covered = sorted((row, col) for cell in table.cells for row in cell.rows for col in cell.cols)
        assert covered == [(row, col) for row in range(table.row_count) for col in range(table.column_count)]


def test_a_missing_tex_is_named(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(TelinError, match="install TeX Live"):
        train_splitter([tmp_path / "papers.jsonl.xz"], tmp_path, 10, 1, 0)


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs TeX Live")
def test_typeset_words_know_their_cells(tmp_path):
    latex = r"\title{Trees}\begin{document}\section{Results}" + f"\n\n{PROSE}" * 10 + LATEX
    with lzma.open(tmp_path / "papers.jsonl.xz", "wt") as file:
        file.writelines(json.dumps({"latex": latex}) + "\n" for _ in range(26))
    batches = typeset_batches([tmp_path / "papers.jsonl.xz"], tmp_path, 26, 0)
    tables = [table for batch in batches for table in batch]
    assert len(tables) > 13
    for table in tables:
        blocks = content_to_grid(table.content, Oracle(table.cells)).blocks
        found = {block.main_word.colour for block in blocks}
        printed = {number for number, cell in enumerate(table.cells) if cell.text}
        # A later row's shade may paint over a label of several rows, as it does in papers.
        assert {number for number in printed if table.cells[number].row_span == 1} <= found <= printed
