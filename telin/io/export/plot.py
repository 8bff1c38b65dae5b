"""A board against parameters or FLOPs, with its Pareto front, as a figure for a paper."""

import io
import warnings
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, LogLocator, NullFormatter
from matplotlib.transforms import Bbox

from telin.boards.models import Cost
from telin.boards.pareto import Point, pareto_points
from telin.boards.ranking import leaderboards, sure_enough
from telin.errors import TelinError
from telin.io.export.destination import BLANK_SEAL
from telin.io.export.findings import Findings
from telin.io.export.matrix.table import Request, asked_boards, narrowed
from telin.io.export.wording import arrow, board_label, clipped, cost_text, model_label, plain

_AXIS = {"params": "Parameters", "flops": "FLOPs"}
_STYLE: dict[Any, object] = {
    "font.size": 8,
    "text.parse_math": False,
    # Publishers refuse Type 3 fonts.
    "pdf.fonttype": 42,
    "svg.fonttype": "none",
    "svg.hashsalt": "telin",
    "axes.spines.top": False,
    "axes.spines.right": False,
}
_FRONT, _REST = "#b5371f", "#a9b4c2"
_INCHES = 5.5, 3.7
_LONGEST_LABEL, _ALL_LABELLED_UP_TO, _NAMED_IN_AN_ERROR = 40, 25, 5
_ABOVE_THE_FRONT = ((-4, 3), (-9, 1), (-8, 10), (-14, 18), (-20, 27), (-26, 36))
_BESIDE_A_DOT = ((4, -1), (4, 1), (-4, -1), (-4, 1), (8, -10), (-8, 10))
"""Where a label is tried, in points from its dot. No dot lies above the front."""


def plotted_points(findings: Findings, request: Request, cost: Cost) -> tuple[list[Point], int]:
    """Those of the one board that is asked for, and the number of its entries."""
    boards = asked_boards(findings, request.names)
    if len(boards) != 1:
        some = "; ".join(map(board_label, list(boards)[:_NAMED_IN_AN_ERROR]))
        raise TelinError(f"A plot shows one board, and {len(boards)} match; choose with --dataset and --metric: {some}")
    ((board, results),) = boards.items()
    wanted = narrowed(findings, [one for one in results if one.board == board], request)
    shown = leaderboards(sure_enough([one for one in results if one in wanted], request.min_confidence))
    entries = [entry.result for one in shown for entry in one.entries]
    if points := pareto_points(entries, findings.models, cost):
        return points, len(entries)
    other: Cost = "flops" if cost == "params" else "params"
    hint = f"; --against {other} has some" * bool(pareto_points(entries, findings.models, other))
    raise TelinError(f"{board_label(board)}: none of the {len(entries)} entries that are asked for has {cost}{hint}")


def plot(points: Sequence[Point], cost: Cost, kind: str) -> bytes:
    """`kind` is pdf or svg."""
    first, drawn = points[0].result, io.BytesIO()
    settings = {point.result.setting for point in points}
    shared = settings.pop() if len(settings) == 1 else ""
    with rc_context(_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from")
        figure = Figure(figsize=_INCHES, layout="constrained")
        axes = figure.add_subplot()
        _draw(axes, points, cost)
        axes.set_title(clipped(board_label(first.board[:2]) + f" ({shared})" * bool(shared), 80))
        axes.set_ylabel(f"{clipped(first.metric, 60)} {arrow(first.higher_is_better)}")
        figure.draw_without_rendering()
        figure.set_layout_engine("none")
        _label(axes, points, with_settings=not shared)
        undated = {"Date": None} if kind == "svg" else {"CreationDate": None}
        figure.savefig(drawn, format=kind, metadata=undated | ({"Keywords": BLANK_SEAL} if kind == "pdf" else {}))
    return drawn.getvalue() + f"<!-- {BLANK_SEAL} -->\n".encode() * (kind == "svg")


def _draw(axes: Axes, points: Sequence[Point], cost: Cost) -> None:
    front, rest = ([_place(one) for one in points if one.on_front is on] for on in (True, False))
    if rest:
        axes.plot(*zip(*rest, strict=True), "o", ms=3.5, mew=0, color=_REST, label="Other entries")
    axes.step(*zip(*front, strict=True), "o-", where="post", color=_FRONT, ms=4, lw=1, label="Pareto front")
    axes.set_xscale("log")
    decades = points[-1].cost / points[0].cost
    steps = (1,) if decades > 1000 else (1, 2, 5) if decades > 8 else (1, 1.5, 2, 3, 4, 5, 7)
    axes.xaxis.set_major_locator(LogLocator(subs=steps, numticks=30))
    axes.xaxis.set_major_formatter(FuncFormatter(lambda count, _: cost_text(int(float(f"{count:.3g}")), cost)))
    axes.xaxis.set_minor_formatter(NullFormatter())
    axes.set_xlabel(f"{_AXIS[cost]} (log scale)")
    axes.margins(x=0.14, y=0.12)
    axes.grid(linewidth=0.4, alpha=0.4)
    axes.set_axisbelow(True)
    axes.legend(loc="lower right" if points[0].result.higher_is_better else "upper right", frameon=False)


def _label(axes: Axes, points: Sequence[Point], *, with_settings: bool) -> None:
    """The front from its best end, then the rest if they are few. A label that would cover anything is left out."""
    labelled = [one for one in reversed(points) if one.on_front]
    labelled += [one for one in points if not one.on_front and len(points) <= _ALL_LABELLED_UP_TO]
    dots = axes.transData.transform([_place(one) for one in points])
    taken = [Bbox.from_bounds(x - 2, y - 2, 4, 4) for x, y in dots]
    for (x, y), (next_x, next_y) in pairwise(dot for dot, one in zip(dots, points, strict=True) if one.on_front):
        taken += [Bbox([[x, y], [next_x, y]]), Bbox([[next_x, y], [next_x, next_y]])]
    taken += [legend.get_window_extent() for legend in [axes.get_legend()] if legend]
    frame = axes.get_window_extent()
    for point in labelled:
        setting = f" ({plain(point.result.setting)})" * bool(with_settings and point.result.setting)
        text = clipped(model_label(point.result), _LONGEST_LABEL) + setting
        for across, up in _ABOVE_THE_FRONT * point.on_front + _BESIDE_A_DOT:
            up *= 1 if point.result.higher_is_better else -1
            ha, va = "right" if across < 0 else "left", "bottom" if up > 0 else "top"
            label = axes.annotate(text, _place(point), (across, up), textcoords="offset points", ha=ha, va=va, size=6)
            box = label.get_window_extent()
            if frame.contains(*box.min) and frame.contains(*box.max) and not box.count_overlaps(taken):
                taken.append(box.padded(1))
                line = {"arrowstyle": "-", "linewidth": 0.3, "color": _REST, "shrinkA": 0}
                axes.annotate("", _place(point), (across, up), textcoords="offset points", arrowprops=line)
                break
            label.remove()


def _place(point: Point) -> tuple[float, float]:
    return float(point.cost), float(point.result.score)
