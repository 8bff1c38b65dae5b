from telin.read.layout.body import PageLayout, text_blocks, title_lines
from telin.read.layout.sentences import cited_labels, paper_text, split_sentences
from telin.records import Box, Region, RegionKind, Table, TextLine

LEFT, RIGHT, WIDE = (50, 290), (310, 550), (50, 550)


def page(number, *items, tables=()):
    """Each item is a region: its kind, column, top, lines and, optionally, type size."""
    lines, regions = [], []
    for kind, (left, right), top, texts, *size in items:
        for index, text in enumerate(texts):
            box = Box(left, top + 12 * index, right, top + 12 * index + 10)
            lines.append(TextLine(text, box, size[0] if size else 10, bold=kind == "heading"))
        regions.append(Region(RegionKind(kind), Box(left, top, right, top + 12 * len(texts)), 0.9))
    return PageLayout(number, 800, tuple(lines), tuple(regions), tables)


def sentences(*pages):
    return [(one.section, one.text) for one in paper_text([], text_blocks(pages), []).sentences[1:]]


def test_a_sentence_runs_from_the_left_column_into_the_right_past_a_figure():
    found = sentences(
        page(
            1,
            ("figure", RIGHT, 200, ["the labels of an axis in a plot"]),
            ("caption", RIGHT, 220, ["Figure 1: A plot of the loss."]),
            ("paragraph", RIGHT, 250, ["tion that ends in the other column."]),
            ("heading", LEFT, 200, ["1 Method"]),
            ("paragraph", LEFT, 300, ["This is a rather long explana-"]),
        )
    )
    assert found == [
        ("1 Method", "This is a rather long explanation that ends in the other column."),
        ("1 Method", "Figure 1: A plot of the loss."),
    ]


def test_a_hyphen_stays_where_the_paper_writes_one():
    lines = ["We use self-attention and more self-", "attention on Foo-", "Net."]
    assert sentences(page(1, ("paragraph", WIDE, 300, lines))) == [
        ("", "We use self-attention and more self-attention on Foo-Net.")
    ]


def test_references_running_heads_and_footnotes_are_left_out_and_an_appendix_is_not():
    def head(number):
        return ("paragraph", WIDE, 30, [f"Published as a paper at a venue, page {number}"])

    found = sentences(
        page(
            1,
            head(1),
            ("paragraph", WIDE, 200, ["The body is kept as it stands."]),
            ("heading", WIDE, 300, ["References"]),
            ("paragraph", WIDE, 320, ["Someone. A title of a paper. 2019."]),
        ),
        page(
            2,
            head(2),
            ("heading", WIDE, 200, ["A More results"]),
            ("paragraph", WIDE, 220, ["The appendix is kept as well."]),
            ("paragraph", WIDE, 700, ["A note in small type."], 8),
        ),
    )
    assert [text for _, text in found] == ["The body is kept as it stands.", "The appendix is kept as well."]


def test_a_table_of_contents_is_left_out_and_an_ellipsis_is_not():
    contents = ["2.2 Learning on the base model . . . . . . . . . . 5", "2.3 Results on HarborNews........ 9"]
    text = "We train the models 1, . . . , n and more...."
    assert sentences(page(2, ("paragraph", WIDE, 200, contents), ("paragraph", WIDE, 300, [text]))) == [("", text)]


def test_the_title_is_the_largest_heading_and_not_a_larger_banner():
    first = page(
        1,
        ("figure", WIDE, 20, ["Journal of Things"], 19),
        ("heading", WIDE, 100, ["A Title in", "Two Lines*"], 17),
        ("paragraph", WIDE, 130, ["Author Names"], 12),
    )
    assert title_lines(first) == ["A Title in", "Two Lines"]


def test_a_table_is_tied_to_its_caption_and_the_sentences_that_cite_it():
    table = Table(1, Box(50, 400, 550, 450), (), "Table 2: Results. Higher is better.", Box(50, 460, 550, 472), "2")
    only = page(
        1,
        ("paragraph", WIDE, 200, ["Table 12 is another one. See Tab. 2 for the scores."]),
        ("paragraph", WIDE, 410, ["words that stand in the table"]),
        tables=(table,),
    )
    text = paper_text(["Title"], text_blocks([only]), [table])
    assert [text.sentences[index].text for index in text.citations[0]] == ["See Tab. 2 for the scores."]
    assert [sentence.text for sentence in text.sentences[-2:]] == ["Table 2: Results.", "Higher is better."]
    assert len(text.sentences) == 5


def test_citations_of_several_tables():
    assert cited_labels("Tables 1, 2 and 5, TABLE IV, Table A1 and Tables 7-9") == {*"125789", "IV", "A1"}


def test_a_decimal_ends_no_sentence_and_a_footnote_mark_does_not_hide_an_end():
    assert split_sentences("We reach 93.2 F1 here.2 It is new.") == ["We reach 93.2 F1 here.2", "It is new."]


def test_abbreviations_end_no_sentence():
    assert split_sentences("Li et al. (2019) use it, e.g. BERT. It scores 7.5. Fig. A shows it.") == [
        "Li et al. (2019) use it, e.g. BERT.",
        "It scores 7.5.",
        "Fig. A shows it.",
    ]
