"""The last run's findings, from its workspace, with no model loaded."""

from collections import Counter, defaultdict
from dataclasses import replace
from pathlib import Path

from telin.boards.changes import changes
from telin.io.export.change_text import Changes
from telin.io.export.findings import Findings, Source
from telin.read.runtime.garbage import no_garbage_collection
from telin.records import Rejection, Result
from telin.run.collection import Collection, stored_run
from telin.run.link import LinkOptions
from telin.store import Workspace, open_workspace, require_workspace
from telin.store.found import CHANGES, UNFINISHED, Compared, FoundTable


def saved_run(out: Path) -> tuple[Collection, LinkOptions, list[Result], list[Rejection]]:
    require_workspace(out)
    with open_workspace(out) as workspace, workspace.unchanging():
        return _finished_run(workspace)


def _finished_run(workspace: Workspace) -> tuple[Collection, LinkOptions, list[Result], list[Rejection]]:
    (collection, setting, facts), found = stored_run(workspace), workspace.finished()
    setting = replace(setting, aliases=setting.aliases.overridden_by(facts.aliases))
    return collection, setting, found.results(), found.rejections()


def saved_findings(out: Path) -> Findings:
    collection, setting, results, _ = saved_run(out)
    paths = defaultdict(list)
    for file in collection.files:
        paths[file.sha256].append(file.path)
    with no_garbage_collection():
        sources = {
            name: Source(collection.papers[name], sha256, tuple(paths[sha256]))
            for sha256, name in collection.originals.items()
            if name in collection.papers
        }
    reports = collection.reports(Counter(result.paper for result in results), setting.read_with)
    return Findings(results, sources, reports, setting.aliases, setting.whole_catalogue)


def saved_changes(out: Path, min_confidence: float) -> tuple[str, Changes]:
    """The latest changes, after a sentence that says since when."""
    require_workspace(out)
    with open_workspace(out) as workspace, workspace.unchanging():
        (collection, setting, _), found = stored_run(workspace), workspace.finished()
        since, compared = _compared(found)
        boards = changes(*compared, min_confidence)
        rejections = found.rejections({left.entry.result.paper for one in boards for left in one.left})
    return since, Changes(boards, collection.reports({}, setting.read_with), rejections)


def _compared(found: FoundTable) -> tuple[str, Compared]:
    if found.had_results(UNFINISHED) and changes(*(compared := found.since(UNFINISHED))):
        return "Changes by the last run, which was stopped before its summary:", compared
    compared = found.since(CHANGES)
    if found.had_results(CHANGES) is None:
        return "No changes are recorded yet: they start with the next run or review that changes a board.", compared
    if not (run := found.changing_run()):
        return "Changes by the review:", compared
    idle = "" if run.is_last else "The last run changed no board. "
    return f"{idle}Changes by the run of {run.time}, and by any review since:", compared
