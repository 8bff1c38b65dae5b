"""The row labels of an invented table, in groups that are shown in one of the ways that papers use."""

import random
from dataclasses import dataclass
from enum import Enum, auto

from telin.lab.training.tablelm.columns import series
from telin.lab.training.tablelm.drafts import Draft, Item, drawn_from
from telin.lab.training.tablelm.words import Words

_VARIANTS = ("Base", "Large", "Small", "Medium", "single", "ensemble", "full", "Tiny", "fine-tuned", "Baseline", "Ours")
_OWN = ("Ours", "Ours", "{} (ours)", "Proposed", "Our model", "{} (this work)")
_CITATIONS = ("", "", "", " [{n}]", " [{n}]", " (Novak et al., 20{n})", " (Kim and Silva, 20{n})")


class Titles(Enum):
    """How a row of its own names a group."""

    NONE = auto()
    SPANNING = auto()
    OVER_VALUES = auto()
    BOLD = auto()
    RULED = auto()
    INDENT = auto()
    PARENT = auto()
    """A row with values, whose variants are indented below it."""


class Labels(Enum):
    """How a column of its own names a group."""

    NONE = auto()
    MULTI_ROW = auto()
    BLANK = auto()
    CENTRED = auto()
    REPEATED = auto()


@dataclass(frozen=True, slots=True)
class Row:
    row: int
    descriptions: tuple[Item, ...]
    bold: bool = False


