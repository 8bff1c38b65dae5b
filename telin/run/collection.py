"""A workspace's papers under the names that the outputs give them."""

import hashlib
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from pathlib import Path
from typing import NamedTuple

from telin.io.export.outputs import PaperReport
from telin.link.facts import Answer, Facts, Places, TableAnchor, facts_from
from telin.read.layout.identity import with_id_from_name
from telin.read.runtime.digests import PACKAGE
from telin.records import Paper
from telin.run.link import LinkOptions
from telin.run.papers import Papers, Reading, card_of
from telin.run.problems import doubtful_tables
from telin.run.versions import later_versions, shared_phrases
from telin.store import StoredFile, Workspace, open_workspace, require_workspace
from telin.store.memo import Memo, digest_of
from telin.store.names import printable
from telin.store.packing import unpacked

STALE = "read with other models; run on this file to read it again"
SUPERSEDED = "another version of"
GONE = "its file is gone; --prune drops the paper"


class _Card(NamedTuple):
    paper: Paper
    doubts: list[str]


@dataclass(frozen=True)
class Collection:
    """It unpacks no paper whose card it has."""

    files: Sequence[StoredFile]
    originals: Mapping[str, str]
    """For each content hash, the first name that has it."""
    cards: Memo

    @cached_property
    def papers(self) -> Papers:
        """Those that count: one for the same bytes, and of two versions the later."""
        return Papers(
            {
                name: Reading(
                    file.reading, self._digests[name], with_id_from_name(self._cards[name].paper, file.path.name)
                )
                for name, file in self._read.items()
                if file.reading and name not in self.superseded
            }
        )

    @cached_property
    def superseded(self) -> dict[str, str]:
        """For each earlier version of a paper, the name of the latest."""

        def shared(*names: str) -> tuple[int, int]:
            key = self.cards.key([self._digests[name] for name in names])
            return self.cards.get(key, tuple[int, int], lambda: shared_phrases(*map(self._unpacked, names)))

        files = {name: (file.path.name, self._cards[name].paper) for name, file in self._read.items()}
        return later_versions(files, shared)

    def check(self) -> None:
        """Raises if a paper is damaged: it then has no card, and cannot be unpacked."""
        _ = self._cards

    def facts(self, steps: Mapping[int, Sequence[Answer]], setting: LinkOptions) -> Facts:
        answers = [self._carried_over(answer) for answers in steps.values() for answer in answers]
        return facts_from(answers, self._places, setting.taxonomy)

    def answered_versions(self, steps: Mapping[int, Sequence[Answer]]) -> set[Path]:
        """The earlier versions through which answers reach a later one that is still there."""
        answered = {self._name_of(one.table) for answers in steps.values() for one in answers if one.table}
        return {
            self._read[name].path
            for name in answered & self.superseded.keys()
            if os.path.exists(self._read[self.superseded[name]].path)  # noqa: PTH110 - False where access is denied.
        }

    def reports(self, counts: Mapping[str, int], read_with: str) -> list[PaperReport]:
        """The rows of `papers.csv`, with these `counts` of results. `read_with` is the last run's fingerprint."""
        reports = []
        for file in self.files:
            name, place = file.name, printable(file.path)
            if not file.reading:
                reports.append(PaperReport(name, place, "failed", file.failure, 0, 0, 0))
            elif (original := self.originals[file.sha256]) != name:
                reports.append(PaperReport(name, place, "duplicate", f"the same as {original}", 0, 0, 0))
            elif later := self.superseded.get(name):
                reports.append(PaperReport(name, place, "duplicate", f"{SUPERSEDED} {later}", 0, 0, 0))
            else:
                paper, stale = self.papers.readings[name].card, not file.models.startswith(read_with)
                message = "; ".join([*paper.problems, *self._cards[name].doubts, *[STALE] * stale, *[GONE] * file.gone])
                status, sizes = (
                    "partial" if paper.problems else "ok",
                    (paper.pages, len(paper.tables), counts.get(name, 0)),
                )
                reports.append(PaperReport(name, place, status, message, *sizes, paper.arxiv_id, paper.date))
        return sorted(reports, key=lambda report: report.paper)

    def _carried_over(self, answer: Answer) -> Answer:
        """An answer on an earlier version is sought in the later, as in a file that has changed."""
        if answer.table and (later := self.superseded.get(self._name_of(answer.table))):
            return replace(answer, table=replace(answer.table, paper=later))
        return answer

    def _name_of(self, table: TableAnchor) -> str:
        return self.originals.get(table.sha256, table.paper)

    @cached_property
    def _read(self) -> dict[str, StoredFile]:
        return {file.name: file for file in self.files if file.reading and file.name == self.originals[file.sha256]}

    @cached_property
    def _digests(self) -> dict[str, str]:
        return {name: digest_of(file.reading or b"") for name, file in self._read.items()}

    @cached_property
    def _cards(self) -> dict[str, _Card]:
        def card(name: str) -> _Card:
            return _Card(card_of(paper := self._unpacked(name)), doubtful_tables(paper))

        return self.cards.all({name: self.cards.key(digest) for name, digest in self._digests.items()}, _Card, card)

    def _unpacked(self, name: str) -> Paper:
        return unpacked(self._read[name].reading or b"", Paper)

    @cached_property
    def _places(self) -> Places:
        counted = {sha256: name for sha256, name in self.originals.items() if name not in self.superseded}
        return Places(self.papers, counted)


def collect(files: Sequence[StoredFile], cards: Memo | None = None) -> Collection:
    # A later copy of that name gets its folder before it, and must not take the paper's place.
    by_name = sorted(files, key=lambda file: (file.name.count("/"), file.name), reverse=True)
    return Collection(files, {file.sha256: file.name for file in by_name}, cards or Memo())


def cards_in(out: Path) -> Memo:
    return Memo(out, "card", code_version())


@cache
def code_version() -> str:
    return hashlib.sha256(b"".join(path.read_bytes() for path in sorted(PACKAGE.rglob("*.py")))).hexdigest()[:16]


def last_run(out: Path) -> tuple[Collection, LinkOptions, Facts]:
    require_workspace(out)
    with open_workspace(out) as workspace, workspace.unchanging():
        return stored_run(workspace)


def stored_run(workspace: Workspace) -> tuple[Collection, LinkOptions, Facts]:
    workspace.check()
    # On Windows a second connection would wait for a writer that waits for this one.
    with (cards := cards_in(workspace.out)).opened(workspace):
        collection = collect(workspace.files(), cards)
        collection.check()
        setting = workspace.setting(LinkOptions) or LinkOptions()
        return collection, setting, collection.facts(workspace.answers(), setting)
