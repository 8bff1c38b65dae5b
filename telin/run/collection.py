"""A workspace's papers under the names that the outputs give them."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from telin.errors import TelinError
from telin.io.export.outputs import PaperReport
from telin.link.facts import Answer, Facts, Places, facts_from
from telin.read.layout.identity import with_id_from_name
from telin.records import Paper, Result
from telin.run.inputs import paper_names, printable
from telin.run.link import LinkOptions
from telin.run.problems import doubtful_tables
from telin.run.versions import later_versions
from telin.store import WORKSPACE_FILE, StoredFile, Workspace, has_workspace, open_workspace

STALE = "read with other models; run on this file to read it again"
SUPERSEDED = "another version of"


@dataclass(frozen=True)
class Collection:
    files: Sequence[StoredFile]
    names: Mapping[Path, str]
    originals: Mapping[str, str]
    """For each content hash, the first name that has it."""

    @cached_property
    def papers(self) -> dict[str, Paper]:
        """Those that count: one for the same bytes, and of two versions the later."""
        read = self._read.items()
        return {name: with_id_from_name(paper, file) for name, (file, paper) in read if name not in self.superseded}

    @cached_property
    def superseded(self) -> dict[str, str]:
        """For each earlier version of a paper, the name of the latest."""
        return later_versions(self._read)

    def facts(self, steps: Mapping[int, Sequence[Answer]], setting: LinkOptions) -> Facts:
        answers = [self._carried_over(answer) for answers in steps.values() for answer in answers]
        return facts_from(answers, self._places, setting.taxonomy)

    def reports(self, results: Sequence[Result], read_with: str) -> list[PaperReport]:
        """The rows of `papers.csv`. `read_with` is the fingerprint of the last run's models."""
        counts = Counter(result.paper for result in results)
        reports = []
        for file in self.files:
            name, place, paper = self.names[file.path], printable(file.path), file.paper
            if not paper:
                reports.append(PaperReport(name, place, "failed", file.failure, 0, 0, 0))
            elif (original := self.originals[file.sha256]) != name:
                reports.append(PaperReport(name, place, "duplicate", f"the same as {original}", 0, 0, 0))
            elif later := self.superseded.get(name):
                reports.append(PaperReport(name, place, "duplicate", f"{SUPERSEDED} {later}", 0, 0, 0))
            else:
                current = file.models.startswith(read_with)
                stale = [] if current else [STALE]
                status, message = (
                    "partial" if paper.problems else "ok",
                    "; ".join([*paper.problems, *doubtful_tables(paper), *stale]),
                )
                identity = self.papers[name].arxiv_id, self.papers[name].date
                reports.append(
                    PaperReport(name, place, status, message, paper.pages, len(paper.tables), counts[name], *identity)
                )
        return sorted(reports, key=lambda report: report.paper)

    def _carried_over(self, answer: Answer) -> Answer:
        """An answer on an earlier version is sought in the later, as in a file that has changed."""
        if answer.table and (later := self.superseded.get(self.originals.get(answer.table.sha256, ""))):
            return replace(answer, table=replace(answer.table, paper=later))
        return answer

    @cached_property
    def _read(self) -> dict[str, tuple[str, Paper]]:
        return {
            name: (file.path.name, file.paper)
            for file in self.files
            if file.paper and (name := self.names[file.path]) == self.originals[file.sha256]
        }

    @cached_property
    def _places(self) -> Places:
        counted = {sha256: name for sha256, name in self.originals.items() if name not in self.superseded}
        return Places(self.papers, counted)


def collect(files: Sequence[StoredFile]) -> Collection:
    names = paper_names([file.path for file in files])
    by_name = sorted(files, key=lambda file: names[file.path], reverse=True)
    return Collection(files, names, {file.sha256: names[file.path] for file in by_name})


def require_workspace(out: Path) -> None:
    if not has_workspace(out):
        raise TelinError(f"{out}: there is no workspace ({WORKSPACE_FILE}) here; `telin run --out` writes one")


def last_run(out: Path) -> tuple[Collection, LinkOptions, Facts]:
    require_workspace(out)
    with open_workspace(out) as workspace, workspace.unchanging():
        return stored_run(workspace)


def stored_run(workspace: Workspace) -> tuple[Collection, LinkOptions, Facts]:
    workspace.check()
    collection, setting = collect(workspace.files()), workspace.setting(LinkOptions) or LinkOptions()
    return collection, setting, collection.facts(workspace.answers(), setting)
