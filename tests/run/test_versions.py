import pytest

from telin.records import Paper, Sentence
from telin.run.versions import later_versions, shared_phrases

TEXT = " ".join(f"We tag the words of a sentence by ring {letter}." for letter in "abcdefghijklmnop")
OTHER_TEXT = "Here are the proofs and more plots, for which there was no room elsewhere."
BOTH = ("Ann Ash", "Bo Birch")


def paper(authors=BOTH, text=TEXT, title="RingNet: Tagging by Rings", created="", **fields):
    sentences = Sentence(title, 1), Sentence(text, 1)
    return Paper(title, 1, sentences, authors=authors, created=created, **{"date": created[:10]} | fields)


def superseded(**papers):
    files = {name: (f"{name}.pdf", one) for name, one in papers.items()}

    def shared(*names):
        return shared_phrases(*(files[name][1] for name in names))

    assert later_versions(files, shared) == later_versions(dict(reversed(files.items())), shared)
    return later_versions(files, shared)


def test_the_versions_in_the_names_count_before_the_dates():
    found = superseded(
        x_v9=paper(created="2024-05-01T10:00:00"), x_v10=paper(created="2023-01-01T10:00:00"), xV2=paper()
    )
    assert found == {"x_v9": "x_v10", "xV2": "x_v10"}


def test_else_the_file_that_was_made_later_counts():
    early, late = paper(created="2024-05-01T10:00:00"), paper(created="2024-05-01T10:05:00")
    assert superseded(x_v1=early, final=late) == {"x_v1": "final"}
    assert superseded(x=paper(), x_v2=paper()) == {"x": "x_v2"}


@pytest.mark.parametrize(
    "later",
    [
        paper(("BO BIRCH", "Cy Cedar", "Ann Ash")),
        paper(()),
        paper(title="RINGNET - Tagging By Rings", text=f"{TEXT} {OTHER_TEXT}"),
    ],
)
def test_a_version_may_gain_authors_and_text(later):
    assert superseded(x_v1=paper(), x_v2=later) == {"x_v1": "x_v2"}


@pytest.mark.parametrize(
    "other",
    [
        paper(("Ann Ash", "Cy Cedar")),
        paper((), OTHER_TEXT),
        paper(text=OTHER_TEXT),
        paper(title="RingNet 2: Tagging by Rings"),
    ],
)
def test_a_namesake_a_supplement_and_a_sequel_are_other_papers(other):
    assert superseded(x_v1=paper(), x_v2=other) == {}


def test_papers_with_no_title_or_little_else_or_with_two_ids_stay_two():
    assert superseded(a=paper((), OTHER_TEXT), b=paper((), OTHER_TEXT)) == {}
    assert superseded(a=paper(title=""), b=paper(title="")) == {}
    assert superseded(a=paper(arxiv_id="2101.00001v1"), b=paper(arxiv_id="2102.00002v1")) == {}


def test_the_published_version_replaces_all_of_arxivs():
    first, second = (paper(arxiv_id=f"2101.00001v{version}", date="2021-01") for version in (1, 2))
    assert superseded(a=first, b=second, acl=paper(created="2021-07-01T10:00:00")) == {"a": "acl", "b": "acl"}


def test_where_neither_names_an_author_the_files_names_must_tell():
    text = " ".join(f"We tag the words by ring {one}{two}." for one in "abcd" for two in "abcdefg")
    first, second = paper((), text, created="2024-05-01T10:00:00"), paper((), text, created="2024-05-01T10:05:00")
    assert superseded(rings=first, chains=second) == {}
    assert superseded(x_v1=first, x_v2=second) == {"x_v1": "x_v2"}


def test_with_a_title_and_text_two_such_papers_are_one():
    assert superseded(a=paper(arxiv_id="2101.00001v1"), b=paper(arxiv_id="2101.00001v2")) == {"a": "b"}
    assert superseded(a=paper(), b=paper(created="2024-05-01T10:00:00")) == {"a": "b"}
