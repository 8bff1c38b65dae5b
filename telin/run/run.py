"""A whole run: read what is new, link everything, write the files."""

import logging
import shutil
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import astuple, dataclass, replace
from datetime import datetime
from pathlib import Path

import msgspec

from telin.boards.changes import changes
from telin.io.export.change_text import Changes
from telin.io.export.outputs import PaperReport
from telin.link.facts import Facts
from telin.options import Options
from telin.read.runtime.cores import cores
from telin.read.runtime.garbage import no_garbage_collection
from telin.read.runtime.timing import timed
from telin.run.collection import cards_in, collect
from telin.run.helpers import PAPERS_OF_A_WORKER, first_request, read_and_propose
from telin.run.inputs import BROKEN_LINK, Input, examined
from telin.run.keeping import with_kept
from telin.run.link import Linking, LinkOptions, link_options
from telin.run.pool import read, reading
from telin.run.progress import OnProgress
from telin.run.reuse import kept_linking
from telin.run.start import Start
from telin.run.writing import Tabulation, refuse_foreign_files, store, write_outputs
from telin.store import Workspace, has_workspace, open_workspace
from telin.store.found import UNFINISHED
from telin.store.lock import locked
from telin.store.memo import Memo

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Outcome:
    rows: Tabulation
    reports: Sequence[PaperReport] = ()
    read_now: int = 0
    facts: Facts | None = None
    kept: Sequence[str] = ()
    """What it took over from the last run, in words."""
    changes: Changes | None = None
    """None for a workspace's first run."""
    pruned: Sequence[str] = ()


def run_from(start: Start, options: Options, on_progress: OnProgress) -> Outcome:
    out, limits, models, setting = options.out, options.limits, start.models, link_options(options)
    refuse_foreign_files(out)
    with ExitStack() as held:
        workspace = _held_workspace(out, held) if has_workspace(out) else None
        hashes, cards = Memo(out, "hash"), cards_in(out)
        with timed("hashing"), hashes.opened():
            inputs, fingerprint = [examined(path, limits, hashes) for path in start.paths], models.fingerprint()
        inputs = _without_lost_links(inputs, workspace)
        # What failed, wholly or in part, is tried again under other limits, or once there is OCR.
        troubled = f"{fingerprint} {[float(limit) for limit in astuple(limits)]} {bool(shutil.which('tesseract'))}"
        unread = _unread(inputs, workspace, {fingerprint} if options.retry_failed else {fingerprint, troubled})
        logger.info("%d files, %d to read", len(inputs), len(unread))
        if not unread:
            start.close()

        setting = replace(setting, spert=models.spert and str(models.spert_folder.resolve()), read_with=fingerprint)
        setting, taken_over = with_kept(
            setting, (workspace and workspace.setting(LinkOptions)) or LinkOptions(), options
        )
        job, task = start.job, read
        if options.ray:
            job, task = replace(job, link=msgspec.json.encode(_answered(setting, workspace))), read_and_propose
        with reading(job, unread, options.workers, options.ray, task, start.worker) as pool:
            # All that can refuse the call comes before the first write, and is done while the workers start.
            linking = kept_linking(out, {}, setting, min(options.workers or cores(), cores()))
            if workspace:
                with timed("workspace"):
                    workspace.check()
                    collect(workspace.files(), cards).check()
            proposing = linking.proposing(_answered(setting, workspace).aliases)
            if 0 < len(unread) < PAPERS_OF_A_WORKER and not options.ray:
                proposing.warm_up()
            pool.wait_for_models()
            workspace = workspace or _held_workspace(out, held)
            on_progress(0, len(unread))
            with linking.working():
                for done, (one, answer) in enumerate(pool.answers(), 1):
                    read_with = fingerprint if answer.paper and not answer.paper.problems else troubled
                    with timed("workspace"):
                        workspace.save_reading(one.path, one.sha256, read_with, answer.paper, answer.failure)
                    if answer.paper and answer.proposal:
                        proposing.take(first_request(one.path, answer.paper), answer)
                    on_progress(done, len(unread))
        start.close()

        # The workers have ended, so the link has their memory.
        with timed("workspace"):
            hashes.save()
            spared = collect(workspace.files(), cards).answered_versions(workspace.answers()) if options.prune else ()
            pruned = workspace.add_files({one.path: one.sha256 for one in inputs}, prune=options.prune, spared=spared)
        outcome = link_and_write(out, workspace, setting, linking, cards)
        return replace(outcome, read_now=len(unread), kept=taken_over, pruned=pruned)


def link_and_write(out: Path, workspace: Workspace, setting: LinkOptions, linking: Linking, cards: Memo) -> Outcome:
    """A run, once its papers are in the workspace."""
    with no_garbage_collection():
        with timed("workspace"), cards.working():
            workspace.save_setting(setting)
            collection = collect(workspace.files(), cards)
            facts = collection.facts(workspace.answers(), setting)
        logger.info("Linking %d papers", len(collection.papers))
        linked = linking.over(collection.papers).link(facts)
        store(workspace, linked, UNFINISHED)
        rows, reports = write_outputs(out, collection, linked, setting)
        with timed("workspace"):
            cards.forget_the_rest()
            linked.memo.forget_the_rest()
            return Outcome(rows, reports, facts=facts, changes=_ended(workspace, reports, setting.min_confidence))


def _answered(setting: LinkOptions, workspace: Workspace | None) -> LinkOptions:
    """With the aliases that the review has added."""
    answers = [one for step in (workspace.answers().values() if workspace else ()) for one in step if not one.table]
    return replace(setting, aliases=setting.aliases.overridden_by(collect([]).facts({0: answers}, setting).aliases))


def _ended(workspace: Workspace, reports: Sequence[PaperReport], least: float) -> Changes | None:
    """What has changed since the last run that ended; None if that had no results."""
    if not workspace.found.had_results(UNFINISHED):
        workspace.found.end_run(None)
        return None
    compared = workspace.found.since(UNFINISHED)
    boards = changes(*compared)
    workspace.found.end_run(f"{datetime.now().astimezone():%Y-%m-%d %H:%M}" if boards else None)
    shown = changes(*compared, least) if least else boards
    rejections = workspace.found.rejections({left.entry.result.paper for one in shown for left in one.left})
    return Changes(shown, reports, rejections, hidden=shown != boards)


def _held_workspace(out: Path, held: ExitStack) -> Workspace:
    held.enter_context(locked(out))
    return held.enter_context(open_workspace(out))


def _without_lost_links(inputs: list[Input], workspace: Workspace | None) -> list[Input]:
    """A paper whose link leads to a drive that is away is kept, like any other whose file is gone."""
    if not (workspace and (broken := {one.path for one in inputs if one.refusal == BROKEN_LINK})):
        return inputs
    lost = broken.intersection(file.path for file in workspace.files() if file.reading)
    return [one for one in inputs if one.path not in lost]


def _unread(inputs: Sequence[Input], workspace: Workspace | None, current: set[str]) -> list[Input]:
    read_with = workspace.read_with() if workspace else {}
    return list({one.sha256: one for one in reversed(inputs) if read_with.get(one.sha256) not in current}.values())
