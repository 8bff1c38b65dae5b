"""A marked LaTeX document of a few pages, put together from a paper's text and many papers' tables."""

import random
from collections.abc import Callable, Sequence

from telin.lab.latex.tables import SourceTable
from telin.lab.latex.text import escaped
from telin.lab.training.layout import distractors
from telin.lab.training.layout.corpus import SourcePaper
from telin.lab.training.layout.distractors import phrase
from telin.lab.training.layout.floats import FloatWriter
from telin.lab.training.layout.house_styles import random_house_style
from telin.lab.training.layout.marks import block, flowing_paragraph
from telin.records import RegionKind


class DocumentWriter:
    def __init__(self, paper: SourcePaper, tables: Sequence[SourceTable], rng: random.Random) -> None:
        self._paper = paper
        self._rng = rng
        self._words = " ".join(paper.paragraphs).split()
        self._style = random_house_style(rng, escaped(paper.title[:60]))
        self._floats = FloatWriter(self._style, tables, paper.captions, self._words, rng)

    def latex(self) -> str:
        rng, style = self._rng, self._style
        parts: dict[Callable[[], str], float] = {
            self._paragraph: 28,
            self._section: 13,
            self._paragraph_with_equation: 0 if style.report else 8,
            self._list: 2.5,
            self._floats.table_float: rng.choice([7, 12, 20]),
            self._floats.figure_float: rng.choice([4, 8]),
            self._wrapped_float: 0 if style.two_columns else 3,
            lambda: distractors.algorithm(self._words, rng): 0 if style.report else 1.6,
        }
        count = 50 if style.two_columns else 32
        body = [write() for write in rng.choices(list(parts), list(parts.values()), k=count)]
        if rng.random() < 0.4:
            body.insert(rng.randrange(count * 3 // 4, count), self._references())
        numbering = r"\linenumbers" if style.line_numbers else ""
        opening = [style.preamble, r"\begin{document}", self._front_matter(), numbering]
        return "\n\n".join([*opening, *body, r"\end{document}"])

    def _text(self) -> str:
        return self._rng.choice(self._paper.paragraphs)

    def _front_matter(self) -> str:
        rng = self._rng
        font = rng.choice([r"\Large\bfseries", r"\Large\bfseries", r"\LARGE\bfseries", r"\LARGE\scshape", r"\Huge"])
        title = block(RegionKind.HEADING, rf"\parbox{{.95\textwidth}}{{\centering{font} {escaped(self._paper.title)}}}")
        if rng.random() < 0.25:
            title = rf"\hrule height{rng.choice([1, 4])}pt\vskip16pt {title}\par\vskip16pt\hrule"
        authors = distractors.author_block(self._words, rng)
        head = rf"{{\centering\vspace*{{{rng.randint(0, 35)}pt}}{title}\par\vskip20pt {authors}\vskip24pt}}"
        if rng.random() < 0.7:
            label = block(RegionKind.HEADING, rf"\large{self._style.heading_font} Abstract")
            abstract = rf"\centerline{{{label}}}\vskip6pt\noindent{rng.choice(['', '', 'ITALIC'])}"
            abstract = abstract.replace("ITALIC", r"\itshape") + flowing_paragraph(self._text())
        else:
            abstract = r"\small\noindent" + flowing_paragraph(self._text(), r"\textbf{Abstract.} ")
        margin = rng.choice([0, 17]) if self._style.two_columns else 32
        return (
            (distractors.margin_stamp(rng) if rng.random() < 0.7 else "")
            + (rf"\twocolumn[{{{head}}}]" if self._style.two_columns else head)
            + rf"{{\leftskip={margin}pt\rightskip={margin}pt {abstract}\par}}"
            + self._section()
        )

    def _heading(self, text: str, *, major: bool) -> str:
        if self._style.small_capitals:
            font = r"\centering\scshape" if major else r"\raggedright\itshape"
        else:
            font = r"\raggedright" + (r"\large" if major else "") + self._style.heading_font
        heading = block(RegionKind.HEADING, rf"\parbox[t]{{\linewidth}}{{{font} {text}}}")
        above, below = self._rng.randint(7, 14), self._rng.randint(3, 8)
        return rf"\par\penalty-200\vskip{above}pt\noindent{heading}\par\nobreak\vskip{below}pt "

    def _section(self) -> str:
        rng = self._rng
        levels = rng.choice([[1], [1], [2], [2], [2], [3], [1, 2]])
        separator = rng.choice([r"\quad ", ". "])
        headings = ""
        for level in levels:
            number = ".".join(str(rng.randint(1, 6)) for _ in range(level)) + separator
            text = escaped(rng.choice(self._paper.headings)[:90])
            headings += self._heading(number + text if rng.random() < 0.85 else text, major=level == 1)
        return headings + rng.choice(["", r"\noindent"]) + flowing_paragraph(self._text())

    def _paragraph(self) -> str:
        rng = self._rng
        if rng.random() < 0.22:
            lead = rf"\textbf{{{escaped(rng.choice(self._paper.headings)[:50])}.}}\enspace "
            return rf"\vskip{rng.choice([0, 3, 7])}pt\noindent" + flowing_paragraph(self._text(), lead)
        paragraph = flowing_paragraph(self._text())
        if rng.random() < 0.12:
            paragraph += rf"\footnote{{{flowing_paragraph(phrase(self._words, rng, 4, 35))}}}"
        return rf"{{\rightskip=0pt plus 4em {paragraph}\par}}" if self._style.report else paragraph

    def _paragraph_with_equation(self) -> str:
        texts = [flowing_paragraph(phrase(self._words, self._rng, 4, 60)) for _ in range(self._rng.randint(2, 4))]
        return texts[0] + "".join(distractors.equation(self._rng) + text for text in texts[1:])

    def _wrapped_float(self) -> str:
        """Enough text follows to pass the float, and the page breaks before a float that would run off it."""
        room = r"\par\penalty0\ifdim\pagetotal>.55\textheight\newpage\fi "
        texts = (flowing_paragraph(phrase(self._words, self._rng, 70, 130)) for _ in range(3))
        return room + self._floats.wrapped_float() + "\n\n".join(texts) + r"\par\WFclear"

    def _hanging(self, leads: Sequence[str], most_words: int, gap: int) -> str:
        items = (flowing_paragraph(phrase(self._words, self._rng, most_words // 3, most_words), lead) for lead in leads)
        return "".join(rf"\vskip{gap}pt\noindent\hangindent=1.3em {item}\par" for item in items) + rf"\vskip{gap}pt"

    def _list(self) -> str:
        rng = self._rng
        numbered = rng.random() < 0.3
        leads = [f"{number + 1}. " if numbered else r"$\bullet$\enspace " for number in range(rng.randint(2, 5))]
        return rf"{{\leftskip={rng.randint(0, 20)}pt {self._hanging(leads, rng.choice([15, 45]), rng.randint(2, 7))}}}"

    def _references(self) -> str:
        rng = self._rng
        numbered = rng.random() < 0.6
        leads = [f"[{number + 1}] " if numbered else "" for number in range(rng.randint(15, 45))]
        entries = self._hanging(leads, 38, rng.randint(1, 4) if numbered else rng.randint(4, 9))
        return self._heading("References", major=True) + rf"{{\small\parskip=0pt {entries}}}"
