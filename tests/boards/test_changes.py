from dataclasses import replace
from decimal import Decimal

from telin.boards.changes import changes
from telin.io.export.change_text import Changes, change_lines
from telin.io.export.outputs import PaperReport
from telin.records import Rejection
from tests.io.export.built import ERROR, HOSTILE_RESULTS, result

NEWS = "Tagging / News / F1"
CHAIN, ALDER = result("alder", "Chain", "80.0"), result("alder", "AlderNet", "85.1", row=2, own=True)
BEFORE = [CHAIN, ALDER]
READ = [PaperReport("alder", "", "ok", "", 1, 1, 1)]


def said(before, after, reports=READ, rejections=(), least=0):
    return Changes(changes(before, after, least), reports, rejections).sections()


def test_new_leaders_come_first_then_entries_then_boards():
    new = [
        result("birch", "Bark", "7.5", own=True, **ERROR),
        result("birch", "Elm", "82.0"),
        result("birch", "Bark", "88.2", row=2, own=True),
        result("birch", "AlderNet", "85.1", row=3),
        result("birch", "w/o bark", "99.0", row=4, ranked=False),
    ]
    assert list(said(BEFORE, [*BEFORE, *new]).items()) == [
        ("New leaders", [f"{NEWS}: Bark 88.2, from birch; was AlderNet 85.1"]),
        ("New entries", [f"{NEWS}: Elm 82.0, quoted in birch, at rank 3"]),
        ("New boards", ["Tagging / News / Error: 1 entry, led by Bark 7.5, from birch"]),
    ]


def test_an_equal_score_draws_level():
    assert said(BEFORE, [*BEFORE, result("birch", "Bark", "85.10", own=True)]) == {
        "New leaders": [f"{NEWS}: Bark 85.10, from birch; level with AlderNet 85.1"]
    }


def test_another_credit_name_of_a_file_or_confidence_is_no_change():
    quoted, own = result("birch", "AlderNet", "85.1"), replace(ALDER, model="Ours")
    assert said([quoted], [quoted, own]) == said([quoted, own], [quoted]) == {}
    assert said([own], [replace(own, paper="moved/alder", row=3)]) == {}
    assert said(BEFORE, [CHAIN, replace(ALDER, confidence=0.5, model="AlderNet-L")]) == {}


def test_a_renamed_or_rescaled_board_keeps_its_entries():
    assert said(BEFORE, [replace(one, task="NER") for one in BEFORE]) == {
        "Renamed boards": [f"{NEWS} is now NER / News / F1"]
    }
    fractions = [replace(one, score=one.score / 100, converted="/100") for one in BEFORE]
    assert said(BEFORE, fractions) == {"Boards on another scale": [NEWS]}


def test_each_entry_that_left_has_its_reason():
    def why(*now, **given):
        (line,) = said(BEFORE, [ALDER, *now], **given)["Entries that left"]
        return line.removeprefix(f"{NEWS}: Chain 80.0, quoted in alder: ")

    assert why(replace(CHAIN, ranked=False, remark="it is too doubtful")) == "it is too doubtful"
    assert why(replace(CHAIN, dataset="Web")) == "it moved to Tagging / Web / F1"
    assert why(replace(CHAIN, score=Decimal("80.5"))) == "it is now Chain 80.5"
    assert why(rejections=[Rejection(*CHAIN.place, "the review rejected it")]) == "the review rejected it"
    assert why(replace(CHAIN, score=Decimal(81), printed="81")).startswith("its paper was read again")
    assert why(reports=[]) == "its paper has left the workspace"
    assert why(reports=[replace(READ[0], status="failed", message="no text")]) == "its file cannot be read: no text"


def test_the_next_leads_when_the_leader_leaves_and_a_board_leaves_with_its_last_entry():
    assert said(BEFORE, [CHAIN])["New leaders"] == [f"{NEWS}: Chain 80.0, quoted in alder; was AlderNet 85.1"]
    assert said(BEFORE, [])["Boards that left"] == [NEWS]


def test_confidence_hides_changes_but_no_leader():
    unsure = [result("birch", "Bark", score, row=row, confidence=0.4) for row, score in enumerate(("90.0", "70.0"))]
    unsure.append(result("birch", "Bark", "7.5", confidence=0.4, **ERROR))
    assert list(said(BEFORE, [*BEFORE, *unsure], least=0.8)) == ["New leaders"]


def test_a_long_list_is_cut_and_no_name_steers_the_terminal():
    found = Changes(changes([], HOSTILE_RESULTS), [], [])
    assert all(line.isprintable() for line in change_lines(found))
    assert list(change_lines(found, 2))[1::3] == ["New boards (7):", "  and 5 more"]
