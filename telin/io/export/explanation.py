"""What became of each table and number of a paper, as lines of text."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from textwrap import shorten

from telin.link.results.verdicts import Verdict
from telin.read.tables.numbers import parse_numbers
from telin.records import Paper, PaperTable, Result

_CAPTION_SHOWN = 160


def explanation(name: str, paper: Paper, verdicts: Sequence[Verdict]) -> list[str]:
    lines = [f"{name}: {paper.title}", *(f"Problem: {problem}" for problem in paper.problems)]
    for item in paper.tables:
        caption = shorten(item.table.caption, _CAPTION_SHOWN)
        lines += [
            "",
            f"Table {item.number}, page {item.table.page}: {caption}",
        ]
        lines += _table_lines(item, [verdict for verdict in verdicts if verdict.table == item.number])
    lines += [] if paper.tables else ["No table was found."]
    # A paper's text must not steer the terminal.
    return ["".join(filter(str.isprintable, line)) for line in lines]


def _table_lines(item: PaperTable, verdicts: Sequence[Verdict]) -> Iterator[str]:
    if not verdicts:
        why = (
            "its caption announces statistics, settings, timings or examples"
            if item.tuples
            else "it has no described numbers"
        )
        yield f"  Rejected: {why}."
        return
    kept = sum(verdict.result is not None for verdict in verdicts)
    yield (
        f"  Kept: {kept} of its {len(verdicts)} numbers are results." if kept else "  Rejected: no number is a result."
    )
    groups = defaultdict(list)
    for verdict in verdicts:
        result = verdict.result
        groups[tuple(_heading(result, verdict)) if result else (f"Rejected: {verdict.reason}",)].append(verdict)
    for heading, group in groups.items():
        yield from (f"  {line}" for line in heading)
        yield from (f"      {_number_line(verdict)}" for verdict in group)
    values = {one.cell for one in item.tuples}
    described = {cell for one in item.tuples for cell in one.descriptions}
    if left := [cell for cell in item.table.cells if parse_numbers(cell.text) and cell not in values | described]:
        yield "  Rejected: no head or label describes it"
        yield from (f"      row {cell.row}, col {cell.col}: {cell.text}" for cell in left)


def _heading(result: Result, verdict: Verdict) -> Iterator[str]:
    board = " / ".join(name or "?" for name in result.board) + f" [{result.split}]" * bool(result.split)
    yield f"Board: {board}" if result.ranked else f"Not ranked: {board}: {verdict.reason}"
    for kind, name, source in zip(("task", "dataset", "metric"), result.board, verdict.sources or (), strict=False):
        yield f"    {kind} from {source}" if name else f"    {kind} not found"


def _number_line(verdict: Verdict) -> str:
    line, result = f"row {verdict.cell.row}, col {verdict.cell.col}: {verdict.cell.text}", verdict.result
    if not result:
        return line
    line += f" -> {result.score:f}" * (f"{result.score:f}" != verdict.cell.text)
    line += f"  {result.model or '?'} ({'own' if result.own else 'quoted'}, confidence {result.confidence:.2f})"
    return line + (
        "  in best.csv" if result.best else f"  {verdict.reason}" if result.ranked and verdict.reason else ""
    )
