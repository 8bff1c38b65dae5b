import pytest

from telin.errors import TelinError
from telin.io.files.aliases import read_aliases
from telin.link.aliases import Aliases
from tests.builders import linked, paper, rows_of, table, taxonomy_of

DEFINED = "On {task tagging}\nWe use the {dataset Big Tree Bank} ({dataset BTB})."


@pytest.fixture
def aliases(tmp_path):
    def read(*rows):
        (tmp_path / "aliases.csv").write_text("\n".join(["name,alias,same", *rows]), encoding="utf-8")
        return read_aliases(tmp_path / "aliases.csv")

    return read


def two_papers(first, second, text=DEFINED, heads=("F1", "F1")):
    return {
        name: paper(text, table(f"Model | {head}\nOurs | {score}", f"Results on {dataset}."))
        for name, dataset, head, score in zip("ab", (first, second), heads, ("80.5", "81.5"), strict=True)
    }


def boards(papers, **setting):
    return rows_of(linked(papers, **setting).results, "dataset", "metric")


def test_an_acronym_is_its_long_form_unless_the_user_parts_them(aliases):
    papers = two_papers("Big Tree Bank", "BTB")
    assert len(set(boards(papers))) == 1
    assert boards(papers, aliases=aliases("Big Tree Bank,BTB,false")) == [("Big Tree Bank", "F1"), ("BTB", "F1")]


def test_names_that_differ_in_a_number_are_two_unless_the_user_joins_them(aliases):
    papers = two_papers("Oak-10", "Oak 100", "On {task tagging}\nWe use {dataset Oak-10} and {dataset Oak 100}.")
    assert boards(papers) == [("Oak-10", "F1"), ("Oak 100", "F1")]
    assert boards(papers, aliases=aliases("Oak-10,oak-100")) == [("Oak-10", "F1")] * 2


def test_metrics_can_be_joined_and_parted(aliases):
    papers = two_papers("BTB", "BTB", DEFINED + "\nWe give {metric Acc.} too.", heads=("Accuracy", "Acc."))
    assert [metric for _, metric in boards(papers)] == ["Accuracy", "Accuracy"]
    assert [metric for _, metric in boards(papers, aliases=aliases("Accuracy,Acc.,no"))] == ["Accuracy", "Acc."]


def test_both_hold_against_a_taxonomy(aliases, tmp_path):
    taxonomy = taxonomy_of(tmp_path, "Tagging,Big Tree Bank,F1,")
    papers = two_papers("Woods", "BTB")
    found = linked(papers, taxonomy, aliases=aliases("Woods,Big Tree Bank,true"))
    assert rows_of(found.best, "paper", "dataset") == [("a", "Big Tree Bank"), ("b", "Big Tree Bank")]
    found = linked(two_papers("Big Tree Bank", "BTB"), taxonomy, aliases=aliases("Big Tree Bank,BTB,false"))
    assert rows_of(found.best, "paper") == [("a",)]


def test_an_alias_is_not_found_inside_a_longer_name(aliases):
    assert aliases("Elm,Oak").rewritten("Oak, Oak-2, Oakland, oak.") == "Elm, Oak-2, Oakland, Elm."


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (["Oak,"], "line 2: the alias is empty"),
        (["Oak,Elm,maybe"], "line 2: same is 'maybe'"),
        (["Oak,Ash", "Elm,Ash"], "line 3: 'Ash' is already an alias of 'Oak'"),
        (["Oak,Elm", "Elm,Ash", "Oak,Ash,false"], "line 4: .* both one name and two"),
    ],
)
def test_a_bad_file_is_refused_with_its_line(aliases, rows, message):
    with pytest.raises(TelinError, match=f"aliases.csv, {message}"):
        aliases(*rows)


def test_a_short_acronym_is_no_everyday_word_and_a_parted_metric_stays_a_metric(aliases):
    assert aliases("Inception Score,IS").rewritten("IS is high") == "Inception Score is high"
    papers = two_papers("BTB", "BTB", heads=("CER", "WER"))
    found = linked(papers, aliases=aliases("CER,WER,false")).results
    assert rows_of(found, "metric", "higher_is_better") == [("CER", "False"), ("WER", "False")]


def test_a_name_stands_as_it_is_typed(aliases):
    papers = two_papers("HarborNews", "HarborNews", "On {task tagging}\nWe use {dataset HarborNews}.")
    assert boards(papers, aliases=aliases("Harbor Corpus,HarborNews")) == [("Harbor Corpus", "F1")] * 2


@pytest.mark.slow
def test_a_long_file_is_gone_through_once_and_its_first_fault_is_named(aliases, monkeypatch):
    checks, conflict = [], Aliases.conflict
    monkeypatch.setattr(Aliases, "conflict", lambda self: checks.append(1) or conflict(self))
    rows = ["Oak,Elm,false", *(f"set{number + 1}x,set{number}x" for number in range(20_000))]
    assert (aliases(*rows).rewritten("On set0x and Oak"), len(checks)) == ("On set20000x and Oak", 1)
    with pytest.raises(TelinError, match=r"line 503: 'set0x' and 'set9x' would be both"):
        aliases(*rows[:501], "set0x,set9x,false", *rows[501:1000])
