"""A workspace under review: each answer is stored, spread through the collection, and counted."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence, Set
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from telin.errors import TelinError
from telin.link.facts import Answer, Kind, TableAnchor
from telin.link.scorer import Scorer
from telin.read.entities.embedding import Embedder
from telin.read.runtime.cores import cores
from telin.review.actions import Action, Subject, alias_answer, join_answers, table_answers
from telin.review.orders import Order
from telin.review.outcome import changed_results, counted, is_lowered
from telin.review.queue import Queue, Waiting
from telin.run.collection import stored_run
from telin.run.link import Linked, Linking
from telin.run.reuse import kept_linking
from telin.run.writing import store, write_outputs
from telin.store import Workspace, open_workspace, require_workspace
from telin.store.found import CHANGES
from telin.store.lock import locked


class HarmfulAnswerError(TelinError):
    """It would lower a result that it is not about."""


@dataclass(frozen=True)
class Change:
    step: int
    tables: int
    results: int
    papers: Mapping[str, int]
    """The results that changed in each."""


class Session:
    """The answers are read from the workspace at each step, so several pages may give them."""

    def __init__(self, out: Path, models: tuple[Embedder, Scorer] | None = None) -> None:
        self.out = out
        require_workspace(out)
        with open_workspace(out) as workspace, workspace.unchanging():
            self.collection, self.setting, self.facts = stored_run(workspace)
            self._run = workspace.run_digest()
        self._models, papers = models, self.collection.papers
        self._linking = (
            Linking(papers, self.setting, *models) if models else kept_linking(out, papers, self.setting, cores())
        )
        self.linked = self._linking.link(self.facts)
        self._queue = Queue(self.collection.papers, self.linked.proposals)
        self._hashes = {name: sha256 for sha256, name in self.collection.originals.items()}

    @property
    def untagged(self) -> list[str]:
        """The papers whose tables have no role tags, as all those of a format-1 workspace."""
        return [
            name
            for name, paper in self.collection.papers.items()
            if any(item.tuples and not item.roles for item in paper.tables)
        ]

    def reopened(self) -> "Session":
        """For when the papers in the workspace have changed."""
        return Session(self.out, self._models)

    def waiting(self, order: Order = Order.INFLUENCE, seed: int = 0) -> list[Waiting]:
        return self._queue.waiting(self.linked.proposals, self.linked.results, self.facts, order, seed)

    def subject(self, paper: str, table: int) -> Subject:
        found = self.collection.papers.get(paper)
        if not found or not 1 <= table <= len(found.tables):
            raise TelinError(f"The workspace has no table {table} of {paper}.")
        item = found.tables[table - 1]
        read = (one for one in self.linked.proposals[paper].tables if one.number == table)
        anchor = TableAnchor(paper, self._hashes[paper], item.table.page, item.table.box, item.table.caption)
        return Subject(anchor, item, next(read, None))

    def answer(self, actions: Sequence[Action], *, simulated: bool = False) -> Change:
        """One step. If any of its actions is refused, none is stored."""
        answers = [replace(answer, simulated=simulated) for action in actions for answer in self._answers(action)]
        if not answers:
            raise TelinError("There is no answer to store.")
        if any(one.kind in (Kind.TYPE, Kind.ENTITY) for one in answers):
            answers = self._harmless(answers, {(action.paper, action.table) for action in actions})
        with self._workspace() as workspace:
            step = workspace.add_answers([answers])
        return self._relink(step)

    def preview(self, actions: Sequence[Action]) -> Linked:
        """What that step would give. Nothing is stored."""
        return self._linked_with([answer for action in actions for answer in self._answers(action)])

    def steps(self) -> dict[int, tuple[Answer, ...]]:
        with open_workspace(self.out) as workspace:
            return workspace.answers()

    def undo(self, step: int | None = None) -> Change:
        """That step, or the last."""
        with self._workspace() as workspace:
            steps = workspace.answers()
            if (step := step or max(steps, default=0)) not in steps:
                raise TelinError("There is nothing to undo.")
            workspace.remove_answers([step])
        return self._relink(step)

    def refresh(self) -> Change:
        """For when answers were stored or removed in the workspace itself."""
        return self._relink(0)

    def write(self) -> None:
        with locked(self.out), self._workspace() as workspace:
            # The page may relink meanwhile.
            linked = self.linked
            store(workspace, linked, CHANGES)
            write_outputs(self.out, self.collection, linked, self.setting)

    @contextmanager
    def _workspace(self) -> Iterator[Workspace]:
        with open_workspace(self.out) as workspace:
            if workspace.run_digest() != self._run:
                raise TelinError(f"{self.out}: a run has changed the workspace; start `telin review` again to go on.")
            yield workspace

    def _answers(self, action: Action) -> list[Answer]:
        if action.kind is Kind.JOIN:
            return join_answers(action, self.linked, self.setting.taxonomy)
        if action.kind in (Kind.MERGE, Kind.PART):
            return [alias_answer(action, self.setting.aliases.overridden_by(self.facts.aliases))]
        return table_answers(action, self.subject(action.paper, action.table), self.setting.taxonomy)

    def _linked_with(self, answers: Sequence[Answer]) -> Linked:
        return self._linking.link(self.collection.facts(self.steps() | {0: tuple(answers)}, self.setting))

    def _harmless(self, answers: list[Answer], tables: Set[tuple[str, int]]) -> list[Answer]:
        """A type has tables read anew, so its harm cannot be foreseen: it is tried, then tried in its table alone."""
        before = self._linked_with([])
        for tried in (answers, [replace(one, local=one.kind in (Kind.TYPE, Kind.ENTITY)) for one in answers]):
            changed = changed_results(before, self._linked_with(tried))
            if not (
                lost := [place for place, pair in changed.items() if place[:2] not in tables and is_lowered(*pair)]
            ):
                return tried
        raise HarmfulAnswerError(
            f"This would take {counted(len(lost), 'result')} of other tables off their boards, so it is not stored. "
            "Give the numbers their names directly."
        )

    def _relink(self, step: int) -> Change:
        facts = self.collection.facts(self.steps(), self.setting)
        before, self.linked = self.linked, self._linking.link(facts)
        if facts.aliases != self.facts.aliases:
            self._queue = Queue(self.collection.papers, self.linked.proposals)
        self.facts = facts
        changed = changed_results(before, self.linked)
        papers = Counter(paper for paper, *_ in sorted(changed))
        return Change(step, len({cell[:2] for cell in changed}), len(changed), dict(papers.most_common()))
