import random
import shutil
from dataclasses import replace

import pytest
import torch
from safetensors.torch import load_file

from telin.errors import TelinError
from telin.lab.evaluation.tuples.labelled import labelled_grid
from telin.lab.evaluation.tuples.scores import is_complex
from telin.lab.evaluation.tuples.sets import read_hitab
from telin.lab.latex.tables import source_tables
from telin.lab.training.layout.corpus import SourcePaper
from telin.lab.training.tablelm import words
from telin.lab.training.tablelm.examples import one_window, pair_loss
from telin.lab.training.tablelm.fit import Phase, fit
from telin.lab.training.tablelm.invented import invented_table
from telin.lab.training.tablelm.misreadings import with_spans_cut
from telin.lab.training.tablelm.pretraining import Pretraining
from telin.lab.training.tablelm.rewording import Rewording
from telin.lab.training.tablelm.spreadsheets import as_spreadsheet, with_bold_rows, with_outer_level_flush
from telin.lab.training.tablelm.typeset import typeset_tables
from telin.lab.training.tablelm.words import Split, read_corpus
from telin.read.tuples.tablelm.checkpoints import load_tablelm, new_tablelm
from telin.read.tuples.tablelm.config import TableLmConfig
from tests.builders import table
from tests.read.tuples.labelled_sets import texts, write_sets

LATEX = r"""\begin{table}\begin{tabular}{llcc}
Stub@ & Side@ & \multicolumn{2}{c}{Group@} \\ & Kind@ & First@ & Second@ \\ \hline
Title@ & & & \\ Alder@ & Deep@ & 71.2 & 70.4 \\ Birch@ & Wide@ & 77.3 & 76.9 \\ Everywhere & Wide@ & 68.0 & 67.5 \\
\end{tabular}\end{table}"""

needs_tex = pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs TeX Live")


@pytest.fixture
def data(tmp_path, monkeypatch):
    """Three papers, one for each split; a word ends in its paper's letter."""
    papers = [SourcePaper("", (), (), (), tuple(source_tables(LATEX.replace("@", letter)))) for letter in "abc"]
    monkeypatch.setattr(words, "source_papers", lambda _: papers)
    (write_sets(tmp_path / "tuples").parent / "latex-papers.jsonl.xz").touch()
    return tmp_path


@pytest.fixture
def corpus(data):
    return read_corpus(data / "latex-papers.jsonl.xz", data / "work")


@pytest.fixture
def tiny(tiny_encoder):
    torch.manual_seed(0)
    return new_tablelm(TableLmConfig(str(tiny_encoder), 1))


def test_the_test_split_shares_no_word_with_training(corpus):
    train, test = corpus.words[Split.TRAIN], corpus.words[Split.TEST]
    assert (train.names, test.names) == ((("Aldera", "Bircha", "Everywhere"),), (("Alderc", "Birchc"),))
    for kind, heads in test.juxtaposed.items():
        assert not {head.lower() for head in heads} & {head.lower() for head in train.juxtaposed[kind]}


def test_invented_tables_have_exact_labels(corpus):
    rng, found = random.Random(0), corpus.words[Split.TEST]
    grids = [invented_table(found, rng) for _ in range(150)]
    beside = {head for heads in found.juxtaposed.values() for head in heads}
    for grid in (*grids, *(with_spans_cut(grid, rng) for grid in grids)):
        places = [(row, col) for cell in grid.table.cells for row in cell.rows for col in cell.cols]
        assert len(places) == len(set(places))
        assert not any(cells & {"Stubc", "✓", "-"} for cells in texts(grid).values())
    juxtaposed = [cells for grid in grids for cells in texts(grid).values() if cells & beside]
    spoken_of = [
        cells for cells in juxtaposed if any(text in ("Firstc", "Secondc") or text[0].isdigit() for text in cells)
    ]
    assert len(spoken_of) == len(juxtaposed) > 0
    assert 30 < sum(map(is_complex, grids)) < 120


def test_a_training_table_of_hitab_gets_indents_from_its_tree(data):
    (grid,) = read_hitab(data / "tuples", "train")
    restyled = as_spreadsheet(grid, random.Random(0))
    indents = {cell.text: cell.indent for cell in restyled.table.cells}
    assert (indents["Alder"] > indents["Trees"], restyled.links) == (True, grid.links)
    flush = with_bold_rows(with_outer_level_flush(restyled, random.Random(0)))
    looks = {cell.text: (cell.bold, cell.indent) for cell in flush.table.cells}
    assert (looks["Trees"], looks["Alder"], flush.links) == ((True, 0), (False, 0), grid.links)