class Stub:
    """Lays the rows out from `row` down. The columns from `first_value` up to `width` hold values."""

    def __init__(self, draft: Draft, words: Words, rng: random.Random, titles: Titles, labels: Labels) -> None:
        self.rows: list[Row] = []
        self._draft, self._words, self._rng, self._titles, self._labels = draft, words, rng, titles, labels
        self._row = self._col = 0
        self._citation = rng.choice(_CITATIONS)
        indented = titles in (Titles.INDENT, Titles.PARENT) or (titles == Titles.BOLD and rng.random() < 0.4)
        self._indent = rng.choice([4.0, 6.0, 10.0, 10.0, 16.0]) * indented
        self._ruled = titles == Titles.RULED or labels == Labels.CENTRED or rng.random() < 0.7
        self._bold_titles = titles == Titles.BOLD or (titles != Titles.RULED and rng.random() < 0.3)
        self._inner_rules, self._bold_last, self._added = (rng.random() < chance for chance in (0.35, 0.3, 0.15))
        kinds = ["names", "same", "variants", "numbers"]
        self._kind = rng.choices(kinds, [10, 5, 2, 1] if self._is_grouped else [12, 0, 0, 1.5])[0]
        self._shared = rng.sample(_VARIANTS, 4) if self._kind == "variants" else drawn_from(words.names, 4, rng)

    @property
    def _is_grouped(self) -> bool:
        return (self._titles, self._labels) != (Titles.NONE, Labels.NONE)

    def place(self, row: int, col: int, first_value: int, width: int) -> None:
        rng = self._rng
        self._row, self._col = row, col
        if self._titles == Titles.NONE:
            self._section((), 0, rng.randint(2, 4))
            return
        if rng.random() < 0.2:
            self._members((), 0, rng.randint(1, 2))
        outer = self._titles != Titles.PARENT and self._labels == Labels.NONE and rng.random() < 0.12
        for heading in self._group_names(2) if outer else [""]:
            above: tuple[Item, ...] = ()
            if heading:
                self._draft.ruled_rows.add(self._row)
                spanning = self._titles != Titles.SPANNING
                above = (self._next_row(Item(heading, col_span=width if spanning else 1, bold=True)),)
            for text in self._group_names(2 if outer else rng.choice([1, 2, 2, 2, 3, 3, 4])):
                title = self._title(text, above, first_value, width)
                self._section((*above, title), self._indent, rng.randint(1, 2))
        if self._indent and not outer and rng.random() < 0.35:
            self._members((), 0, rng.randint(1, 2))

    def _group_names(self, count: int) -> list[str]:
        rng, words = self._rng, self._words
        if rng.random() < 0.04:
            return series(count, rng) if self._labels != Labels.NONE else [str(2009 + year) for year in range(count)]
        pools = [words.titles, words.group_heads, words.names]
        return drawn_from(rng.choices(pools, [1, 0, 6] if self._titles == Titles.PARENT else [6, 2, 2])[0], count, rng)

    def _next_row(self, item: Item) -> Item:
        item.row = self._row
        self._row += 1
        return self._draft.add(item)

    def _title(self, text: str, above: tuple[Item, ...], first_value: int, width: int) -> Item:
        if self._ruled:
            self._draft.ruled_rows.add(self._row)
        title = self._next_row(Item(text, bold=self._bold_titles and not above))
        if self._titles == Titles.SPANNING:
            title.col_span = width
        elif self._titles == Titles.OVER_VALUES:
            title.col, title.col_span = first_value, width - first_value
        elif self._titles == Titles.PARENT:
            title.col = self._col
            self.rows.append(Row(title.row, (*above, title)))
        if self._ruled and not self._indent and len(text) % 2 == self._inner_rules == 1:
            self._draft.ruled_rows.add(self._row)
        return title

    def _section(self, above: tuple[Item, ...], indent: float, groups: int) -> None:
        rng = self._rng
        if self._labels == Labels.NONE:
            self._members(
                above, indent, rng.randint(1, 5) if above else rng.choice([1, 2, 3, 4, 5, 6, 7, 8, 10, 13, 24])
            )
            return
        size = rng.choice([0, 0, 2, 3])
        for text in self._group_names(groups):
            top, count = self._row, size or rng.randint(1, 5)
            if self._ruled and (not above or top > above[-1].row + 1):
                self._draft.ruled_rows.add(top)
            if count == 1 and rng.random() < 0.6:
                alone = self._next_row(Item(text, col=self._col, col_span=rng.choice([1, 2]), indent=indent))
                self.rows.append(Row(alone.row, (*above, alone)))
                continue
            self._members(above, 0, count)
            label = Item(text, top, self._col, count if self._labels == Labels.MULTI_ROW else 1, indent=indent)
            label.row += (count - 1) // 2 if self._labels == Labels.CENTRED else 0
            self._draft.add(label)
            for index in range(-count, 0):
                row = self.rows[index]
                if self._labels == Labels.REPEATED and row.row > top:
                    label = self._draft.add(Item(text, row.row, self._col, indent=indent))
                self.rows[index] = Row(row.row, (*row.descriptions, label), row.bold)

    def _members(self, above: tuple[Item, ...], indent: float, count: int) -> None:
        rng = self._rng
        col = self._col + (self._labels != Labels.NONE)
        parent: tuple[Item, ...] = ()
        deeper = bool(indent) and rng.random() < 0.25
        for index, text in enumerate(self._names(count)):
            last = index == count - 1
            if index and self._inner_rules and self._labels == Labels.NONE and rng.random() < (0.5 if last else 0.2):
                self._draft.ruled_rows.add(self._row)
            if last and self._kind == "names" and rng.random() < 0.3:
                text = rng.choice(_OWN).format(text)
            elif (index or self._titles == Titles.PARENT) and self._added and rng.random() < 0.6:
                text = rng.choice(["+ ", "+ ", "+", "- ", "w/o ", "w/ "]) + text.lstrip("+- ")
            bold = self._bold_last and rng.random() < (0.7 if last else 0.1)
            nested = parent if deeper and rng.random() < 0.6 else ()
            item = self._next_row(Item(text, col=col, bold=bold, indent=indent * (1 + len(nested))))
            parent = nested or (item,)
            self.rows.append(Row(item.row, (*above, *nested, item), bold))

    def _names(self, count: int) -> list[str]:
        if self._kind == "numbers":
            return series(count, self._rng)
        if self._kind != "names" and count <= len(self._shared):
            return self._shared[:count]
        names = drawn_from(self._words.names, count, self._rng)
        return [name + ("" if "[" in name else self._citation.format(n=self._rng.randint(10, 22))) for name in names]
