import json
import lzma
import random
import shutil
from dataclasses import replace

import numpy as np
import pytest
import torch
from safetensors.torch import load_file

from telin.errors import TelinError
from telin.lab.evaluation.tuples.labelled import labelled_grid
from telin.lab.evaluation.tuples.scores import is_complex
from telin.lab.evaluation.tuples.sets import read_hitab
from telin.lab.latex.papers import latex_paper
from telin.lab.latex.tables import source_tables
from telin.lab.training.layout.corpus import SourcePaper
from telin.lab.training.linker import Material
from telin.lab.training.linker.papers import Shelf
from telin.lab.training.linker.role_head import calibrated, fit_head
from telin.lab.training.tablelm import words
from telin.lab.training.tablelm.examples import FineTuning, classifier_loss, one_window
from telin.lab.training.tablelm.fit import Phase, fit
from telin.lab.training.tablelm.invented import invented_table
from telin.lab.training.tablelm.misreadings import with_spans_cut
from telin.lab.training.tablelm.papers import paper_tables, split_of, turned
from telin.lab.training.tablelm.pretraining import Pretraining
from telin.lab.training.tablelm.rewording import Rewording
from telin.lab.training.tablelm.spreadsheets import as_spreadsheet, regrouped, with_bold_rows, with_outer_level_flush
from telin.lab.training.tablelm.typeset import typeset_tables
from telin.lab.training.tablelm.words import Split, read_corpus
from telin.read.tuples.tablelm.checkpoints import load_tablelm, new_tablelm
from telin.read.tuples.tablelm.config import TableLmConfig
from telin.read.tuples.tablelm.roles import Encoded, tag_roles
from telin.records import Role
from tests.builders import table
from tests.read.tuples.labelled_sets import texts, write_sets

pytestmark = pytest.mark.slow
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
def papers(data):
    """A labelled paper for each split, already on the shelf. A model's name ends in its paper's split."""
    names = {split_of(name): name for name in (f"2101.{number:05}" for number in range(60))}
    gold = ["paper,page,table,row,col,kind,task,dataset,subset,split,setting,metric,model,own,higher_is_better,score"]
    for split, name in names.items():
        rows = rf"Model & OakBench & Layers \\ \hline Alder{split} & 71.2 & 4 \\ Birch{split} & 77.3 & 6"
        Shelf(data / "work")[name] = latex_paper(
            rf"\begin{{table}}\begin{{tabular}}{{lcc}}{rows}\end{{tabular}}\end{{table}}"
        )
        for row, (model, score) in enumerate({"Alder": 71.2, "Birch": 77.3}.items(), 1):
            gold.append(f"{name},1,T1,{row},1,main,,OakBench,,,,F1,{model}{split},false,true,{score}")
    (data / "gold.csv").write_text("\n".join(gold))
    (data / "pages.csv").write_text("\n".join(["paper,last_page", *(f"{name},1" for name in names.values())]))
    sources = "".join(json.dumps({"paper": name, "latex": "x"}) + "\n" for name in names.values())
    (data / "labelled.jsonl.xz").write_bytes(lzma.compress(sources.encode()))
    return Material(data, data / "work", [], [data / "labelled.jsonl.xz"])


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
    flush = with_bold_rows(with_outer_level_flush(restyled, random.Random(1)))
    looks = {cell.text: (cell.bold, cell.indent) for cell in flush.table.cells}
    assert (looks["Trees"], looks["Alder"], flush.links) == ((True, 0), (False, 0), grid.links)


def test_random_groups_keep_each_value_its_head_and_its_own_label():
    cells = table("Place | Count\n" + "\n".join(f"Town{row} | {row}1" for row in range(1, 9))).cells
    grid = labelled_grid(cells, {cells[at + 1]: [cells[1], cells[at]] for at in range(2, len(cells), 2)})
    outlines = [regrouped(grid, random.Random(seed)).links for seed in range(40)]
    for value, descriptions in (item for links in outlines for item in links.items()):
        assert (descriptions[0], descriptions[-1]) == (1, value - 1)
    assert {max(map(len, links.values())) for links in outlines} == {2, 3, 4}


