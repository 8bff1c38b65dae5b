"""Scientific tables laid out from trees of heads and labels, so that every value's descriptions are known."""

import random
from collections.abc import Sequence
from dataclasses import dataclass

from telin.lab.evaluation.tuples.labelled import LabelledGrid
from telin.lab.training.tablelm.columns import Column, Head, head_trees, place_heads
from telin.lab.training.tablelm.drafts import Draft, Item, drawn_from
from telin.lab.training.tablelm.rows import Labels, Row, Stub, Titles
from telin.lab.training.tablelm.words import Words

_NUMERIC_SIDES = (
    *(("#Params", "{:.1f}M", 1, 300), ("Year", "{:.0f}", 2012, 2020), ("Depth", "{:.0f}", 2, 110)),
    *(("FLOPs", "{:.1f}G", 1, 90), ("Size", "{:.0f}", 200, 900), ("Layers", "{:.0f}", 1, 6), ("k", "{:.0f}", 1, 9)),
)
_TICKS = (("✓", ""), ("✓", ""), ("✓", "×"), ("✓", "-"), ("Yes", "No"), ("Y", "N"))
_UNPARSED = ("OOM", "n/a", "N/A", "fail", "2 x 512", "> 1 day", "same", "3×3")


@dataclass(frozen=True, slots=True)
class _Plan:
    heads: Sequence[Head]
    titles: Titles
    labels: Labels
    stub_heads: Sequence[str]
    sides: Sequence[str] = ()
    """The kinds of column between the names and the scores: "words", "ticks" or "numbers"."""
    numbered: bool = False


def invented_table(words: Words, rng: random.Random, *, complex_only: bool = False) -> LabelledGrid:
    """With `complex_only` it has row groups, juxtaposed columns, or both."""
    grouped, juxtaposed = rng.random() < 0.55, rng.random() < 0.25
    if complex_only:
        grouped, juxtaposed = rng.choice([(True, True), (True, True), (True, False), (False, True)])
    shape = rng.choices(["single", "transposed", "beside", "stacked", "bare"], [70, 10, 8, 9, 3 * (not complex_only)])[
        0
    ]
    titles, labels = _grouping(rng) if grouped else (Titles.NONE, Labels.NONE)
    levels = rng.choices([1, 2, 3], [50, 42, 0 if shape in ("beside", "transposed") else 8])[0]
    heads = head_trees(words, rng, juxtaposed=juxtaposed, levels=levels)
    stub_heads = [text if rng.random() < 0.8 else "" for text in drawn_from(words.stub_heads, 2, rng)]
    sides = rng.choices(["words", "ticks", "numbers"], [5, 2, 3], k=rng.choices([0, 1, 2, 3], [62, 22, 11, 5])[0])
    if shape == "transposed":
        labels = Labels.MULTI_ROW if grouped else Labels.NONE
        return _transposed(_block(_Plan(heads, Titles.NONE, labels, stub_heads), words, rng), rng).labelled()
    if shape == "bare":
        return _without_names(_block(_Plan(heads, Titles.NONE, Labels.NONE, stub_heads), words, rng), words, rng)
    if shape == "beside":
        titles = titles if titles in (Titles.BOLD, Titles.INDENT) else Titles.NONE
        heads, sides = heads[: 2 if levels > 1 else 4], sides[:1]
    numbered = shape == "single" and not grouped and rng.random() < 0.07
    plan = _Plan(heads, titles, labels, stub_heads, sides, numbered)
    look = rng.random()
    draft = _block(plan, words, rng, look)
    if shape == "beside":
        draft.paste(_block(plan, words, rng, look), 0, draft.column_count)
    elif shape == "stacked":
        renamed = [_renamed(head, words, rng) for head in heads] if rng.random() < 0.75 else heads
        second = _block(_Plan(renamed, titles, labels, stub_heads, sides), words, rng, look)
        if rng.random() < 0.45:
            below = rng.random() < 0.3
            draft, second = (_with_heading(part, words, rng, below=below) for part in (draft, second))
        second.ruled_rows.add(0)
        draft.paste(second, draft.row_count, 0)
    elif levels < 3 and rng.random() < 0.06:
        draft = _with_heading(draft, words, rng, below=False)
    return draft.labelled()


def _grouping(rng: random.Random) -> tuple[Titles, Labels]:
    titles = rng.choices(list(Titles)[1:], [9, 1.5, 5, 3, 3, 3])[0]
    labels = rng.choices(list(Labels)[1:], [5, 4, 1.5, 1])[0]
    both = (Titles.SPANNING if titles == Titles.PARENT else titles, labels)
    return rng.choices([(titles, Labels.NONE), (Titles.NONE, labels), both], [55, 37, 8])[0]


def _renamed(head: Head, words: Words, rng: random.Random) -> Head:
    pool = words.group_heads if head.children else words.heads
    return Head(drawn_from(pool, 1, rng)[0], head.children) if head.kind == "score" else head


