from dataclasses import replace
from decimal import Decimal

import pytest

from telin.link.facts import Facts, NumberKey, PaperFacts
from telin.read.tables.faults import faulty_cells
from telin.records import DAMAGED_FONT, EntityType
from telin.review.orders import Order
from telin.review.queue import Queue
from telin.run.link import LinkOptions, link
from telin.run.problems import doubtful_tables
from tests.builders import link_models, linked, paper, table

TEXT = "FooNet: A Model for {task image classification}\nWe propose {model FooNet}."
CAPTION = "Table 1: Accuracy compared with the state of the art."
SOUND = """Model | CIFAR-10 | CIFAR-100 | SVHN
BarNet [1] | 91.3 | 70.4 | 95.6
BazNet [2] | 92.8 | 72.1 | 96.2
QuxNet [3] | 93.5 | 75.9 | 96.7
FooNet (ours) | 96.4 | 81.2 | 98.5"""


def misread(printed, read):
    return paper(TEXT, table(SOUND.replace(printed, read), CAPTION))


def in_doubt(results):
    return {str(one.score) for one in results if not one.ranked}


@pytest.mark.parametrize(
    ("printed", "read", "faulty"),
    [
        ("72.1", "�72.1", ["�72.1"]),
        ("72.1 | 96.2", "72.1 96.2 | <", ["72.1 96.2"]),
        ("72.1 | 96.2", "72.196.2 | <", ["72.196.2"]),
        ("72.1 | 96.2", "72.1 −96.2 | <", ["72.1 −96.2"]),
        ("BazNet [2] | 92.8", "BazNet92.8 |", ["BazNet92.8"]),
        ("CIFAR-100 | SVHN", "CIFAR-100 SVHN | <", ["CIFAR-100 SVHN"]),
        ("BazNet [2] | 92.8", "GPT-3.5 |", []),
        ("BazNet [2] | 92.8", "Baz 1.5 |", []),
        ("72.1", "72.1 −0.4", []),
        ("72.1", "72.1 ± 0.4", []),
        ("CIFAR-100 | SVHN", "Mean accuracy | <", []),
    ],
)
def test_which_cells_are_faulty(printed, read, faulty):
    assert [cell.text for cell in faulty_cells(table(SOUND.replace(printed, read)))] == faulty


@pytest.mark.parametrize(
    ("printed", "read", "touched"),
    [
        ("BazNet", "BazNet", set()),
        ("BazNet", "Baz�et", {"92.8", "72.1", "96.2"}),
        ("BazNet [2] | 92.8", "BazNet 92.8 | <", {"72.1", "96.2"}),
        ("SVHN", "SVHN �", {"95.6", "96.2", "96.7", "98.5"}),
        ("BazNet [2] | 92.8 | 72.1", "BazNet FirNet | 92.8 92.9 | 72.1 72.3", {"96.2"}),
    ],
)
def test_only_the_numbers_touched_are_not_ranked(printed, read, touched):
    assert in_doubt(linked(misread(printed, read)).results) == touched


def test_the_reasons_are_given():
    found = linked(misread("BazNet [2] | 92.8", "Baz�et | �92.8"))
    assert {one.remark for one in found.results if one.row == 2} == {
        "its label 'Baz�et' holds a glyph that could not be read"
    }
    assert doubtful_tables(misread("72.1", "�72.1")) == [
        "1 table has fused cells or unreadable glyphs (page 1): the numbers touched are not ranked"
    ]
    assert [one.reason for one in linked(misread("72.1", "�72.1")).rejections] == [
        "it holds a glyph that could not be read"
    ]
    assert doubtful_tables(misread("72.1", "72.1")) == []


def test_a_fused_head_is_the_reason_before_what_follows_from_it():
    found = linked(misread("CIFAR-100 | SVHN", "CIFAR-100 SVHN | <")).results
    assert {one.remark for one in found if one.col > 1} == {
        "its head 'CIFAR-100 SVHN' seems to hold the text of several cells"
    }


def test_an_answer_that_gives_what_was_misread_lifts_the_doubt():
    label, head = NumberKey(1, 2, 1, 0), NumberKey(1, 1, 3, 0)
    read = paper(TEXT, table(SOUND.replace("BazNet", "Baz�et").replace("SVHN", "SVHN �"), CAPTION))
    answers = PaperFacts(
        models={label: "BazNet"},
        names={head: {EntityType.DATASET: "SVHN"}},
        scores={label._replace(col=2): Decimal("72.1")},
    )
    answered = link({"p": read}, LinkOptions(), *link_models(), Facts({"p": answers}))
    assert in_doubt(answered.results) == {"72.1", "96.2", "96.7", "98.5"}


def test_a_file_with_a_damaged_font_keeps_its_numbers_and_ranks_none():
    sound = paper(TEXT, table(SOUND, CAPTION))
    assert in_doubt(linked(sound).results) == set()
    assert len(in_doubt(linked(replace(sound, problems=(DAMAGED_FONT,))).results)) == 12


def test_a_table_in_doubt_is_reviewed_first():
    vague = table("Model | A | B\nBarNet | 1.5 | 2.5\nFooNet (ours) | 2.5 | 3.5", "Table 2: Results.")
    read = paper(TEXT, vague, replace(table(SOUND.replace("BazNet", "Baz�et"), CAPTION), page=2))
    proposals = linked(read).proposals
    first, _ = Queue(dict.fromkeys(proposals, read), proposals).waiting(proposals, [], Facts(), Order.INFLUENCE)
    assert (first.table, first.faults) == (2, 1)