def test_a_reworded_head_is_no_held_out_word_and_heads_no_plain_column(corpus):
    captioned = replace(corpus.tables[0], caption="Boost, firsta and leeway")
    grid = labelled_grid(table("Firsta | Gain\n71.2 | +1.3").cells, {})
    reworded = Rewording(replace(corpus, tables=(captioned,)))
    heads = {reworded(grid, random.Random(seed)).table.cells[1].text for seed in range(20)}
    assert heads == {"And", "Leeway"}


@needs_tex
def test_typeset_tables_keep_their_labels_through_the_reader(corpus, data):
    grids = typeset_tables(corpus, Split.TRAIN, 4, 0, data / "work")
    truths = [invented_table(corpus.words[Split.TRAIN], rng) for rng in [random.Random("train-0-0")] * 4]
    kept = [
        texts(grid).get(value) == cells
        for grid, truth in zip(grids, truths, strict=True)
        for value, cells in texts(truth).items()
    ]
    assert sum(kept) > 0.6 * len(kept)
    assert all(grid.pixels and grid.picture.any() for grid in grids)


def test_a_masked_pair_adds_no_loss(data, tiny):
    model, tokenizer = tiny
    example = one_window(read_hitab(data / "tuples", "train")[0], tokenizer, 200, random.Random(0), pixels=True)
    before = pair_loss(model.eval(), example, random.Random(0), encoded=True)
    example.true[example.unknown] = True
    assert example.unknown.sum() == 1
    assert pair_loss(model, example, random.Random(0), encoded=True) == before


def test_pretraining_learns_and_its_contrastive_loss_can_be_left_out(data, tiny):
    tables = [read_hitab(data / "tuples", split)[0].table for split in ("train", "test")]
    both, masked_only = (Pretraining(*tiny, contrastive=flag) for flag in (True, False))
    masked_only.load_state_dict(both.state_dict())
    before = both(tables, random.Random(1))
    assert before > masked_only(tables, random.Random(1))
    fit(both, Phase("", 25, 0, lambda _: [both(tables, random.Random(1))], {"": 1e-2}), data / "state.pt", print)
    assert both(tables, random.Random(1)) < 0.8 * before


def test_an_interrupted_phase_ends_where_an_unbroken_one_does(tmp_path):
    def weights(state_file, stop_at=None):
        torch.manual_seed(0)
        layer, calls = torch.nn.Linear(3, 1), []

        def losses(rng):
            calls.append(rng)
            if len(calls) == stop_at:
                raise KeyboardInterrupt
            return [(layer(torch.rand(3)) - rng.random()).square().sum()]

        fit(layer, Phase("", 130, 0, losses, {"": 0.01}), tmp_path / state_file, print)
        return layer.weight.tolist(), len(calls)

    with pytest.raises(KeyboardInterrupt):
        weights("broken.pt", stop_at=120)
    assert weights("broken.pt") == (weights("whole.pt")[0], 30)


@needs_tex
def test_the_command_writes_a_model_that_loads(telin, data, tiny_encoder):
    steps = ("--tables", 2, "--classifier-steps", 2, "--pretraining-steps", 1, "--steps", 2)
    folders = ("--out", data / "model", "--work", data / "work", "--encoder", tiny_encoder)
    (data / "model").mkdir()
    (stale := data / "model/roles.safetensors").touch()
    status, printed = telin("train", "tablelm", data, *folders, *steps, "--layers", 1, "--no-vision")
    assert (status, stale.exists(), "telin train roles" in printed) == (0, False, True)
    assert all(f"{phase}, step" in printed for phase in ("classifier", "pre-training", "fine-tuning"))
    weights = load_file(data / "model/model.safetensors")
    assert not any("word_embeddings" in name or "vision" in name for name in weights)
    assert load_tablelm(data / "model")[0].text_context.weight.any()


def test_more_layers_than_the_encoder_has_are_refused(tiny_encoder):
    with pytest.raises(TelinError, match="3 layers are asked for, and it has 1"):
        new_tablelm(TableLmConfig(str(tiny_encoder), 3))
