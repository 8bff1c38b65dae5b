"""Tables and figures with their captions, arranged in the ways that papers arrange them."""

import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from telin.lab.latex.table_styles import random_style, tabular
from telin.lab.latex.tables import SourceTable, with_maths_restored
from telin.lab.latex.text import escaped
from telin.lab.training.layout.distractors import phrase
from telin.lab.training.layout.house_styles import HouseStyle
from telin.lab.training.layout.marks import block
from telin.lab.training.layout.pictures import PICTURE_KINDS, PICTURES_OF_A_KIND
from telin.records import RegionKind

# How many characters of a table fit across, before it must shrink too far.
_HALF_COLUMN, _COLUMN, _PAGE = 38, 72, 175


@dataclass(frozen=True, slots=True)
class FloatWriter:
    style: HouseStyle
    tables: Sequence[SourceTable]
    captions: Sequence[str]
    words: Sequence[str]
    rng: random.Random

    def table_float(self) -> str:
        wide = not self.style.two_columns or self.rng.random() < 0.35
        room = _PAGE if wide else _COLUMN
        arrangements: dict[Callable[[], str], float] = {
            lambda: self._captioned_table(room): 20,
            lambda: self._side_by_side([self._captioned_table(_COLUMN), self._table_or_figure()]): 5 * wide,
            lambda: self._sub_tables_abreast(_COLUMN if wide else _HALF_COLUMN): 3 if wide else 0.7,
            lambda: self._with_caption(self._sub_tables_stacked(room)): 1.5,
            lambda: self._captioned_table(room) + self._gap(4, 14) + self._captioned_table(room): 2,
            lambda: self._table(room): 8 if self.style.report else 0.5,
            self._sideways_table: 0.8 * wide,
        }
        return self._float(self.rng.choices(list(arrangements), list(arrangements.values()))[0](), wide)

    def figure_float(self) -> str:
        wide = not self.style.two_columns or self.rng.random() < 0.35
        if wide and self.rng.random() < 0.12:
            return self._float(self._side_by_side([self._captioned_figure(wide=False) for _ in range(2)]), wide)
        return self._float(self._captioned_figure(wide=wide), wide)

    def wrapped_float(self) -> str:
        side, width = self.rng.choice("rrrl"), self.rng.uniform(0.38, 0.55)
        content = self._table_or_figure()
        return rf"\begin{{wrapfigure}}{{{side}}}{{{width:.2f}\linewidth}}\centering {content}\end{{wrapfigure}}"

    def _float(self, content: str, wide: bool) -> str:
        spanning = wide and self.style.two_columns
        name = "figure*" if spanning else "figure"
        place = "tp" if spanning else self.rng.choice(["tp", "tp", "!htp", "!htp", "!bp"])
        return rf"\begin{{{name}}}[{place}]\centering {content}\end{{{name}}}"

    def _gap(self, least: int, most: int) -> str:
        return rf"\par\nointerlineskip\vskip{self.rng.randint(least, most)}pt "

    def _side_by_side(self, parts: list[str]) -> str:
        self.rng.shuffle(parts)
        align, width = self.rng.choice("tcb"), self.rng.uniform(0.92, 0.98) / len(parts)
        top = r"\vspace{0pt}" if align == "t" else ""
        return r"\hfill".join(
            rf"\begin{{minipage}}[{align}]{{{width:.3f}\linewidth}}{top}\centering {part}\end{{minipage}}"
            for part in parts
        )

    def _table_or_figure(self) -> str:
        return self._captioned_table(_COLUMN) if self.rng.random() < 0.6 else self._captioned_figure(wide=False)

    def _tabular(self, room: int) -> str:
        """Of a few tables that fit the room, the widest more often than not."""
        fitting = [table for table in self.tables if _characters_across(table) <= room]
        drawn = self.rng.choices(fitting or self.tables, k=2 if room == _PAGE else 1)
        table = with_maths_restored(max(drawn, key=_characters_across), self.rng)
        size = self.rng.choice([r"\normalsize", r"\small", r"\small", r"\footnotesize", r"\scriptsize"])
        return size + tabular(table, random_style(self.rng, report=self.style.report), self.rng)

    def _table(self, room: int) -> str:
        width = self.rng.choice([1, 1, 0.97, 0.9])
        return block(RegionKind.TABLE, rf"\fit{{{width}\linewidth}}{{.75\textheight}}{{{self._tabular(room)}}}")

    def _captioned_table(self, room: int) -> str:
        return self._with_caption(self._table(room))

    def _sub_table(self, room: int, letter: str, above: bool) -> str:
        text = rf"\footnotesize\centering({letter}) {escaped(phrase(self.words, self.rng, 1, 12))}"
        parts = [self._table(room), block(RegionKind.CAPTION, rf"\parbox{{\linewidth}}{{{text}}}")]
        return self._gap(3, 6).join(reversed(parts) if above else parts)

    def _sub_tables_abreast(self, room: int) -> str:
        count = 3 if room == _COLUMN and self.rng.random() < 0.25 else 2
        room, above = room if count == 2 else _HALF_COLUMN, self.rng.random() < 0.3
        lettered = self.rng.random() < 0.65
        parts = [self._sub_table(room, letter, above) if lettered else self._table(room) for letter in "abc"[:count]]
        return self._with_caption(self._side_by_side(parts))

    def _sub_tables_stacked(self, room: int) -> str:
        above = self.rng.random() < 0.3
        return self._gap(6, 12).join(self._sub_table(room, letter, above) for letter in "ab")

    def _sideways_table(self) -> str:
        caption = rf"\parbox{{.85\textheight}}{{{self._caption_text('Table')}}}"
        table = rf"\fit{{.95\textheight}}{{.75\linewidth}}{{{self._tabular(_PAGE)}}}"
        parts = [(RegionKind.CAPTION, caption), (RegionKind.TABLE, table)]
        self.rng.shuffle(parts)
        turned = (block(kind, rf"\rotatebox{{90}}{{{latex}}}") for kind, latex in parts)
        return r"\hspace{8pt}".join(rf"$\vcenter{{\hbox{{{part}}}}}$" for part in turned)

    def _caption_text(self, name: str) -> str:
        text = escaped(self.rng.choice(self.captions)[: self.rng.choice([50, 150, 400, 700])])
        if self.style.small_capitals and name == "Table":
            return rf"\footnotesize\centering TABLE {self.rng.choice(['I', 'II', 'IV', 'VII'])}\\\scshape {text[:250]}"
        label = self.style.caption_label.format(f"{name} {self.rng.randint(1, 12)}")
        return self.style.caption_font + (
            f"{{}}{label}{text}" if self.style.report else rf"\centreifshort{{{label}{text}}}"
        )

    def _with_caption(self, content: str, name: str = "Table") -> str:
        caption = block(RegionKind.CAPTION, rf"\parbox{{\linewidth}}{{{self._caption_text(name)}}}")
        above = self.rng.random() < (self.style.captions_above if name == "Table" else 0.5 * self.style.report)
        gap = self._gap(self.style.caption_gap - 1, self.style.caption_gap + 2)
        return gap.join([caption, content] if above else [content, caption])

    def _captioned_figure(self, *, wide: bool) -> str:
        rng = self.rng
        kind = rng.choice(PICTURE_KINDS)
        if kind == "photo":
            columns, rows = rng.randint(2, 9 if wide else 5), rng.choice([1, 2, 2, 3, 4, 6])
        elif kind == "plot":
            columns, rows = rng.choice([1, 2, 2, 3, 4] if wide else [1, 1, 1, 2]), rng.choice([1, 1, 1, 2, 3])
        else:
            columns, rows = rng.choice([1, 1, 2, 3] if wide else [1, 1, 1, 2]), 1
        size = rf"width={rng.uniform(0.7, 1) / columns:.3f}\linewidth"
        labelled = columns > 1 and rng.random() < 0.55
        lines = []
        for row in range(rows):
            pictures = (f"{kind}-{rng.randrange(PICTURES_OF_A_KIND)}.jpg" for _ in range(columns))
            lines.append("&".join(rf"\includegraphics[{size}]{{{picture}}}" for picture in pictures))
            if labelled and (row == rows - 1 or kind == "plot"):
                labels = (
                    f"({chr(97 + col)}) {phrase(self.words, rng, 0, 3)[: 60 // columns]}" for col in range(columns)
                )
                lines.append("&".join(map(escaped, labels)))
        grid = rf"\footnotesize\tabcolsep={rng.choice([0.5, 1, 3, 6])}pt\begin{{tabular}}{{*{{{columns}}}{{c}}}}"
        grid += r"\\".join(lines) + r"\end{tabular}"
        height = rng.choice([0.2, 0.3, 0.3, 0.45, 0.7])
        figure = block(RegionKind.FIGURE, rf"\fit{{\linewidth}}{{{height}\textheight}}{{{grid}}}")
        return self._with_caption(figure, rng.choice(["Figure", "Figure", "Fig."]))


def _characters_across(table: SourceTable) -> int:
    widths = [0] * table.column_count
    for cell in table.cells:
        if cell.col_span == 1:
            widths[cell.col] = max(widths[cell.col], min(len(cell.text), 45), 4)
    return sum(widths) + 2 * len(widths)
