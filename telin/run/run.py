"""A whole run: read what is new, link everything, write the files."""

import logging
import shutil
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import astuple, dataclass, replace
from datetime import datetime
from pathlib import Path

from telin.boards.changes import changes
from telin.boards.ranking import Leaderboard, leaderboards, own_best, sure_enough
from telin.errors import TelinError
from telin.io.export.change_text import Changes
from telin.io.export.csv_files import holds_other_than
from telin.io.export.outputs import PaperReport, Sheet, sheets, write_sheets
from telin.link.facts import Facts
from telin.options import Options
from telin.read.runtime.cores import cores
from telin.read.runtime.garbage import no_garbage_collection
from telin.read.runtime.timing import timed
from telin.read.tuples import NAMED_TUPLE_MODELS, ROLES_FILE
from telin.records import Result
from telin.run.collection import Collection, collect
from telin.run.inputs import Input, examined, find_pdfs
from telin.run.keeping import with_kept
from telin.run.link import Linking, LinkOptions, link_options
from telin.run.models import chosen_models
from telin.run.pool import reading
from telin.run.progress import OnProgress
from telin.run.proposing import KeptProposals
from telin.run.reuse import kept_link_models, link_fingerprint
from telin.run.worker import Job
from telin.store import TUNED_SPERT, Workspace, has_workspace, open_workspace
from telin.store.lock import locked

_TELLING_COLUMNS = 3
"""How many of its first columns show that a CSV file is one of ours."""

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Outcome:
    results: Sequence[Result]
    leaderboards: list[Leaderboard]
    reports: list[PaperReport]
    sheets: dict[str, Sheet]
    read_now: int = 0
    facts: Facts | None = None
    kept: Sequence[str] = ()
    """What it took over from the last run, in words."""
    changes: Changes | None = None
    """None for a workspace's first run."""


def run_pipeline(given: Sequence[Path], options: Options, on_progress: OnProgress) -> Outcome:
    models, setting = chosen_models(options), link_options(options)
    out, limits, workers, ray = options.out, options.limits, options.workers, options.ray
    if models.tuple_model not in NAMED_TUPLE_MODELS and not Path(models.tuple_model, ROLES_FILE).is_file():
        logger.warning(
            "%s has no role head, so fewer names will be right: `telin train roles` adds one", models.tuple_model
        )
    paths = find_pdfs(given)
    _refuse_foreign_files(out)
    if ray and models.device == "auto":
        # This machine's GPU says nothing of the nodes'.
        models = replace(models, device="cpu")
    with timed("hashing"):
        inputs, fingerprint = [examined(path, limits) for path in paths], models.fingerprint()
    # What failed, wholly or in part, is tried again under other limits, or once there is OCR.
    troubled = f"{fingerprint} {[float(limit) for limit in astuple(limits)]} {bool(shutil.which('tesseract'))}"
    setting = replace(setting, spert=models.spert and str(models.spert_folder.resolve()), read_with=fingerprint)
    if not models.spert and (out / TUNED_SPERT).is_dir():
        models = replace(models, spert=str(out / TUNED_SPERT))

    with ExitStack() as held:
        workspace = _held_workspace(out, held) if has_workspace(out) else None
        unread = _unread(inputs, workspace, {fingerprint} if options.retry_failed else {fingerprint, troubled})
        logger.info("%d files, %d to read", len(inputs), len(unread))
        with reading(Job(models, limits), unread, workers, ray) as pool:
            # All that can refuse the call comes before the first write, and is done while the workers start.
            embedder, scorer = kept_link_models(out, setting)
            if workspace:
                with timed("workspace"):
                    workspace.check()
            pool.wait_for_models()
            workspace = workspace or _held_workspace(out, held)
            setting, taken_over = with_kept(setting, workspace.setting(LinkOptions) or LinkOptions(), options)
            on_progress(0, len(unread))
            for done, (one, answer) in enumerate(pool.answers(), 1):
                read_with = fingerprint if answer.paper and not answer.paper.problems else troubled
                with timed("workspace"):
                    workspace.save_reading(one.path, one.sha256, read_with, answer.paper, answer.failure)
                on_progress(done, len(unread))

        # The workers have ended, so the link has their memory.
        held.enter_context(no_garbage_collection())
        with timed("workspace"):
            workspace.add_files({one.path: one.sha256 for one in inputs}, prune=options.prune)
            workspace.save_setting(setting)
            collection = collect(workspace.files())
            with workspace.unchanging():
                steps, digest = workspace.answers(), workspace.link_digest(link_fingerprint(setting))
            facts, results = collection.facts(steps, setting), workspace.results(digest)
        if results is None:
            logger.info("Linking %d papers", len(collection.papers))
            kept = KeptProposals(out, setting, min(workers or cores(), cores()))
            linked = Linking(collection.papers, setting, embedder, scorer, kept).link(facts)
            results = linked.results
            with timed("workspace"):
                workspace.history.start_run()
                workspace.save_results(results, linked.rejections, digest)
                kept.forget_the_rest()
        outcome = write_outputs(out, collection, results, setting)
        changed = _ended(workspace, results, outcome.reports, options.min_confidence)
        return replace(outcome, read_now=len(unread), facts=facts, kept=taken_over, changes=changed)


@timed("writing")
def write_outputs(out: Path, collection: Collection, results: Sequence[Result], setting: LinkOptions) -> Outcome:
    """The caller holds the lock."""
    _refuse_foreign_files(out)
    results = sure_enough(results, setting.min_confidence)
    reports, boards = collection.reports(results, setting.read_with), leaderboards(results)
    named = sheets(results, own_best(results), boards, reports)
    write_sheets(out, named)
    return Outcome(results, boards, reports, named)


@timed("workspace")
def _ended(
    workspace: Workspace, results: Sequence[Result], reports: Sequence[PaperReport], least: float
) -> Changes | None:
    """What has changed since the last run that ended; None if that had no results."""
    before = workspace.history.before_unfinished_run()
    boards = changes(before, results) if before else []
    workspace.history.end_run(f"{datetime.now().astimezone():%Y-%m-%d %H:%M}" if boards else None)
    if before == []:
        return None
    shown = changes(before, results, least) if before and least else boards
    rejections = workspace.rejections() if any(one.left for one in shown) else ()
    return Changes(shown, reports, rejections, hidden=shown != boards)


def _held_workspace(out: Path, held: ExitStack) -> Workspace:
    held.enter_context(locked(out))
    return held.enter_context(open_workspace(out))


def _unread(inputs: Sequence[Input], workspace: Workspace | None, current: set[str]) -> list[Input]:
    read_with = workspace.read_with() if workspace else {}
    return list({one.sha256: one for one in reversed(inputs) if read_with.get(one.sha256) not in current}.values())


def _refuse_foreign_files(out: Path) -> None:
    try:
        if out.exists() and not out.is_dir():
            raise TelinError(f"{out}: this is a file; --out names a folder")
        for name, sheet in sheets([], [], [], []).items():
            path, start = out / f"{name}.csv", ",".join(sheet.columns[:_TELLING_COLUMNS]).encode()
            if path.exists() and (not (has_workspace(out) and path.is_file()) or holds_other_than(path, start)):
                raise TelinError(f"{path}: would be overwritten, and no run wrote it; move it, or choose another --out")
    except OSError as error:
        raise TelinError(f"{error.filename}: cannot be read: {error.strerror}") from error
