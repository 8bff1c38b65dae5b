"""The last run's findings, from its workspace, with no model loaded."""

from dataclasses import replace
from pathlib import Path

from telin.errors import TelinError
from telin.io.export.findings import Findings, Source
from telin.records import Rejection, Result
from telin.run.collection import Collection, require_workspace, stored_run
from telin.run.link import LinkOptions
from telin.store import open_workspace


def saved_run(out: Path) -> tuple[Collection, LinkOptions, list[Result], list[Rejection]]:
    require_workspace(out)
    with open_workspace(out) as workspace, workspace.unchanging():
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
