from dataclasses import replace

import pytest

from telin.link.facts import Facts
from telin.link.propose import Proposer
from telin.run import proposing
from telin.run.link import Linking, LinkOptions
from telin.run.proposing import KeptProposals
from tests.builders import link_models, linked, paper, table, taxonomy_of
from tests.store.stored import selected

PAPERS = {
    name: paper(
        "On {task Named Entity Recognition}",
        table(f"Model | F1\nAshNet [1] | 70.2\nOurs | {score}", "Comparison on CoNLL-2003."),
    )
    for name, score in (("a", "80.1"), ("b", "82.4"))
}
DEFAULTS = LinkOptions()


@pytest.fixture
def proposed(monkeypatch):
    """The papers for which this process made a proposal."""
    names, propose = [], Proposer.propose
    monkeypatch.setattr(Proposer, "propose", lambda self, name, *rest: names.append(name) or propose(self, name, *rest))
    return names


def link_in(out, papers, options=DEFAULTS, workers=1):
    kept = KeptProposals(out, options, workers)
    found = Linking(papers, options, *link_models(), kept).link(Facts())
    kept.forget_the_rest()
    return found


def test_a_proposal_is_made_once_and_again_only_when_what_it_rests_on_changes(tmp_path, proposed):
    link_in(tmp_path, {"a": PAPERS["a"]})
    found = link_in(tmp_path, PAPERS)
    link_in(tmp_path, PAPERS, LinkOptions(min_confidence=0.5))
    assert proposed == ["a", "b"]
    link_in(tmp_path, PAPERS | {"b": replace(PAPERS["b"], title="Another")})
    link_in(tmp_path, {"a": PAPERS["a"]}, LinkOptions(taxonomy_of(tmp_path, "Tagging,CoNLL-2003,F1,")))
    assert proposed[2:] == ["b", "a"]
    assert selected(tmp_path / "telin.db", "SELECT count(*) FROM cache WHERE kind = 'proposal'") == [1]
    assert (found, found.proposals) == (cold := linked(PAPERS), cold.proposals)


def test_workers_propose_what_this_process_would(tmp_path, monkeypatch, proposed):
    monkeypatch.setattr(proposing, "_PAPERS_OF_A_WORKER", 1)
    taxonomy = taxonomy_of(tmp_path, "Named Entity Recognition,CoNLL-2003,F1,")
    found = link_in(tmp_path, PAPERS, LinkOptions(taxonomy), workers=2)
    assert proposed == []
    assert found.proposals == linked(PAPERS, taxonomy).proposals
