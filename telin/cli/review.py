"""`telin review`."""

from pathlib import Path
from statistics import median
from typing import TYPE_CHECKING, Annotated, Any

import typer

from telin.cli.limits import with_limits
from telin.cli.linker import Labels
from telin.errors import TelinError
from telin.options import LIMITS, Limits
from telin.review.orders import Order
from telin.run.terminal import complain, console

if TYPE_CHECKING:
    from telin.review.session import Session


def _of_a_model(metavar: str | None, help: str, *names: str, **bounds: Any) -> Any:
    return typer.Option(*names, metavar=metavar, help=help, rich_help_panel="A language model as reviewer", **bounds)


@with_limits("unpacked_mb")
def review(
    out: Annotated[Path, typer.Argument(help="The folder that `telin run` wrote.")],
    port: Annotated[int, typer.Option(min=0, max=65535, help="The page's port; 0 takes any free one.")] = 8741,
    simulate: Annotated[Path | None, typer.Option(metavar="GOLD.csv", help="Play the reviewer from this file.")] = None,
    budget: Annotated[int, typer.Option(min=0, help="The tables that a model or a simulation is shown.")] = 50,
    order: Annotated[Order, typer.Option(help="The order in which it is shown them.")] = Order.INFLUENCE,
    seed: Annotated[int, typer.Option(help="Of the random order.")] = 0,
    finetune: Annotated[
        bool, typer.Option("--finetune", help="Teach SpERT the answers, tag again and relink.")
    ] = False,
    rounds: Annotated[int, typer.Option(min=1, help="The most rounds of fine-tuning.")] = 2,
    export: Annotated[Path | None, typer.Option(metavar="FILE", help="Write the answers to a JSON file.")] = None,
    import_: Annotated[
        Path | None, typer.Option("--import", metavar="FILE", help="Add an exported file's answers.")
    ] = None,
    unfit: Annotated[bool, typer.Option("--unfit", help="List the answers that no longer fit any table.")] = False,
    llm: Annotated[
        str, _of_a_model("URL", "Ask a language model at this OpenAI-compatible address, with $TELIN_LLM_API_KEY.")
    ] = "",
    model: Annotated[str, _of_a_model("NAME", "The model to ask, that wrote the replies, or to take back.")] = "",
    questions: Annotated[Path | None, _of_a_model("FILE", "Write the questions as JSON lines; send nothing.")] = None,
    replies: Annotated[Path | None, _of_a_model("FILE", "Store the replies to such questions.")] = None,
    take_back: Annotated[bool, _of_a_model(None, "Remove the answers of models.", "--take-back")] = False,
    parallel: Annotated[int, _of_a_model("N", "Requests at once.", min=1, max=64)] = 4,
    timeout: Annotated[float, _of_a_model("SECONDS", "The longest wait for one reply.", min=0.01)] = 300,
    reply_tokens: Annotated[int, _of_a_model("N", "The most tokens of a reply, with its reasoning.", min=1)] = 8000,
    limits: Limits = LIMITS,
) -> None:
    """Answer for the tables that matter most, on a page in your browser. With a flag that does a job, do it instead."""
    from telin.cli import model_review
    from telin.review.answer_files import described, export_answers, import_answers
    from telin.run.collection import last_run
    from telin.store import require_workspace

    require_workspace(out)
    with_a_model = llm or questions or replies or take_back
    if sum(map(bool, (llm, questions, replies, take_back, simulate))) > 1:
        raise TelinError("give only one of --llm, --questions, --replies, --take-back and --simulate")
    if (model := model.strip()) and not with_a_model:
        raise TelinError(
            "--model goes with --llm URL, --questions, --replies or --take-back; there is no default address"
        )
    if llm and not model:
        raise TelinError("--llm needs --model, the name that the server knows the model by")
    if not (simulate or finetune or export or import_ or unfit or with_a_model):
        _serve(out, port)
        return
    if import_:
        console().print(f"{import_answers(out, import_)} answers added from {import_}")
    failed = False
    if llm:
        from telin.review.llm.client import Server

        server = Server(llm, model, parallel, timeout, reply_tokens)
        failed = model_review.ask(_session(out), server, budget, order, seed)
    elif questions:
        model_review.write_questions(_session(out), questions, model, budget, order, seed)
    elif replies:
        failed = model_review.store_replies(_session(out), replies, model, limits)
    elif take_back:
        model_review.take_back(out, model)
        _session(out).write()
    if simulate:
        _simulate(out, simulate, budget, order, seed, rounds if finetune else 0, limits)
    elif finetune or import_:
        _tuned(_session(out), rounds if finetune else 0).write()
    if export:
        console().print(f"{export_answers(out, export)} answers written to {export}")
    if unfit:
        typer.echo("\n".join(map(described, last_run(out)[2].unfit)) or "Every answer fits.")
    if failed:
        raise typer.Exit(1)


