"""A model's part in a review: which tables it is asked about, and the storing and taking back of its answers."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cached_property
from itertools import islice
from pathlib import Path

from telin.errors import TelinError
from telin.link.facts import Answer, Kind, TableAnchor
from telin.link.glossary import Glossary
from telin.link.unread import completed
from telin.options import Limits
from telin.records import Result
from telin.review.actions import Subject
from telin.review.llm.files import read_replies
from telin.review.llm.meanings import Meaning, meanings
from telin.review.llm.names import LONGEST_NAME, Names
from telin.review.llm.places import Place
from telin.review.llm.protocol import NoReplyError, Reply, Verdict
from telin.review.llm.questions import Question, one_line, question, question_id
from telin.review.llm.replies import Labelling
from telin.review.orders import Order
from telin.review.session import Session
from telin.store import open_workspace

UNNAMED = "unnamed model"
ALREADY_ANSWERED, FAILED = "already answered", "failed"


class ModelReview:
    """Each reply is stored as it comes, as one step. The session is linked again only at the end."""

    def __init__(self, session: Session, warn: Callable[[str], None]) -> None:
        self._session, self._warn, self._taxonomy = session, warn, session.setting.taxonomy
        self._glossary = Glossary(session.setting.whole_catalogue)
        self._results = defaultdict[tuple[str, int], list[Result]](list)
        self._papers_on = defaultdict[tuple[str, str, str], set[str]](set)
        for result in session.linked.results:
            self._results[result.paper, result.table].append(result)
            self._papers_on[result.board].update([result.paper] * result.ranked)
        with open_workspace(session.out) as workspace:
            answers = (answer for step in workspace.answers().values() for answer in step)
            self._undecided = {(one.by, one.table) for one in answers if one.kind is Kind.SKIP and one.by}
        self._stored: set[TableAnchor] = set()
        self.outcomes = Counter[str]()
        """How many tables got each verdict, or none."""
        self.refused = 0

    def questions(self, budget: int, order: Order, seed: int, model: str) -> list[Question]:
        """No table that is done, or that this model could not tell. With no name, that any model could not."""
        # A batch service adds a date to the name that it was given.
        undecided = {table for by, table in self._undecided if by.startswith(model)}
        queue = self._session.waiting(order, seed)
        if order is Order.INFLUENCE:
            # A misread table comes first only for a person, who can mend its cells.
            queue.sort(key=lambda one: (one.skipped, -one.doubt))
        waiting = (self._session.subject(one.paper, one.table) for one in queue)
        papers = self._session.collection.papers
        return [
            question(papers[one.anchor.paper], one, self._meanings(one), self._glossary, self._taxonomy)
            for one in islice((one for one in waiting if one.anchor not in undecided), budget)
        ]

    def store(self, question_id: str, reply: Reply | NoReplyError, model: str) -> None:
        subject = self._subjects[question_id]
        anchor, number = subject.anchor, subject.item.number
        where = f"{anchor.paper}, table {number}"
        is_done = number in self._session.facts.of(anchor.paper).done or anchor in self._stored
        if is_done or (model, anchor) in self._undecided:
            self.outcomes[ALREADY_ANSWERED] += 1
        elif isinstance(reply, NoReplyError):
            self._fail(f"{where}: {reply}")
        else:
            answers, refusals = self._answers(subject, reply)
            with open_workspace(self._session.out) as workspace:
                workspace.add_answers([[replace(answer, by=model) for answer in answers]])
            if reply.table is Verdict.CANNOT_TELL:
                self._undecided.add((model, anchor))
            else:
                self._stored.add(anchor)
            self.outcomes[reply.table] += 1
            self.refused += len(refusals)
            for refusal in refusals:
                self._warn(f"{where}: {refusal}")

    def store_file(self, path: Path, model: str, limits: Limits) -> None:
        """`model` overrides the names that the lines give."""
        replies = read_replies(path, limits)
        if not any(one.id for one in replies):
            why = f"line {replies[0].line}: {replies[0].reply}" if replies else "it is empty"
            raise TelinError(f"{path}: this is no file of replies to `telin review --questions`; {why}")
        for one in replies:
            if one.id in self._subjects:
                self.store(one.id, one.reply, model or one_line(one.model)[:LONGEST_NAME] or UNNAMED)
            elif one.id:
                self._fail(f"{path}, line {one.line}: no table has this custom_id; one that is read anew gets another")
            else:
                self._fail(f"{path}, line {one.line}: {one.reply}")

    def papers_of(self, question_ids: Iterable[str]) -> set[str]:
        return {self._subjects[one].anchor.paper for one in question_ids if one in self._subjects}

    def _fail(self, why: str) -> None:
        self.outcomes[FAILED] += 1
        self._warn(why)

    @cached_property
    def _subjects(self) -> dict[str, Subject]:
        papers = self._session.collection.papers
        subjects = (self._session.subject(name, item.number) for name in papers for item in papers[name].tables)
        return {question_id(subject): subject for subject in subjects}

    def _meanings(self, subject: Subject) -> dict[Place, Meaning]:
        results = self._results[subject.anchor.paper, subject.item.number]
        return meanings(completed(subject.read, subject.item), results, None if self._taxonomy else self._glossary)

    def _answers(self, subject: Subject, reply: Reply) -> tuple[list[Answer], list[str]]:
        paper, before = subject.anchor.paper, self._meanings(subject)
        shared = {board for board, papers in self._papers_on.items() if papers - {paper}}
        names = Names(self._session.collection.papers[paper], before.values(), self._glossary, self._taxonomy, shared)
        labelling = Labelling(subject, before, names, None if self._taxonomy else self._glossary)
        return labelling.answers(reply), [*labelling.refusals]


def take_back(out: Path, model: str = "") -> int:
    """The answers of that model, or of all; a person's stay. Returns for how many tables."""
    with open_workspace(out) as workspace:
        given_by = {step: answers[0].by for step, answers in workspace.answers().items() if answers and answers[0].by}
        if given_by and model not in ("", *given_by.values()):
            raise TelinError(
                f"{out}: no answer is by {model}, but some are by {', '.join(sorted({*given_by.values()}))}"
            )
        workspace.remove_answers(steps := [step for step, by in given_by.items() if model in ("", by)])
    return len(steps)
