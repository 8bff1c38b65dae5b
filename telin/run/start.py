"""A run's first worker is started before anything else, and loads its models while the run loads its own code."""

import logging
import os
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from telin.errors import TelinError
from telin.options import Options
from telin.read.tuples import NAMED_TUPLE_MODELS, ROLES_FILE
from telin.run.inputs import find_pdfs
from telin.run.models import Models, chosen_models
from telin.run.process import WorkerProcess
from telin.run.progress import OnProgress
from telin.run.worker import Job
from telin.store import TUNED_SPERT

if TYPE_CHECKING:
    from telin.run.run import Outcome

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Start:
    paths: Sequence[Path]
    models: Models
    """As they were chosen. The job may have the review's SpERT."""
    job: Job
    worker: WorkerProcess | None

    def close(self) -> None:
        if self.worker:
            self.worker.close()


def run_pipeline(given: Sequence[Path], options: Options, on_progress: OnProgress) -> "Outcome":
    with closing(_started(given, options)) as start:
        from telin.run.run import run_from

        return run_from(start, options, on_progress)


def _started(given: Sequence[Path], options: Options) -> Start:
    models, tuned = chosen_models(options), options.out / TUNED_SPERT
    if models.tuple_model not in NAMED_TUPLE_MODELS and not Path(models.tuple_model, ROLES_FILE).is_file():
        logger.warning(
            "%s has no role head, so fewer names will be right: `telin train roles` adds one", models.tuple_model
        )
    paths = find_pdfs(given)
    if options.ray and models.device == "auto":
        # This machine's GPU says nothing of the nodes'.
        models = replace(models, device="cpu")
    is_tuned = not models.spert and os.path.isdir(tuned)  # noqa: PTH112 - it is False where access is denied.
    job = Job(replace(models, spert=str(tuned)) if is_tuned else models, options.limits)
    try:
        return Start(paths, models, job, None if options.ray else WorkerProcess(job))
    except OSError as error:
        raise TelinError(f"a worker cannot be run: {error}") from error
