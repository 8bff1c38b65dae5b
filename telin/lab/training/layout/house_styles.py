"""The look of a whole document: class, fonts, margins, and the form of its headings and captions."""

import random
from dataclasses import dataclass

from telin.lab.training.layout.marks import MARK_MACROS

_PAPER_FONTS = {"times": 10, "mathptmx": 3, "lmodern": 4, "mathpazo": 1, "charter": 1}
_SANS = r"\usepackage{helvet}\def\familydefault{\sfdefault}"
_PACKAGES = r"""
\usepackage[table]{xcolor}
\usepackage{amsmath,amssymb,graphicx,array,booktabs,multirow,wrapfig,algpseudocode,lineno}
\pdfcompresslevel=0 \pdfobjcompresslevel=0 \sloppy
\def\topfraction{.95}\def\dbltopfraction{.95}\def\bottomfraction{.7}\def\textfraction{.05}
\def\floatpagefraction{.75}\def\dblfloatpagefraction{.75}\extrafloats{100}
\setcounter{topnumber}{4}\setcounter{dbltopnumber}{3}\setcounter{totalnumber}{6}
\newbox\fitbox
\def\fit#1#2#3{\sbox\fitbox{#3}%
  \ifdim\wd\fitbox>#1\relax\sbox\fitbox{\resizebox{#1}{!}{\usebox\fitbox}}\fi
  \ifdim\dimexpr\ht\fitbox+\dp\fitbox\relax>#2\relax\sbox\fitbox{\resizebox*{!}{#2}{\usebox\fitbox}}\fi
  \usebox\fitbox}
\def\centreifshort#1{\sbox\fitbox{#1}\ifdim\wd\fitbox<\linewidth\centering\fi#1}
"""


@dataclass(frozen=True, slots=True)
class HouseStyle:
    preamble: str
    two_columns: bool
    report: bool
    """A plain report, as a word processor sets it, and no paper."""
    line_numbers: bool
    small_capitals: bool
    """Centred headings and table captions in small capitals, as the IEEE's."""
    heading_font: str
    caption_font: str
    caption_label: str
    """A format string that takes the label, such as "Table 2"."""
    caption_gap: int
    captions_above: float
    """The share of the tables whose caption stands above them."""


def random_house_style(rng: random.Random, running_head: str) -> HouseStyle:
    document_class = rng.choices(["article", "IEEEtran", "llncs", "elsarticle", "report"], [11, 2, 2, 1, 2])[0]
    report = document_class == "report"
    two_columns = document_class == "IEEEtran" or (document_class in ("article", "elsarticle") and rng.random() < 0.62)
    size = rng.choice([10, 11, 12] if report else [10, 10, 11])
    options = f"{size}pt,{'twocolumn' if two_columns else 'onecolumn'}"
    spaced = report or rng.random() < (0.15 if two_columns else 0.6)
    preamble = [
        rf"\documentclass[{options}]{{{document_class}}}",
        _geometry(rng, document_class, two_columns),
        _SANS if rng.random() < (0.55 if report else 0.02) else _paper_font(rng, document_class),
        _PACKAGES,
        MARK_MACROS,
        rf"\parindent=0pt \parskip={rng.uniform(4, 9):.1f}pt" if spaced else rf"\parindent={rng.randint(10, 16)}pt",
        rf"\linespread{{{rng.uniform(1, 1.35) if report else rng.uniform(0.91, 1.02):.2f}}}",
        rf"\textfloatsep={rng.randint(7, 22)}pt \dbltextfloatsep=\textfloatsep \intextsep={rng.randint(6, 14)}pt",
        rf"\floatsep={rng.randint(6, 18)}pt \dblfloatsep=\floatsep",
        _head_and_foot(rng, running_head),
    ]
    return HouseStyle(
        preamble="\n".join(preamble),
        two_columns=two_columns,
        report=report,
        line_numbers=rng.random() < 0.06,
        small_capitals=document_class == "IEEEtran",
        heading_font=rng.choice([r"\bfseries"] * 6 + [r"\scshape", r"\sffamily\bfseries"]),
        caption_font=rng.choice([r"\normalsize", r"\normalsize", r"\small", r"\small", r"\footnotesize"])
        + (r"\bfseries" if rng.random() < (0.5 if report else 0.06) else ""),
        caption_label=rng.choice(["{}: ", "{}: ", "{}. ", r"\textbf{{{}.}} ", r"\textit{{{}.}} ", r"\textbf{{{}:}} "]),
        caption_gap=rng.randint(3, 11),
        captions_above=0.9 if report or document_class == "IEEEtran" else rng.choice([0, 0, 0.3, 1, 1]),
    )


def _paper_font(rng: random.Random, document_class: str) -> str:
    font = rng.choices(list(_PAPER_FONTS), list(_PAPER_FONTS.values()))[0]
    return rf"\usepackage{{{'lmodern' if document_class == 'llncs' else font}}}"


def _geometry(rng: random.Random, document_class: str, two_columns: bool) -> str:
    if document_class == "llncs":
        width, height = 347, 560
    elif two_columns:
        width, height = rng.randint(455, 520), rng.randint(640, 700)
    else:
        width, height = rng.choice([397, 397, 430, 470, 490]), rng.randint(610, 670)
    paper = rng.choice(["letterpaper", "letterpaper", "a4paper"])
    gap = rng.randint(12, 26)
    return rf"\usepackage[{paper},textwidth={width}pt,textheight={height}pt,centering,columnsep={gap}pt]{{geometry}}"


def _head_and_foot(rng: random.Random, running_head: str) -> str:
    ruled = rf"\vbox{{\hbox to\textwidth{{\small\strut {rng.choice(['', r'ALIGN'])}{running_head}\hfil}}\hrule}}"
    heads = ["", "", "", ruled.replace("ALIGN", r"\bfseries\hfil "), rf"\footnotesize {running_head}\hfil\thepage"]
    foot = rng.choice(["", r"\hfil\thepage\hfil", r"\hfil\thepage\hfil", rf"\scriptsize {running_head}\hfil\thepage"])
    return (
        rf"\makeatletter\AtBeginDocument{{\def\@oddhead{{{rng.choice(heads)}}}\def\@oddfoot{{{foot}}}"
        r"\let\@evenhead\@oddhead\let\@evenfoot\@oddfoot}\makeatother"
    )
