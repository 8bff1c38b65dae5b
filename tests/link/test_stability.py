"""A new paper renames and removes no board that it has no number on."""

from dataclasses import replace
from decimal import Decimal

from telin.lab.evaluation.resolving import resolved
from telin.lab.evaluation.stability import LostBoard, lost_by
from telin.link.catalogue import Catalogue
from telin.link.glossary import Glossary
from telin.link.proposals import Named, Proposal, ProposedColumn, ProposedLine, ProposedNumber, ProposedTable
from telin.records import Box, Paper, PaperTable, Table
from tests.io.export.built import result
from tests.run.helpers import tagger
from tests.run.stand_in import install, write

PAPER = Paper("", 1, tables=(PaperTable(1, Table(1, Box(0, 0, 9, 9), ()), ()),))


def proposal(benchmark, task="Tagging", confidence=0.9, comparison=0.9, rejected=""):
    benchmark, metric, task = (Named(text, text.lower(), "the heads", 0.8) for text in (benchmark, "F1", task))
    column = ProposedColumn(benchmark, Named(), metric, task, "", "", confidence, True, 80, None, None, True)
    number = ProposedNumber(1, 1, 0, 0, 0, Decimal(80), None, "80", "", confidence, rejected)
    line = ProposedLine("Ash", 1, None, None, "")
    return Proposal((ProposedTable(1, comparison, (), (column,), (line,), (number,), ()),))


def boards(own, **taught):
    """Each paper's board."""
    results = resolved(own, dict.fromkeys(own, PAPER), Glossary(Catalogue()), taught)
    return {one.paper: one.board[:2] for one in results if one.ranked}


def test_only_the_papers_on_a_board_vote_on_its_names():
    for off_it in ({"comparison": 0.1}, {"confidence": 0.2}, {"rejected": "a cost"}):
        others = dict.fromkeys("ab", proposal("OAK", "Parsing", **off_it))
        assert boards({"old": proposal("Oak"), **others}) == {"old": ("Tagging", "Oak")}
    assert boards({"old": proposal("Oak"), **dict.fromkeys("ab", proposal("OAK", "Parsing"))})["old"] == (
        "Parsing",
        "OAK",
    )


def test_what_is_taught_adds_to_a_board_and_neither_renames_nor_opens_nor_empties_one():
    own = {"oak": proposal("Oak"), "elm": proposal("Elm"), **dict.fromkeys("abc", proposal("Test", confidence=0.2))}
    joins = proposal("OAK", "Parsing")
    assert boards(own, a=joins, b=joins, c=proposal("Fir"), elm=joins) == {
        **dict.fromkeys(("oak", "a", "b"), ("Tagging", "Oak")),
        "elm": ("Tagging", "Elm"),
    }


def test_a_lost_board_is_told_from_one_that_the_paper_joined():
    before = [result("alder", "Ash", "1", row=row, board=("", name, "F1")) for row, name in enumerate("ABCD")]
    after = [before[0], *(replace(one, dataset=one.dataset.lower()) for one in before[1:3])]
    after.append(result("birch", "Elm", "2", board=("", "b", "F1")))
    assert lost_by("birch", before, after) == [LostBoard("birch", ("", name, "F1"), name == "B") for name in "BCD"]


def test_the_command_counts_the_boards_of_a_workspace(telin, tmp_path, monkeypatch):
    install(monkeypatch.setattr)
    for name in ("Ash", "Birch"):
        write(tmp_path / f"{name}.pdf", tagger(name, 80.5))
    telin("run", tmp_path, "--out", tmp_path / "out", "--workers", 1)
    status, printed = telin("evaluate", "stability", tmp_path / "out")
    assert (status, "Papers: 2" in printed, "with no entry of the paper: 0" in printed) == (0, True, True)