@with_limits("unpacked_mb")
def evaluate_replies(
    out: Annotated[Path, typer.Argument(help="The folder of a run with no taxonomy. It is left as it is.")],
    labels: Labels,
    questions: Annotated[Path, typer.Argument(help="What `telin review --questions` wrote.")],
    replies: Annotated[Path, typer.Argument(help="A model's replies to them.")],
    to: Annotated[Path | None, typer.Option(help="Write the errors that remain to this CSV.")] = None,
    limits: Limits = LIMITS,
) -> None:
    """Say what a language model's replies gain, in all papers and in those not shown, and what they cost."""
    from telin.lab.evaluation.review_by_model import gain

    typer.echo("\n".join(gain(out, labels, questions, replies, to, limits)))


def _session(out: Path) -> "Session":
    from telin.review.session import Session

    session = Session(out)
    if untagged := session.untagged:
        complain(
            f"{len(untagged)} of {len(session.collection.papers)} papers were read without TableLM's role tags, so "
            "fewer of their names will be right. `telin run` on their files, with the same --out and the default "
            "--tuple-model, reads them again and keeps every answer."
        )
    return session


def _serve(out: Path, port: int) -> None:
    from telin.review.server import HOST, listening_socket, review_server

    with listening_socket(port) as listening:
        typer.echo("Linking the papers...")
        server = review_server(_session(out), listening)
        typer.echo(
            f"Review at http://{HOST}:{listening.getsockname()[1]}/ (Ctrl-C stops; every answer is stored at once)"
        )
        server.run([listening])


def _simulate(out: Path, path: Path, budget: int, order: Order, seed: int, rounds: int, limits: Limits) -> None:
    from telin.lab.evaluation.review import (
        LOG_FILE,
        PLOT_FILE,
        forget_simulated,
        micro_f1,
        read_gold,
        simulate,
        write_report,
    )

    gold = read_gold(path, out, limits)
    forget_simulated(out)
    session = _session(out)
    before = session.linked.best
    shown = simulate(session, gold, budget, order, seed)
    session.write()
    write_report(out, micro_f1(before, gold), shown, order)
    seen = {one.paper for one in shown}

    def figures(label: str, after: "Session") -> None:
        whole, unseen = ([micro_f1(best, gold, left) for best in (before, after.linked.best)] for left in (set(), seen))
        typer.echo(
            f"{label}: TDMS micro F1 {whole[0]:.1f} -> {whole[1]:.1f}; "
            f"in the papers not shown {unseen[0]:.1f} -> {unseen[1]:.1f}"
        )

    figures(f"{len(shown)} tables of {len(seen)} papers, in {order} order", session)
    if shown:
        typer.echo(f"From an answer to the next table: {median(one.seconds for one in shown):.2f} s at the median")
    if rounds:
        session = _tuned(session, rounds)
        session.write()
        figures("After fine-tuning", session)
    console().print(f"Written to {out}: the CSV files, {LOG_FILE} and {PLOT_FILE}")


def _tuned(session: "Session", rounds: int) -> "Session":
    if not rounds:
        return session
    from telin.lab.training.spert.from_answers import finetune

    try:
        return finetune(session, rounds, console().print)
    except OSError as error:
        raise TelinError(f"{session.out}: the fine-tuned weights cannot be written: {error.strerror}") from error