def test_a_papers_tables_are_in_one_split_with_their_pairs_and_roles(papers):
    by_split = paper_tables(papers, print)
    assert len(by_split) > 1
    for split, (grid,) in by_split.items():
        for one in (grid, turned(grid)):
            assert texts(one) == {"71.2": {"OakBench", f"Alder{split}"}, "77.3": {"OakBench", f"Birch{split}"}}
            roles = {one.table.cells[index].text: list(Role)[role] for index, role in one.roles.items()}
            assert roles == {
                "OakBench": "benchmark",
                "Layers": "cost",
                f"Alder{split}": "model",
                f"Birch{split}": "model",
            }
        assert turned(grid).table.cells[1].text == f"Alder{split}"


def test_an_unlabelled_number_teaches_no_pair_and_the_roles_teach_the_encoder(papers, tiny):
    model, tokenizer = tiny
    (grid,) = paper_tables(papers, print)[Split.TRAIN]
    example = one_window(grid, tokenizer, 200, random.Random(0), pixels=True)
    assert example.unknown.all(axis=1).tolist() == [False, True, False, True]
    example.unknown[:] = True
    FineTuning(model, tokenizer.mask)(example, random.Random(0)).backward()
    assert model.bert.encoder.layer[0].output.dense.weight.grad.any()
    assert model.vision.pixels[0].weight.grad.any()
    assert not model.classifier.direct.weight.grad.any()


def test_a_role_head_that_errs_on_held_out_tables_is_made_less_sure():
    encoded = Encoded(table("Alder | Birch | Cedar | Elm").cells, np.eye(4, dtype=np.float32))
    head = fit_head([(encoded, np.array([0, 1, 2, 3]))] * 80, seed=0)

    def shares(roles):
        return np.array(
            [one.distribution for one in tag_roles(calibrated(head, [(encoded, np.array(roles))]), encoded)]
        )

    right, erring = shares([0, 1, 2, 3]), shares([0, 1, 2, 4])
    assert right.argmax(axis=1).tolist() == erring.argmax(axis=1).tolist() == [0, 1, 2, 3]
    assert erring.max(axis=1).mean() < 0.75 < 0.9 < right.max(axis=1).mean()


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
    before = classifier_loss(model.eval(), example, random.Random(0))
    example.true[example.unknown] = True
    assert example.unknown.sum() == 1
    assert classifier_loss(model, example, random.Random(0)) == before


def test_pretraining_learns_and_its_contrastive_loss_can_be_left_out(data, tiny):
    tables = [read_hitab(data / "tuples", split)[0].table for split in ("train", "test")]
    both, masked_only = (Pretraining(*tiny, contrastive=flag) for flag in (True, False))
    masked_only.load_state_dict(both.state_dict())
    before = both(tables, random.Random(1))
    assert before > masked_only(tables, random.Random(1))
    fit(both, Phase("", 25, 0, lambda *_: [both(tables, random.Random(1))], {"": 1e-2}), data / "state.pt", print)
    assert both(tables, random.Random(1)) < 0.8 * before


def test_an_interrupted_phase_ends_where_an_unbroken_one_does(tmp_path):
    def weights(state_file, stop_at=None):
        torch.manual_seed(0)
        layer, calls = torch.nn.Linear(3, 1), []

        def losses(_, rng):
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
def test_the_command_writes_a_model_that_loads(telin, data, papers, tiny_encoder):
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

    labelled = ("--labels", papers.labels, "--latex", *papers.latex)
    status, printed = telin("train", "tablelm", data, *folders, *steps, "--layers", 0, *labelled)
    assert (status, stale.exists(), "telin train roles" in printed) == (0, True, False)
    assert " roles " in printed.partition("The validation papers:")[2]


def test_papers_without_their_labels_are_refused(telin, data):
    status, printed = telin("train", "tablelm", data, "--out", data / "model", "--work", data / "work", "--pdfs", data)
    assert (status, "need --labels" in printed) == (2, True)


def test_more_layers_than_the_encoder_has_are_refused(tiny_encoder):
    with pytest.raises(TelinError, match="3 layers are asked for, and it has 1"):
        new_tablelm(TableLmConfig(str(tiny_encoder), 3))
