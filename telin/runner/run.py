"""A whole run: read what is new, link everything, write the files."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from telin.errors import TelinError
from telin.export.outputs import OUTPUT_NAMES, PaperReport, Sheet, sheets, write_sheets
from telin.knowledge.answers import Facts
from telin.records import Paper, Result
from telin.runner.collection import Collection, collect
from telin.runner.inputs import content_hash, find_pdfs, printable
from telin.runner.link import Linked, LinkSetting, link, load_link_models
from telin.runner.models import Models
from telin.runner.pool import Pool, default_workers
from telin.runner.progress import OnProgress
from telin.runner.worker import Job
from telin.workspace import TUNED_SPERT, WORKSPACE_FILE, open_workspace


@dataclass(frozen=True)
class Outcome:
    papers: Mapping[str, Paper]
    linked: Linked
    reports: list[PaperReport]
    sheets: dict[str, Sheet]
    read_now: int
    facts: Facts


def run_pipeline(
    given: Sequence[Path],
    out: Path,
    models: Models,
    setting: LinkSetting,
    *,
    workers: int | None,
    retry_failed: bool,
    on_progress: OnProgress,
) -> Outcome:
    # All that can refuse the call comes before the first write.
    hashes = {path: content_hash(path) for path in find_pdfs(given)}
    fingerprint = models.fingerprint()
    known = _already_read(out, fingerprint, retry_failed)
    unread = {sha256: path for path, sha256 in hashes.items() if sha256 not in known}
    embedder, linker = load_link_models(setting)
    setting = replace(setting, spert=models.spert and str(models.spert_folder.resolve()), read_with=fingerprint)
    if not models.spert and (out / TUNED_SPERT).is_dir():
        models = replace(models, spert=str(out / TUNED_SPERT))

    with Pool(Job(models), min(workers or default_workers(), len(unread))) as pool, open_workspace(out) as workspace:
        on_progress(0, len(unread))
        for done, (path, answer) in enumerate(pool.read(list(unread.values())), 1):
            workspace.save_reading(path, hashes[path], fingerprint, answer.paper, answer.failure)
            on_progress(done, len(unread))
        workspace.add_files(hashes)
        workspace.save_setting(setting)
        collection = collect(workspace.files())
        facts = collection.facts(workspace.answers(), setting)

    linked = link(collection.papers, setting, embedder, linker, facts)
    reports, named = write_outputs(out, collection, linked, setting.read_with)
    return Outcome(collection.papers, linked, reports, named, len(unread), facts)


def write_outputs(
    out: Path, collection: Collection, linked: Linked, fingerprint: str
) -> tuple[list[PaperReport], dict[str, Sheet]]:
    reports = _reports(collection, linked.results, fingerprint)
    named = sheets(linked.results, linked.best, linked.leaderboards, reports)
    with open_workspace(out) as workspace:
        workspace.save_results(linked.results)
    write_sheets(out, named)
    return reports, named


def _already_read(out: Path, fingerprint: str, retry_failed: bool) -> set[str]:
    if (out / WORKSPACE_FILE).exists():
        with open_workspace(out) as workspace:
            return workspace.hashes_read_with(fingerprint, include_failed=not retry_failed)
    if out.exists() and not out.is_dir():
        raise TelinError(f"{out}: this is a file; --out names a folder")
    if foreign := [path for name in OUTPUT_NAMES if (path := out / f"{name}.csv").exists()]:
        raise TelinError(f"{foreign[0]}: would be overwritten, and no workspace lies beside it; choose another --out")
    return set()


def _reports(collection: Collection, results: Sequence[Result], fingerprint: str) -> list[PaperReport]:
    names, originals = collection.names, collection.originals
    counts = Counter(result.paper for result in results)
    reports = []
    for file in collection.files:
        name, place, paper = names[file.path], printable(file.path), file.paper
        if not paper:
            reports.append(PaperReport(name, place, "failed", file.failure, 0, 0, 0))
        elif originals[file.sha256] != name:
            reports.append(PaperReport(name, place, "duplicate", f"the same as {originals[file.sha256]}", 0, 0, 0))
        else:
            stale = ["read with other models; run on this file to read it again"] if file.models != fingerprint else []
            status, message = "partial" if paper.problems else "ok", "; ".join([*paper.problems, *stale])
            reports.append(PaperReport(name, place, status, message, paper.pages, len(paper.tables), counts[name]))
    return sorted(reports, key=lambda report: report.paper)
