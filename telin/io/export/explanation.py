"""What became of each table and number of a paper, as lines of text."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from textwrap import shorten

from telin.io.export.wording import conversion
from telin.link.facts import PaperFacts
from telin.read.tables.numbers import parse_numbers
from telin.records import Paper, PaperTable, Rejection, Result

_CAPTION_SHOWN = 160


def explanation(
    name: str, paper: Paper, results: Sequence[Result], rejections: Sequence[Rejection], facts: PaperFacts
) -> list[str]:
    """`results`, `rejections` and `facts` are the paper's."""
    lines = [f"{name}: {paper.title}", *(f"Problem: {problem}" for problem in paper.problems)]
    for item in paper.tables:
        lines += ["", f"Table {item.number}, page {item.table.page}: {shorten(item.table.caption, _CAPTION_SHOWN)}"]
        if model := facts.asked.get(item.number):
            lines.append(f"  The language model {model} was asked about it.")
        lines += _table_lines(
            item,
            [one for one in results if one.table == item.number],
            [one for one in rejections if one.table == item.number],
            {
                key[1:]: f"  [answered by {', '.join(sorted(models))}]"
                for key, by in facts.given_by.items()
                if key.table == item.number and (models := {*by.values()} - {""})
            },
        )
    lines += [] if paper.tables else ["No table was found."]
    # A paper's text must not steer the terminal.
    return ["".join(filter(str.isprintable, line)) for line in lines]


def _table_lines(
    item: PaperTable,
    results: Sequence[Result],
    rejections: Sequence[Rejection],
    marks: Mapping[tuple[int, int, int], str],
) -> Iterator[str]:
    if not (item.tuples or results):
        yield "  Rejected: it has no described numbers."
        return
    count = len(results) + len(rejections)
    yield (
        f"  Kept: {len(results)} of its {count} numbers are results."
        if results
        else "  Rejected: no number is a result."
    )
    texts, groups = {(cell.row, cell.col): cell.text for cell in item.table.cells}, defaultdict(list)
    for result in results:
        groups[tuple(_heading(result))].append(_result_line(result) + marks.get(result.place[2:], ""))
    for one in rejections:
        mark = marks.get((one.row, one.col, one.part or 0), "")
        groups[(f"Rejected: {one.reason}",)].append(f"row {one.row}, col {one.col}: {texts[one.row, one.col]}{mark}")
    judged = {(one.row, one.col) for of_a_kind in (results, rejections) for one in of_a_kind}
    judged |= {(cell.row, cell.col) for one in item.tuples for cell in one.descriptions}
    values = {(one.cell.row, one.cell.col) for one in item.tuples}
    for (row, col), text in texts.items():
        if parse_numbers(text) and (row, col) not in judged:
            why = (
                "an earlier version kept no reason; `telin run` gives one"
                if (row, col) in values
                else "no head or label describes it"
            )
            groups[(f"Rejected: {why}",)].append(f"row {row}, col {col}: {text}")
    for heading, group in groups.items():
        yield from (f"  {line}" for line in heading)
        yield from (f"      {line}" for line in group)


def _heading(result: Result) -> Iterator[str]:
    board = " / ".join(name or "?" for name in result.board) + f" [{result.split}]" * bool(result.split)
    yield f"Board: {board}" if result.ranked else f"Not ranked: {board}: {result.remark}".removesuffix(": ")
    for kind, name, source in zip(("task", "dataset", "metric"), result.board, result.sources, strict=False):
        yield f"    {kind} from {source}" if name else f"    {kind} not found"


def _result_line(result: Result) -> str:
    line = f"row {result.row}, col {result.col}: {result.printed}"
    line += f" -> {result.score:f}" * (f"{result.score:f}" != result.printed)
    line += f" ({conversion(result)})" * bool(result.converted)
    line += f"  {result.model or '?'}" + f", {result.setting}" * bool(result.setting)
    line += f" ({'own' if result.own else 'quoted'}, confidence {result.confidence:.2f})"
    return line + ("  in best.csv" if result.best else f"  {result.remark}" if result.ranked and result.remark else "")
