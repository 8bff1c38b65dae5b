"""A workspace under review: each answer is stored, spread through the collection, and counted."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from telin.errors import TelinError
from telin.link.knowledge.answers import Answer, Kind, TableAnchor
from telin.link.results.learned import Linker
from telin.link.results.verdicts import Verdict
from telin.read.entities.embedding import Embedder
from telin.records import Result
from telin.review.actions import Action, Subject, alias_answer, table_answers
from telin.review.orders import Order
from telin.review.queue import Queue, Waiting
from telin.run.collection import require_workspace, stored_run
from telin.run.link import Linking
from telin.run.reuse import kept_link_models
from telin.run.run import write_outputs
from telin.store import Workspace, open_workspace
from telin.store.lock import locked


@dataclass(frozen=True)
class Change:
    step: int
    tables: int
    results: int
    papers: Mapping[str, int]
    """The results that changed in each."""


class Session:
    """The answers are read from the workspace at each step, so several pages may give them."""

    def __init__(self, out: Path, models: tuple[Embedder, Linker] | None = None) -> None:
        self.out = out
        require_workspace(out)
        with open_workspace(out) as workspace, workspace.unchanging():
            self.collection, self.setting, self.facts = stored_run(workspace)
            self._run = workspace.run_digest()
        self._models = models or kept_link_models(out, self.setting)
        self._linking = Linking(self.collection.papers, self.setting, *self._models)
        self.linked = self._linking.link(self.facts)
        self._queue = Queue(self.collection.papers, self.linked.assembled)
        self._hashes = {name: sha256 for sha256, name in self.collection.originals.items()}

    def reopened(self) -> "Session":
        """For when the papers in the workspace have changed."""
        return Session(self.out, self._models)

    def waiting(self, order: Order = Order.INFLUENCE, seed: int = 0) -> list[Waiting]:
        return self._queue.waiting(self.linked.assembled, self.facts, order, seed)

    def subject(self, paper: str, table: int) -> Subject:
        found = self.collection.papers.get(paper)
        if not found or not 1 <= table <= len(found.tables):
            raise TelinError(f"The workspace has no table {table} of {paper}.")
        item, study = found.tables[table - 1], self.linked.assembled.studies.get(paper)
        read = (
            one for one in ((*study.tables, *study.empty_tables) if study else ()) if one.labelled.item.number == table
        )
        anchor = TableAnchor(paper, self._hashes[paper], item.table.page, item.table.box, item.table.caption)
        return Subject(anchor, item, next(read, None))

    def answer(self, actions: Sequence[Action], *, simulated: bool = False) -> Change:
        """One step. If any of its actions is refused, none is stored."""
        answers = [replace(answer, simulated=simulated) for action in actions for answer in self._answers(action)]
        if not answers:
            raise TelinError("There is no answer to store.")
        with self._workspace() as workspace:
            step = workspace.add_answers([answers])
        return self._relink(step)

    def undo(self, step: int | None = None) -> Change:
        """That step, or the last."""
        with self._workspace() as workspace:
            steps = workspace.answers()
            if (step := step or max(steps, default=0)) not in steps:
                raise TelinError("There is nothing to undo.")
            workspace.remove_answers([step])
        return self._relink(step)

    def write(self) -> None:
        with locked(self.out), self._workspace() as workspace:
            workspace.save_results(self.linked.results)
            write_outputs(self.out, self.collection, self.linked.results, self.setting.read_with)

    @contextmanager
    def _workspace(self) -> Iterator[Workspace]:
        with open_workspace(self.out) as workspace:
            if workspace.run_digest() != self._run:
                raise TelinError(f"{self.out}: a run has changed the workspace; start `telin review` again to go on.")
            yield workspace

    def _answers(self, action: Action) -> list[Answer]:
        if action.kind in (Kind.MERGE, Kind.PART):
            return [alias_answer(action, self.setting.aliases.overridden_by(self.facts.aliases))]
        return table_answers(action, self.subject(action.paper, action.table), self.setting.taxonomy)

    def _relink(self, step: int) -> Change:
        with open_workspace(self.out) as workspace:
            facts = self.collection.facts(workspace.answers(), self.setting)
        before, self.linked = self.linked, self._linking.link(facts)
        if facts.aliases != self.facts.aliases:
            self._queue = Queue(self.collection.papers, self.linked.assembled)
        self.facts = facts
        changed = set(_changed_cells(before.verdicts, self.linked.verdicts))
        papers = Counter(paper for paper, *_ in sorted(changed))
        return Change(step, len({cell[:2] for cell in changed}), len(changed), dict(papers.most_common()))


def _changed_cells(
    before: Mapping[str, Sequence[Verdict]], after: Mapping[str, Sequence[Verdict]]
) -> Iterator[tuple[str, int, int, int]]:
    """A confidence that moves is no change."""

    def said(verdicts: Sequence[Verdict]) -> set[Result]:
        return {replace(verdict.result, confidence=0) for verdict in verdicts if verdict.result}

    for paper in before.keys() | after.keys():
        if before.get(paper) is not after.get(paper):
            differing = said(before.get(paper, ())) ^ said(after.get(paper, ()))
            yield from ((paper, result.table, result.row, result.col) for result in differing)
