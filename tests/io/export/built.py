"""Workspaces made of written-out results, so that exports are tested without a model."""

from collections import Counter
from decimal import Decimal

from telin.records import Box, Cell, Paper, PaperTable, Result, Table
from telin.run.link import LinkOptions
from telin.run.run import Outcome
from telin.run.steps import Marks
from telin.run.writing import tabulated
from telin.store import open_workspace
from telin.store.found import by_paper
from telin.store.memo import Memo

PAPERS = {
    "alder": ("AlderNet: Tagging with Roots", "1801.00001v2", "2018-01"),
    "birch": ("Tagging by Bark", "1905.00002v1", "2019-05-06"),
    "cedar": ("CedarTag: Rings", "", "2020-02-03"),
    "date": ("A Paper with No Date", "", ""),
}
HOSTILE = (
    '=HYPERLINK("http://x.invalid","a")',
    "<script>document.title='taken'</script><img src=x onerror=alert(1)>",
    r"\input{x} 50% $a_b^c$ & #1 ~{ \\ |",
    "[a](b) *c* `d` [bold red]e",
    "*Müller–Ødegård β² → 中文 ✓ x̂ --",
    "@SUM(A1)\x1b[2J\u202e\r\nx",
    "#NAME?",
)


def result(paper, model, score, *, row=1, own=False, board=("Tagging", "News", "F1"), **fields):
    usual = {"confidence": 0.9, "split": "", "spread": None, "printed": score, "page": 1, "table": 1, "col": 1}
    fields = usual | {"best": own, "row": row} | fields
    return Result(paper, PAPERS[paper][0], *board, Decimal(score), model, own, **fields)


ERROR = {"board": ("Tagging", "News", "Error"), "higher_is_better": False, "col": 2}
RESULTS = (
    result("alder", "Chain", "80.0"),
    result("alder", "Chain", "9.5", **ERROR),
    result("alder", "AlderNet", "85.10", row=2, own=True, spread=Decimal("0.2")),
    result("alder", "AlderNet", "7.0", row=2, own=True, **ERROR),
    result("birch", "AlderNet", "84.0", confidence=0.5),
    result("birch", "Ours", "88.2", row=2, own=True),
    result("birch", "Ours", "7.5", row=2, own=True, **ERROR),
    result("cedar", "CedarTag", "87.0", own=True, ocr=True),
    result("date", "Palm", "70.5", own=True),
    result("cedar", "CedarTag", "-0.3", own=True, board=("Control", "Maze-10", "Reward"), table=2),
    result("cedar", "CedarTag", "12", own=True, board=("Control", "Maze-100", "Reward"), table=2, col=2),
)
HOSTILE_RESULTS = tuple(
    result(
        "alder", text, "-0.3", own=True, board=(text, text, text), row=row, setting=text, printed=text, converted="x100"
    )
    for row, text in enumerate(HOSTILE)
)
SUMS = {"board": ("Maths", "Sums", "Accuracy"), "own": True}
SETTING_RESULTS = (
    result("alder", "AlderNet", "82.6", setting="8-shot CoT", printed="17.4", converted="complement", **SUMS),
    result("alder", "AlderNet", "70.1", setting="0-shot", col=2, best=False, params=7 * 10**9, flops=10**12, **SUMS),
    result("birch", "Bark", "61.2", printed="0.612", converted="x100", **SUMS),
    result("birch", "Bark", "88.2", own=True, table=2),
)


def workspace(out, results):
    with open_workspace(out) as stored:
        for name, (title, arxiv_id, date) in PAPERS.items():
            own = [one for one in results if one.paper == name]
            tables = tuple(
                PaperTable(number, Table(1, Box(0, 0, 9, 9), _cells(own, number), own[0].model), ())
                for number in Counter(one.table for one in own)
            )
            paper = Paper(title, 1, tables=tables, arxiv_id=arxiv_id, date=date)
            stored.save_reading(out / "gone" / f"{name}.pdf", name, "", paper, "")
        stored.save_setting(LinkOptions())
        save_results(stored, results)
    return out


def _cells(results, number):
    here = [one for one in results if one.table == number]
    return (*{Cell(one.row, 0, one.model) for one in here}, *(Cell(one.row, one.col, one.printed) for one in here))


def save_results(stored, results, rejections=()):
    found = by_paper(results, rejections)
    stored.save_found(dict.fromkeys(found, ""), found.get)


def outcome_of(results):
    found = by_paper(results)
    return Outcome(tabulated({name: Marks.of(one) for name, one in found.items()}, found.get, Memo(), 0))
