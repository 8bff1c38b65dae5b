"""The last run's findings, from its workspace, with no model loaded."""

from dataclasses import replace
from pathlib import Path

from telin.boards.changes import changes
from telin.errors import TelinError
from telin.io.export.change_text import Changes
from telin.io.export.findings import Findings, Source
from telin.records import Rejection, Result
from telin.run.collection import Collection, require_workspace, stored_run
from telin.run.link import LinkOptions
from telin.store import Workspace, open_workspace
from telin.store.history import History


def saved_run(out: Path) -> tuple[Collection, LinkOptions, list[Result], list[Rejection]]:
    require_workspace(out)
    with open_workspace(out) as workspace, workspace.unchanging():
        return _finished_run(out, workspace)


def _finished_run(out: Path, workspace: Workspace) -> tuple[Collection, LinkOptions, list[Result], list[Rejection]]:
    (collection, setting, facts), results, rejections = (
        stored_run(workspace),
        workspace.results(),
        workspace.rejections(),
    )
    if results is None:
        raise TelinError(f"{out}: its last run has not finished; `telin run` with the same --out goes on with it")
    return collection, replace(setting, aliases=setting.aliases.overridden_by(facts.aliases)), results, rejections


def saved_findings(out: Path) -> Findings:
    collection, setting, results, _ = saved_run(out)
    sources = {
        name: Source(
            collection.papers[name], sha256, tuple(file.path for file in collection.files if file.sha256 == sha256)
        )
        for sha256, name in collection.originals.items()
        if name in collection.papers
    }
    reports = collection.reports(results, setting.read_with)
    return Findings(results, sources, reports, setting.aliases, setting.whole_catalogue)


def saved_changes(out: Path, min_confidence: float) -> tuple[str, Changes]:
    """The latest changes, after a sentence that says since when."""
    require_workspace(out)
    with open_workspace(out) as workspace, workspace.unchanging():
        collection, setting, results, rejections = _finished_run(out, workspace)
        since, before = _compared_with(workspace.history, results)
    boards = changes(before, results, min_confidence)
    return since, Changes(boards, collection.reports(results, setting.read_with), rejections)


def _compared_with(history: History, results: list[Result]) -> tuple[str, list[Result]]:
    if (before := history.before_unfinished_run()) and changes(before, results):
        return "Changes by the last run, which was stopped before its summary:", before
    if (before := history.before_changes()) is None:
        return "No changes are recorded yet: they start with the next run or review that changes a board.", results
    if not (run := history.changing_run()):
        return "Changes by the review:", before
    idle = "" if run.is_last else "The last run changed no board. "
    return f"{idle}Changes by the run of {run.time}, and by any review since:", before
