"""A review from a gold file, to measure what answers are worth."""

import time
from collections.abc import Sequence, Set
from dataclasses import dataclass
from pathlib import Path

from telin.errors import TelinError
from telin.io.export.csv_files import write_csv
from telin.lab.evaluation.losses import entry_of
from telin.lab.evaluation.results import Claims, on_boards, read_entries, score_entries
from telin.lab.evaluation.reviewer import implied_actions
from telin.link.facts import Kind
from telin.options import Limits
from telin.read.arxiv_ids import unversioned
from telin.records import Result
from telin.review.actions import Action
from telin.review.orders import Order
from telin.review.session import Change, HarmfulAnswerError, Session
from telin.review.table_view import table_view
from telin.review.views import next_view
from telin.run.collection import last_run
from telin.store import open_workspace

LOG_FILE, PLOT_FILE = "review-log.csv", "review-curve.png"


@dataclass(frozen=True)
class Shown:
    paper: str
    table: int
    answers: int
    change: Change
    f1: float
    seconds: float
    """From the answer until the next table is ready to be shown."""


def forget_simulated(out: Path) -> None:
    """An earlier simulation must not count towards this one. A person's answers stay."""
    with open_workspace(out) as workspace:
        workspace.remove_answers(
            [step for step, answers in workspace.answers().items() if all(one.simulated for one in answers)]
        )


def read_gold(path: Path, out: Path, limits: Limits) -> Claims:
    """Under a taxonomy, only its rows on the boards: a reviewer could choose no others."""
    collection, setting, _ = last_run(out)
    gold = read_entries(path, limits)
    gold = on_boards(gold, setting.taxonomy) if setting.taxonomy else gold
    if not gold.keys() & set(map(unversioned, collection.papers)):
        raise TelinError(f"{path}: it has no row for any paper in {out}")
    return gold


def micro_f1(best: Sequence[Result], gold: Claims, without: Set[str] = frozenset()) -> float:
    """TDMS, over the gold's papers but those named."""
    predicted: Claims = {}
    for result in best:
        predicted.setdefault(unversioned(result.paper), set()).add(entry_of(result))
    left_out = set(map(unversioned, without))
    wanted = {paper: rows for paper, rows in gold.items() if paper not in left_out}
    return score_entries(predicted, wanted)["TDMS"]["micro"].f1 if wanted else 0.0


def simulate(session: Session, gold: Claims, budget: int, order: Order, seed: int) -> list[Shown]:
    shown = []
    for _ in range(budget):
        if not (waiting := session.waiting(order, seed)):
            break
        paper, table = waiting[0].paper, waiting[0].table
        results = [one for one in session.linked.results if (one.paper, one.table) == (paper, table)]
        actions = implied_actions(session.subject(paper, table), results, gold.get(unversioned(paper), set()))
        started = time.perf_counter()
        done = Action(Kind.DONE, paper, table)
        try:
            change = session.answer([*actions, done], simulated=True)
        except HarmfulAnswerError:
            actions = [one for one in actions if one.kind is not Kind.TYPE]
            change = session.answer([*actions, done], simulated=True)
        if following := next_view(session):
            table_view(session, **following)
        seconds = time.perf_counter() - started
        shown.append(Shown(paper, table, len(actions), change, micro_f1(session.linked.best, gold), seconds))
    return shown


def write_report(out: Path, start: float, shown: Sequence[Shown], order: Order) -> None:
    columns = (
        "step",
        "paper",
        "table",
        "answers",
        "tables_changed",
        "results_changed",
        "papers_changed",
        "f1",
        "seconds",
    )
    rows = (
        (
            step,
            one.paper,
            one.table,
            one.answers,
            one.change.tables,
            one.change.results,
            len(one.change.papers),
            f"{one.f1:.2f}",
            f"{one.seconds:.3f}",
        )
        for step, one in enumerate(shown, 1)
    )
    write_csv(out / LOG_FILE, [columns, *(list(map(str, row)) for row in rows)])
    from matplotlib.figure import Figure

    figure = Figure(figsize=(6, 3.6), layout="constrained")
    axes = figure.subplots()
    axes.plot(range(len(shown) + 1), [start, *(one.f1 for one in shown)], marker=".")
    axes.set(xlabel="Tables reviewed", ylabel="TDMS micro F1", title=f"Simulated review, in {order} order")
    axes.grid(alpha=0.3)
    try:
        figure.savefig(out / PLOT_FILE, dpi=130)
    except OSError as error:
        raise TelinError(f"{out / PLOT_FILE}: cannot be written: {error.strerror}") from error
