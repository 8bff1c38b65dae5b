from telin.read.layout.body import PageLayout, plain_title, text_blocks
from telin.read.layout.plain_regions import plain_regions
from telin.records import Box, TextLine


def line(text, top, left=50, right=290, size=10, bold=False):
    return TextLine(text, Box(left, top, right, top + size), size, bold)


def blocks(*lines):
    page = PageLayout(2, 800, lines, plain_regions(lines), ())
    return [(block.kind, " ".join(block.lines)) for block in text_blocks([page])]


def test_headings_paragraphs_and_captions_are_told_by_their_type_and_spacing():
    assert blocks(
        line("0.2 0.4 0.6", 200, 100, 200, size=6),
        line("Figure 2: The loss over time,", 215, size=8),
        line("smoothed.", 224, right=90, size=8),
        line("Training Details", 260, right=130, bold=True),
        line("We train all the models for a day, on", 272),
        line("ImageNet-1K.", 284, right=120),
        line("A second paragraph starts with an indent.", 296, left=62),
        line("L = MSE(X, Y)", 320, 120, 220, size=11),
        line("3.1 Other Data", 350, right=120),
    ) == [
        ("caption", "Figure 2: The loss over time, smoothed."),
        ("heading", "Training Details"),
        ("paragraph", "We train all the models for a day, on ImageNet-1K."),
        ("paragraph", "A second paragraph starts with an indent."),
        ("heading", "3.1 Other Data"),
    ]


def test_text_with_no_spaces_is_a_paragraph_too():
    assert blocks(line("机器翻译是自然语言处理的任务", 200)) == [("paragraph", "机器翻译是自然语言处理的任务")]


def test_a_title_under_a_banner_is_left_to_the_layout_model():
    title, byline = line("A Title of a Paper", 100, size=15, bold=True), line("Ann Ash", 130, size=12, bold=True)
    assert plain_title([title, byline], 800) == [title]
    assert plain_title([line("Journal of Things", 30, size=19), title, byline], 800) == []


def test_the_authors_are_no_text():
    title = line("Learning to read the tables of papers", 100, size=15, bold=True)
    lines = (
        title,
        line("Ann Ash, Oak University", 130, size=12, bold=True),
        line("Abstract", 200, right=100, bold=True),
        line("We read the tables of papers, and rank the scores in them.", 220),
    )
    page = PageLayout(1, 800, lines, plain_regions(lines, [title]), ())
    assert [(block.kind, *block.lines) for block in text_blocks([page])] == [
        ("heading", title.text),
        ("heading", "Abstract"),
        ("paragraph", "We read the tables of papers, and rank the scores in them."),
    ]


def test_capitals_and_initials_in_the_references_are_no_headings():
    assert blocks(
        line("References", 200, bold=True),
        line("[3] ASH, A., AND BIRCH, B.", 230),
        line("C. Cedar. A title of a paper.", 260),
        line("ICASSP, 2018.", 275),
        line("I. Elm and A. Larch. The many faces of trees", 290),
        line("URL https://harbor.example/trees", 305, size=11),
        line("Appendix", 320, bold=True),
        line("The text goes on after them.", 350),
    ) == [("heading", "Appendix"), ("paragraph", "The text goes on after them.")]
