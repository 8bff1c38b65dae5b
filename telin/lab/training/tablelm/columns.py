"""The column heads of an invented table, and the numbers under them."""

import random
from collections.abc import Iterator, Sequence
from copy import deepcopy
from dataclasses import dataclass, field

from telin.lab.training.tablelm.drafts import Draft, Item, drawn_from
from telin.lab.training.tablelm.words import Words

_SERIES = (
    *("1 3 10", "1 5 10 20", "10 50 100", "0.1 0.3 0.5 0.7", "0.5 0.75 0.9", "1% 10% 100%", "16 32 64 128 256"),
    *("250 1000 4000", "1 2 3 4 5", "20% 40% 60% 80%", "1k 10k 100k", "0 0.01 0.1 1", "80 160 320 400 1000"),
)
_UNITS = ("(%)", "(%)", "(M)", "(ms)", "[%]", "acc.", "error", "(dB)", "score")
_SCORES = (
    *("{:.1f}",) * 8,
    *("{:.2f}",) * 5,
    *("{:.1f}%", "{:.0f}", "{:.1f} ± 0.3", "{:.2f}±0.12", "{:.1f}/88.5", "{:.1f} (0.4)", "{:.1f} (+1.2)"),
)
_COUNTS = ("{:.0f}", "{:,.0f}", "{:.1f}M", "{:.0f}k", "{:.2f}", "{:.1f}", "{:.1f}×")


@dataclass(slots=True)
class Head:
    text: str
    children: list["Head"] = field(default_factory=list)
    kind: str = "score"
    """Or "change", "signed", "spread" or "rank", for a column that speaks of the last score column before it."""

    @property
    def depth(self) -> int:
        return 1 + max((child.depth for child in self.children), default=0)

    @property
    def width(self) -> int:
        return sum(child.width for child in self.children) or 1


@dataclass(frozen=True, slots=True)
class Column:
    col: int
    descriptions: tuple[Item, ...]
    form: str
    low: float
    high: float

    def number(self, rng: random.Random) -> str:
        return self.form.format(rng.uniform(self.low, self.high))


def series(count: int, rng: random.Random) -> list[str]:
    """Numbers that name rows or columns: sizes, shares or years."""
    if rng.random() < 0.3:
        first, step = rng.randint(1980, 2018), rng.choice([1, 1, 1, 5])
        return [str(first + step * index) for index in range(count)]
    named = rng.choice(_SERIES).split()
    step = rng.choice([1, 2, 5, 10, 50, 100])
    return named[:count] if len(named) >= count else [str(step * index) for index in range(1, count + 1)]


def head_trees(words: Words, rng: random.Random, *, juxtaposed: bool, levels: int) -> list[Head]:
    def leaves(count: int) -> list[Head]:
        numeric = count > 1 and rng.random() < 0.13
        return [Head(text) for text in (series(count, rng) if numeric else drawn_from(words.heads, count, rng))]

    if levels == 1:
        heads = leaves(rng.choice([1, 2, 2, 3, 3, 4, 5, 6]) if rng.random() < 0.95 else rng.randint(9, 20))
        return _with_juxtaposed(heads, words, rng) if juxtaposed else heads
    if levels == 2 and not juxtaposed and rng.random() < 0.1:
        return [Head(head.text, [Head(rng.choice(_UNITS))] * (rng.random() < 0.7)) for head in leaves(4)]

    def below() -> list[Head]:
        if levels == 3:
            inner = leaves(rng.choice([1, 2]) if juxtaposed else rng.choice([2, 2, 3]))
            inner = _with_juxtaposed(inner, words, rng) if juxtaposed else inner
            return [Head(text, deepcopy(inner)) for text in drawn_from(words.group_heads, rng.choice([1, 2, 2]), rng)]
        inner = leaves(rng.choice([1, 1, 2] if juxtaposed else [1, 2, 2, 2, 3, 3, 4]))
        return _with_juxtaposed(inner, words, rng) if juxtaposed else inner

    shared = below() if rng.random() < 0.7 else []
    names = drawn_from(words.group_heads, rng.choice([1, 2, 2] if levels == 3 else [1, 2, 2, 3]), rng)
    heads = [Head(text, deepcopy(shared) or below()) for text in names]
    for place in (0, len(heads)):
        if rng.random() < 0.17:
            heads[place:place] = leaves(rng.choice([1, 1, 2]))
    return heads


def _with_juxtaposed(heads: Sequence[Head], words: Words, rng: random.Random) -> list[Head]:
    kinds = rng.choices([["change"], ["spread"], ["rank"], ["spread", "change"], ["change", "rank"]], [9, 4, 3, 1, 1])[
        0
    ]
    beside = [Head(rng.choice(words.juxtaposed[kind]), kind=kind) for kind in kinds]
    if words.any_head_over_signs and kinds == ["change"] and rng.random() < 0.2:
        beside = [Head(drawn_from(words.heads, 1, rng)[0], kind="signed")]
    heads = heads[:3]
    chosen = range(len(heads)) if rng.random() < 0.6 else [rng.choice([len(heads) - 1, rng.randrange(len(heads))])]
    return [one for index, head in enumerate(heads) for one in (head, *(beside if index in chosen else ()))]


def place_heads(draft: Draft, heads: Sequence[Head], col: int, rng: random.Random, *, merged: bool) -> list[Column]:
    """Unless `merged`, a head stands over the first of its columns alone."""
    depth, anchor = max(head.depth for head in heads), rng.choice(["span", "span", "top", "bottom"])
    score, fraction = rng.choice(_SCORES), rng.random() < 0.15

    def placed(level: Sequence[Head], row: int, col: int, above: tuple[Item, ...]) -> Iterator[Column]:
        spoken_of: tuple[Item, ...] = ()
        for head in level:
            item = draft.add(Item(head.text, row, col, col_span=head.width if merged else 1))
            if head.children:
                yield from placed(head.children, row + 1, col, (*above, item))
            else:
                item.row = depth - 1 if anchor == "bottom" else row
                item.row_span = depth - row if anchor == "span" else 1
                spoken_of = (item,) if head.kind == "score" else spoken_of
                yield Column(col, (*above, *spoken_of, item), *_numbers(head.kind, score, fraction, rng))
            col += head.width

    return list(placed(heads, 0, col, ()))


def _numbers(kind: str, score: str, fraction: bool, rng: random.Random) -> tuple[str, float, float]:
    if kind == "change":
        form = rng.choice(["{:+.1f}", "{:+.1f}", "{:+.2f}", "{:+.1f}%", "{:.1f}", "{:.1f}%", "({:+.1f})", "↑{:.1f}"])
        return form, 0.1 if "↑" in form else rng.choice([-9, -3, 0]), rng.choice([2, 6, 25])
    if kind == "signed":
        return rng.choice(["{:+.1f}", "{:+.2f}", "{:+.1f}%", "({:+.1f})"]), -3, rng.choice([6, 25])
    if kind == "spread":
        return ("{:.3f}", 0.001, 0.03) if fraction else (rng.choice(["{:.1f}", "{:.2f}", "({:.2f})"]), 0.05, 1.5)
    if kind == "rank":
        return rng.choice(["{:.0f}", "{:.0f}", "({:.0f})"]), 1, 9
    if rng.random() < 0.18:
        high = 10 ** rng.uniform(0.3, 4.5)
        return rng.choice(_COUNTS), high / 8, high
    low = rng.uniform(1, 85)
    return ("{:.3f}", low / 100, low / 100 + 0.14) if fraction else (score, low, low + min(14, low))
