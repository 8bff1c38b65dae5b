import json
import lzma
import random
from dataclasses import replace

import pytest

from telin.errors import TelinError
from telin.lab.latex.table_styles import Rules, TableStyle, tabular
from telin.lab.latex.tables import source_tables, with_maths_restored
from telin.lab.latex.text import escaped, plain_text
from telin.lab.training.layout.corpus import source_papers
from telin.lab.training.layout.documents import DocumentWriter

TABLE = r"""
\begin{table*}[t]\caption{Scores on \textbf{two} sets.\label{t}}
\resizebox{\linewidth}{!}{\begin{tabular}{@{}l|cc@{}}\toprule
\multirow{2}{*}{Model} & \multicolumn{2}{c}{Q\&A} \\ \cmidrule(lr){2-3}
 & EM & F1 \\[2pt] \midrule
\begin{tabular}{c}Big\\net\end{tabular} & \textbf{70.1} & 71.2  0.3 \\
Small \\ \bottomrule
\end{tabular}}\end{table*}
"""
PAPER = (
    r"\title{A {\em new} net}\begin{document}\section{Method}"
    + "\n\n".join(
        f"Paragraph {n} says that the model reads each of the words in turn, and then guesses again." for n in range(12)
    )
    + TABLE
)


def write_corpus(path, *papers):
    with lzma.open(path, "wt") as file:
        file.writelines(json.dumps({"paper": "x", "latex": latex}) + "\n" for latex in papers)
    return path


def test_a_table_becomes_a_grid_with_spans():
    (table,) = source_tables(TABLE)
    assert [(cell.row, cell.col, cell.row_span, cell.col_span, cell.text) for cell in table.cells] == [
        (0, 0, 2, 1, "Model"),
        (0, 1, 1, 2, "Q&A"),
        (1, 1, 1, 1, "EM"),
        (1, 2, 1, 1, "F1"),
        (2, 0, 1, 1, "Big net"),
        (2, 1, 1, 1, "70.1"),
        (2, 2, 1, 1, "71.2 0.3"),
        (3, 0, 1, 1, "Small"),
        (3, 1, 1, 1, ""),
        (3, 2, 1, 1, ""),
    ]
    assert [cell.text for cell in table.cells if cell.bold] == ["70.1"]
    assert (table.caption, table.header_rows) == ("Scores on two sets.", 2)


def test_a_row_span_stops_at_text_below_it():
    (table,) = source_tables(TABLE.replace(r"\multirow{2}", r"\multirow{9}"))
    assert table.cells[0].row_span == 2


def test_a_stripped_spread_gets_its_sign_back():
    table = with_maths_restored(source_tables(TABLE)[0], random.Random(0))
    assert "71.2 ± 0.3" in [cell.text for cell in table.cells]


@pytest.mark.parametrize("rules", Rules)
def test_a_grid_survives_typesetting_in_any_style(rules):
    (table,) = source_tables(TABLE)
    latex = tabular(table, TableStyle(rules, 1, "", "", "c", 6, 1, double_rule=True), random.Random(0))
    (again,) = source_tables(rf"\begin{{table}}{latex}\end{{table}}")
    assert replace(again, caption=table.caption, ruled_rows=table.ruled_rows) == table


def test_no_command_of_a_source_reaches_tex():
    assert escaped(plain_text(r"\input{notes} 5\% of $x^2_i$ \\ \textcolor{red}{a~b}")) == r"notes 5\% of x2\_i a b"
    assert escaped(r"\input{notes}") == "inputnotes"


def test_papers_too_thin_to_fill_a_page_are_passed_over(tmp_path):
    (paper,) = source_papers(write_corpus(tmp_path / "papers.xz", r"\title{Empty}", PAPER))
    assert (paper.title, paper.headings, len(paper.paragraphs)) == ("A new net", ("Method",), 12)


def test_a_corpus_that_is_not_compressed_is_refused(tmp_path):
    (tmp_path / "papers.xz").write_text("plain text, long enough to be taken for a header")
    with pytest.raises(TelinError, match="not an xz file"):
        list(source_papers(tmp_path / "papers.xz"))


def test_a_document_follows_from_its_seed_and_has_balanced_braces(tmp_path):
    (paper,) = source_papers(write_corpus(tmp_path / "papers.xz", PAPER))
    documents = [DocumentWriter(paper, paper.tables, random.Random(seed)).latex() for seed in [0, *range(20)]]
    assert documents[0] == documents[1] != documents[2]
    assert all(latex.count("{") == latex.count("}") for latex in documents)