def _block(plan: _Plan, words: Words, rng: random.Random, look: float | None = None) -> Draft:
    """Blocks of one `look` have the same side columns and the same style of header."""
    styling = random.Random(look or rng.random())
    draft, depth = Draft(), max(head.depth for head in plan.heads)
    names = plan.numbered + 1 + (plan.labels != Labels.NONE)
    first_value = names + len(plan.sides)
    columns = place_heads(draft, plan.heads, first_value, styling, merged=styling.random() < 0.93)
    top, span = styling.choice([(0, depth), (0, depth), (0, 1), (depth - 1, 1)])

    def head(text: str, col: int) -> Item:
        return draft.add(Item(text, top, col, span))

    for col in range(plan.numbered, names):
        head(plan.stub_heads[col - plan.numbered], col)
    draft.ruled_rows.add(depth)
    stub = Stub(draft, words, rng, plan.titles, plan.labels)
    stub.place(depth, int(plan.numbered), first_value, first_value + len(columns))
    rows = stub.rows
    if plan.numbered:
        head(rng.choice(["#", "", "No.", "ID"]), 0)
        form = rng.choice(["{}", "{}", "({})"])
        draft.items += [Item(form.format(number), row.row) for number, row in enumerate(rows, 1)]
    for col, kind in enumerate(plan.sides, names):
        run = styling.choice(words.side_columns)
        if kind == "numbers":
            text, form, low, high = styling.choice(_NUMERIC_SIDES)
            _fill(draft, rows, [Column(col, (head(text, col),), form, low, high)], rng)
        elif kind == "ticks":
            head(run[0], col)
            ticks = styling.choice(_TICKS)
            draft.items += [Item(rng.choice(ticks), row.row, col) for row in rows]
        else:
            head(run[0], col)
            rows = _with_side_words(draft, rows, run[1:], col, rng)
    _fill(draft, rows, columns, rng)
    if look is None or styling.random() > 0.06:
        return draft
    run, col = styling.choice(words.side_columns), draft.column_count
    head(run[0], col)
    rows = _with_side_words(draft, rows, run[1:], col, rng)
    if styling.random() < 0.5:
        _fill(
            draft, rows, [Column(col + 1, (head(drawn_from(words.heads, 1, rng)[0], col + 1),), "{:.1f}", 9, 99)], rng
        )
    return draft


def _with_side_words(
    draft: Draft, rows: Sequence[Row], texts: Sequence[str], col: int, rng: random.Random
) -> list[Row]:
    described, merged, missing = [], rng.random() < 0.2, rng.choice([0, 0, 0, 0.3, 0.7])
    item, dash = None, rng.choice(["-", "-", ""])
    for row in rows:
        if rng.random() < missing:
            draft.add(Item(dash, row.row, col))
            described.append(row)
            continue
        if merged and item and item.row + item.row_span == row.row not in draft.ruled_rows and rng.random() < 0.7:
            item.row_span += 1
        else:
            item = draft.add(Item(rng.choice(texts), row.row, col))
        described.append(Row(row.row, (*row.descriptions, item), row.bold))
    return described


def _fill(draft: Draft, rows: Sequence[Row], columns: Sequence[Column], rng: random.Random) -> None:
    missing, dash = rng.choice([0, 0, 0, 0.1, 0.35]), rng.choice(["-", "-", "-", "--", "", "N/A"])
    odd = rng.choice([0, 0, 0, 0, 0.08])
    for column in columns:
        best = rng.choice(rows)
        for row in rows:
            item = draft.add(Item(column.number(rng), row.row, column.col, bold=row.bold or row is best))
            if row is not best and (dash or column not in (columns[0], columns[-1])) and rng.random() < missing + odd:
                item.text, item.bold = rng.choice(_UNPARSED) if rng.random() * (missing + odd) < odd else dash, False
            else:
                item.descriptions = (*column.descriptions, *row.descriptions)


def _transposed(draft: Draft, rng: random.Random) -> Draft:
    for item in draft.items:
        item.row, item.col, item.row_span, item.col_span = item.col, item.row, item.col_span, item.row_span
    body = min(item.row for item in draft.items if item.descriptions)
    groups = {item.row for item in draft.items if item.col == 0 and item.row > body and item.row_span > 1}
    return Draft(draft.items, {body} | (groups if rng.random() < 0.7 else set()))


def _without_names(draft: Draft, words: Words, rng: random.Random) -> LabelledGrid:
    """An ablation whose rows are told apart by ticks alone, or by nothing."""
    rows = sorted({item.row for item in draft.items if item.descriptions})
    values, bare = Draft([item for item in draft.items if item.col], draft.ruled_rows), Draft()
    for item in values.items:
        item.descriptions = [other for other in item.descriptions if other.col]
    ticked = rng.choice([0, 2, 3])
    for col, text in enumerate(drawn_from(words.heads, ticked, rng)):
        bare.items += [Item(text, 0, col), *(Item("✓", row, col) for row in rows if rng.random() < 0.6)]
    bare.paste(values, 0, ticked - 1)
    return bare.labelled()


def _with_heading(draft: Draft, words: Words, rng: random.Random, *, below: bool) -> Draft:
    heading = Item(drawn_from(words.group_heads, 1, rng)[0], col_span=draft.column_count)
    for item in draft.items:
        item.descriptions = (heading, *item.descriptions) if item.descriptions else ()
    if below:
        heading.text, heading.row = f"({rng.choice('abc')}) {heading.text}", draft.row_count
        return Draft([*draft.items, heading], {*draft.ruled_rows, heading.row})
    if rng.random() < 0.4:
        heading.col = min(item.col for item in draft.items if item.descriptions)
        heading.col_span -= heading.col
    headed = Draft([heading], {1} if rng.random() < 0.5 else set())
    headed.paste(draft, 1, 0)
    return headed
