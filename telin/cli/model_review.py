"""What `telin review` does and says when a language model is the reviewer."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from telin.options import Limits
from telin.review.llm import files, reviewer
from telin.review.llm.protocol import Completion, NoReplyError, Reply
from telin.review.llm.questions import Question
from telin.review.llm.reviewer import FAILED, ModelReview
from telin.review.orders import Order
from telin.review.session import Session
from telin.run.terminal import complain, console, remark

if TYPE_CHECKING:
    from telin.review.llm.client import Server


def ask(session: Session, server: "Server", budget: int, order: Order, seed: int) -> bool:
    """Returns whether a table got no reply."""
    used = Counter[str]()
    with _reviewing(session, lambda text: complain(server.without_key(text))) as review:
        questions = review.questions(budget, order, seed, server.model)
        if not questions:
            console().print("No table is waiting, so nothing is sent.")
            return False
        how = " with the key" * bool(server.key) + ", unencrypted" * server.url.lower().startswith("http:")
        complain(f"Sending to {server.model} at {server.url}{how}: {_described(questions)}", "")

        def receive(question: Question, outcome: Completion | NoReplyError) -> None:
            if isinstance(outcome, Completion) and outcome.usage:
                used.update(questions=outcome.usage.prompt_tokens, replies=outcome.usage.completion_tokens)
            review.store(question.id, _reply(outcome), server.model)
            remark(f"{review.outcomes.total()} of {len(questions)}: {question.paper}, table {question.table}")

        try:
            server.ask(questions, receive)
        finally:
            if used:
                console().print(f"The server counted {used['questions']:,} tokens in, and {used['replies']:,} out.")
    return bool(review.outcomes[FAILED])


def write_questions(session: Session, path: Path, model: str, budget: int, order: Order, seed: int) -> None:
    questions = ModelReview(session, complain).questions(budget, order, seed, model)
    files.write_questions(path, questions, model)
    console().print(f"Written to {path}: {_described(questions)}")


def store_replies(session: Session, path: Path, model: str, limits: Limits) -> bool:
    """Returns whether a line was of no use."""
    with _reviewing(session, complain) as review:
        review.store_file(path, model, limits)
    return bool(review.outcomes[FAILED])


def take_back(out: Path, model: str) -> None:
    console().print(f"The answers of {model or 'models'} for {reviewer.take_back(out, model)} tables are taken back.")


@contextmanager
def _reviewing(session: Session, warn: Callable[[str], None]) -> Iterator[ModelReview]:
    """However it ends, the files show what was stored."""
    review = ModelReview(session, warn)
    try:
        yield review
    finally:
        if outcomes := review.outcomes:
            change = session.refresh()
            session.write()
            counts = ", ".join(f"{count} {outcome}" for outcome, count in outcomes.most_common())
            console().print(
                f"Tables: {counts}. Names or places refused: {review.refused}. "
                f"{change.results} results changed in {len(change.papers)} papers."
                + " Those that failed stay in the queue." * bool(outcomes[FAILED])
                + f"\n`telin review {session.out} --take-back` removes the answers of models."
            )


def _reply(outcome: Completion | NoReplyError) -> Reply | NoReplyError:
    try:
        return outcome.reply() if isinstance(outcome, Completion) else outcome
    except NoReplyError as error:
        return error


def _described(questions: Sequence[Question]) -> str:
    return (
        f"{len(questions)} tables of {len({one.paper for one in questions})} papers, each with its caption, its "
        "paper's title, the sentences about it, telin's proposal, and names from the catalogue or taxonomy. "
        f"That is about {round(sum(one.tokens for one in questions), -2):,} tokens."
    )
