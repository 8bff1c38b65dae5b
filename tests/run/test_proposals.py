"""Proposals are made once, here or in workers, and kept in the workspace."""

import pytest

from telin.link.facts import Facts
from telin.link.propose import Proposer
from telin.options import Options
from telin.run import helpers, run
from telin.run.collection import last_run
from telin.run.link import Linking, link_options
from telin.run.process import WorkerProcess
from telin.run.reuse import kept_linking
from telin.run.worker import Answer
from tests.builders import SAMPLES, link_models
from tests.run.helpers import outputs, tagger
from tests.run.stand_in import write


@pytest.fixture
def proposed(monkeypatch):
    """The papers for which this process has made a proposal."""
    names, propose = set(), Proposer.propose
    monkeypatch.setattr(
        Proposer, "propose", lambda self, name, *rest: names.update({name} - {""}) or propose(self, name, *rest)
    )
    return names


@pytest.mark.slow
@pytest.mark.usefixtures("stand_ins")
def test_only_a_new_or_changed_paper_is_proposed_for_and_the_files_are_a_cold_runs(telin, tmp_path, proposed):
    pdfs, out = tmp_path / "pdfs", tmp_path / "out"

    def proposes(*options, to=out):
        proposed.clear()
        assert telin("run", pdfs, "--out", to, *options)[0] == 0
        return sorted(proposed)

    write(pdfs / "Ash.pdf", tagger("Ash", 80.5))
    write(pdfs / "Birch.pdf", tagger("Birch", 82.5))
    assert proposes() == ["Ash", "Birch"]
    assert proposes() == proposes("--min-confidence", 0.01) == []
    write(pdfs / "Cedar.pdf", tagger("Cedar", 84.5))
    assert proposes() == ["Cedar"]
    write(pdfs / "Ash.pdf", tagger("Ash", 81.5))
    assert proposes() == ["Ash"]
    assert proposes(to=tmp_path / "cold") == ["Ash", "Birch", "Cedar"]
    assert outputs(out) == outputs(tmp_path / "cold")
    assert proposes("--catalogue", "none") == ["Ash", "Birch", "Cedar"]


@pytest.mark.slow
def test_workers_make_the_proposals_that_this_process_would(out, tmp_path, monkeypatch, proposed):
    (aliases := tmp_path / "aliases.csv").write_text("name,alias,same\nStoneNet,PebbleNet,\n")
    (catalogue := tmp_path / "catalogue.csv").write_text("benchmark,aliases\nFable Corpus,FableText\n")
    options = link_options(Options(out=out, taxonomy=SAMPLES / "taxonomy.csv", aliases=aliases, catalogue=catalogue))
    papers = last_run(out)[0].papers
    monkeypatch.setattr(helpers, "PAPERS_OF_A_WORKER", 1)
    there = kept_linking(out, papers, options, workers=2).link(Facts(), propagate=False)
    assert there.results and not proposed
    here = Linking(papers, options, *link_models()).link(Facts(), propagate=False)
    assert (there.results, there.proposals) == (here.results, here.proposals)
    assert "StoneNet" in {result.model for result in there.results}


@pytest.mark.slow
@pytest.mark.usefixtures("stand_ins")
def test_a_proposal_whose_worker_fails_is_made_here(telin, tmp_path, monkeypatch, proposed):
    for name in ("Ash", "Birch"):
        write(tmp_path / "pdfs" / f"{name}.pdf", tagger(name, 80.5))
    monkeypatch.setattr(helpers, "PAPERS_OF_A_WORKER", 1)
    monkeypatch.setattr(run, "cores", lambda: 2)
    monkeypatch.setattr(WorkerProcess, "propose", lambda *_: Answer(failure="it died"))
    status, printed = telin("run", tmp_path / "pdfs", "--out", tmp_path / "out")
    assert (status, proposed) == (0, {"Ash", "Birch"})
    assert "Ash is linked without a worker: it died" in printed
