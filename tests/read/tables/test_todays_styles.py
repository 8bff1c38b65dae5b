"""Tables as TeX sets them in recent papers, each with a look that is easily misread."""

import shutil

import pytest

from telin.io.export.table_csv import table_rows
from telin.lab.training.layout.typeset import run_pdflatex
from telin.read.pdf import open_pdf
from telin.read.tables.reader import load_table_reader

pytestmark = pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs TeX Live")

PREAMBLE = r"""\documentclass{article}\usepackage[table]{xcolor}\usepackage{graphicx,booktabs,multirow,amssymb}
\newcommand\lines[1]{\begin{tabular}{@{}c@{}}#1\end{tabular}}\pagestyle{empty}\begin{document}"""
LOOKS = {"times": ("ptm", 1), "small palatino": ("ppl", 0.72), "large modern": ("cmr", 1.15)}

# A case is its padding, columns and source, and the rows that it must give.
CASES = {
    "heads a space apart": (
        1.3,
        "lcccc",
        r"""& Oak & HazelSwag & WillowGrande & Elm-e \\ \midrule
        Alder 7B & 60.5 & 78.9 & 70.2 & 68.8 \\
        Birch 13B & 79.3 & 79.2 & 70.1 & 71.0 \\ Cedar & 83.7 & 80.8 & 74.9 & 75.2""",
        "|Oak|HazelSwag|WillowGrande|Elm-e;Alder 7B|60.5|78.9|70.2|68.8;Birch 13B|79.3|79.2|70.1|71.0;"
        "Cedar|83.7|80.8|74.9|75.2",
    ),
    "heads that their author pushed together": (
        5,
        "lccc",
        r"""& Oak & \hspace{-.3em}HazelSwag\hspace{-.1em} & \hspace{-.65em}WillowGrande\hspace{-.9em} \\ \midrule
        Alder & 60.5 & 78.9 & 70.2 \\ Birch & 79.3 & 79.2 & 70.1""",
        "|Oak|HazelSwag|WillowGrande;Alder|60.5|78.9|70.2;Birch|79.3|79.2|70.1",
    ),
    "arrows between tight heads": (
        1.5,
        "lccc",
        r"""Method & WVMOS $\uparrow$ & CER $\downarrow$ & SSIM $\uparrow$ \\ \midrule
        Alder & 3.68 & 8.51 & 0.755 \\ Birch & 3.19 & 91.7 & 0.674 \\ Cedar & 3.48 & 10.6 & 0.727""",
        "Method|WVMOS ↑|CER ↓|SSIM ↑;Alder|3.68|8.51|0.755;Birch|3.19|91.7|0.674;Cedar|3.48|10.6|0.727",
    ),
    "a short head with no rule": (
        5,
        "lccc",
        r"""\multirow{2}{*}{Model} & \multicolumn{3}{c}{Grove} \\ & Easy & Medium & Hard \\ \midrule
        Alder & 4.24 & 5.07 & 11.29 \\ Birch & 4.39 & 3.35 & 8.79""",
        "Model|Grove|Grove|Grove;Model|Easy|Medium|Hard;Alder|4.24|5.07|11.29;Birch|4.39|3.35|8.79",
    ),
    "a head over its short rule": (
        4,
        "lccccc",
        r"""\multirow{2}{*}{Model} & \multicolumn{5}{l}{\hspace{7em}Answers (F1)} \\ \cmidrule(lr){2-6}
        & One Hop & Two Hop & Time & Open & All \\ \midrule
        \rowcolor{blue!15} Alder & 95.1 & 85.8 & 92.6 & 75.4 & 87.9 \\ Birch & 10.2 & 12.8 & 16.1 & 19.5 & 13.9""",
        "Model" + "|Answers (F1)" * 5 + ";Model|One Hop|Two Hop|Time|Open|All;Alder|95.1|85.8|92.6|75.4|87.9;"
        "Birch|10.2|12.8|16.1|19.5|13.9",
    ),
    "a head that its author set too narrow": (
        6,
        "lccccc",
        r"""\multirow{2}{*}{Model} & \multicolumn{4}{c}{Context Window} & \\ & 4k & 32k & 64k & 96k & 192k \\ \midrule
        Alder & 7.87 & 7.89 & 15.87 & 43.57 & 96.21 \\ Birch & 5.24 & 5.30 & 5.59 & 5.80 & 7.05""",
        "Model" + "|Context Window" * 5 + ";Model|4k|32k|64k|96k|192k;Alder|7.87|7.89|15.87|43.57|96.21;"
        "Birch|5.24|5.30|5.59|5.80|7.05",
    ),
    "a label wrapped by hand": (
        6,
        "lcc",
        r"""Method & Score & SR \\ \midrule Alder & 62.3 & 30.1 \\ Birch & 66.6 & 40.0 \\ \midrule
        Human & \multirow{2}{*}{82.1} & \multirow{2}{*}{59.6} \\ Expert & & """,
        "Method|Score|SR;Alder|62.3|30.1;Birch|66.6|40.0;Human Expert|82.1|59.6",
    ),
    "wrapped labels of groups": (
        6,
        "clcc",
        r"""Kind & Method & EM & F1 \\ \midrule
        \multirow{2}{*}{\lines{Simple\\Baselines}} & Alder & 14.2 & 5.4 \\ & Birch & 28.5 & 50.3 \\ \midrule
        \multirow{4}{*}{\lines{Tuned\\Models}} & Cedar & 32.3 & 33.1 \\ & Elm & 52.1 & 52.8 \\
        & Fir & 62.0 & 63.5 \\ & Oak & 57.1 & 66.1""",
        "Kind|Method|EM|F1;Simple Baselines|Alder|14.2|5.4;Simple Baselines|Birch|28.5|50.3;"
        "Tuned Models|Cedar|32.3|33.1;Tuned Models|Elm|52.1|52.8;Tuned Models|Fir|62.0|63.5;Tuned Models|Oak|57.1|66.1",
    ),
    "labels with small ends": (
        6,
        "lcc",
        r"""& Sums & Words \\ \midrule Direct \textsubscript{Alder} & 19.7 & 5.0 \\
        CoT \textsubscript{Birch-20B} & 4.1 & 3.3 \\
        CoT \textsubscript{Cedar-137B} & 17.1 & 9.9 \\ CoT \textsubscript{Elm} & 65.6 & 23.1 \\ Ours & 72.0 & 61.2""",
        "|Sums|Words;Direct Alder|19.7|5.0;CoT Birch-20B|4.1|3.3;CoT Cedar-137B|17.1|9.9;"
        "CoT Elm|65.6|23.1;Ours|72.0|61.2",
    ),
    "a size that shaded rows share": (
        6,
        "lccc",
        r"""Model & Size & EM & F1 \\ \midrule Alder & 7B & 66.5 & 75.4 \\
        \rowcolor{blue!10} Birch & & 76.2 & 76.3 \\ \rowcolor{blue!10} + Feedback & & 81.1 & 82.7 \\
        \rowcolor{blue!10} + Critic & & 87.2 & 86.2 \\
        \rowcolor{blue!10} + Oracle & \multirow{-4}{*}{6.7B} & 89.7 & 87.3""",
        "Model|Size|EM|F1;Alder|7B|66.5|75.4;Birch|6.7B|76.2|76.3;+ Feedback|6.7B|81.1|82.7;+ Critic|6.7B|87.2|86.2;"
        "+ Oracle|6.7B|89.7|87.3",
    ),
    "a first row with no rule over its label": (
        6,
        "lcccc",
        r"""& Code & Vote & Algebra & Overall \\ \cline{2-5} Alder & $\times$ & $\times$ & - & 42.20 \\ \hline
        Birch & $\times$ & $\times$ & 14.6 & 34.12 \\ Cedar & $\checkmark$ & $\times$ & 23.4 & 50.36""",
        "|Code|Vote|Algebra|Overall;Alder|×|×|-|42.20;Birch|×|×|14.6|34.12;Cedar|✓|×|23.4|50.36",
    ),
    "a long label under a wide head": (
        3,
        "lrr",
        r"""Agent & \llap{Engagement} & Injury \\ \midrule Expert & 100 & 44 \\ Self-Reinforcement (SR) & 78 & 67 \\
        Behaviour Cloning (BC) & 89 & 11""",
        "Agent|Engagement|Injury;Expert|100|44;Self-Reinforcement (SR)|78|67;Behaviour Cloning (BC)|89|11",
    ),
    "a centred title over one column": (
        6,
        "lccc",
        r"""Task & Few & Auto & Ours \\ \midrule Oak & 70.6 & 51.4 & 71.0 \\ \midrule \multicolumn{4}{c}{Grove} \\
        \midrule Elm & 41.0 & 43.9 & 63.4 \\ Fir & 62.1 & 41.4 & 76.7""",
        "Task|Few|Auto|Ours;Oak|70.6|51.4|71.0;Grove|Grove|Grove|Grove;Elm|41.0|43.9|63.4;Fir|62.1|41.4|76.7",
    ),
    "heads wrapped by hand": (
        4,
        "lccc",
        r"""& Alder- & Birch & Cedar \\ & Large & V3 & o1-mini \\ \midrule Oak & 88.3 & 87.2 & 88.5 \\
        Elm & 88.9 & 88.0 & 89.1""",
        "|Alder-Large|Birch V3|Cedar o1-mini;Oak|88.3|87.2|88.5;Elm|88.9|88.0|89.1",
    ),
    "small changes after arrows": (
        4,
        "lll",
        r"""Method & Tuned & Fixed \\ \midrule Alder & 83.4 & 65.0 \\ Birch & 83.6 {\tiny$\uparrow$\ \,0.4\%} & 67.1 \\
        Cedar & 83.7 {\tiny$\uparrow$\ \,0.4\%} & 67.3 \\ Elm & 83.9 {\tiny$\uparrow$\ \,0.7\%} & 67.8""",
        "Method|Tuned|Fixed;Alder|83.4|65.0;Birch|83.6 ↑ 0.4%|67.1;Cedar|83.7 ↑ 0.4%|67.3;Elm|83.9 ↑ 0.7%|67.8",
    ),
    "radicals for ticks": (
        6,
        "lccc",
        r"""Method & RGB & Flow & mAP \\ \midrule Alder & $\surd$ & & 39.7 \\ Birch & $\surd$ & $\surd$ & 42.4 \\
        Cedar & & $\surd$ & 47.5""",
        "Method|RGB|Flow|mAP;Alder|√||39.7;Birch|√|√|42.4;Cedar||√|47.5",
    ),
}


@pytest.fixture(scope="module")
def grids(tmp_path_factory):
    pages = {
        (name, look): rf"""\begin{{table}}\centering\caption{{Results.}}\medskip\scalebox{{{scale}}}{{
        \fontfamily{{{family}}}\small\tabcolsep={padding}pt
        \begin{{tabular}}{{{columns}}}\toprule {source} \\ \bottomrule\end{{tabular}}}}\end{{table}}\clearpage"""
        for name, (padding, columns, source, _) in CASES.items()
        for look, (family, scale) in LOOKS.items()
    }
    folder, reader = tmp_path_factory.mktemp("styles"), load_table_reader()
    with open_pdf(run_pdflatex("".join([PREAMBLE, *pages.values(), r"\end{document}"]), folder, folder)) as document:
        read = [[table_rows(table) for table in reader.read(page, ())] for page in document.pages()]
    return dict(zip(pages, read, strict=True))


@pytest.mark.parametrize("look", LOOKS)
@pytest.mark.parametrize("name", CASES)
def test_the_grid_is_right(grids, name, look):
    assert grids[name, look] == [[row.split("|") for row in CASES[name][3].split(";")]]
