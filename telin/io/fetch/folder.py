"""Fill a folder with papers. What is there stays, so a second call goes on where the first stopped."""

import logging
import os
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from telin.errors import TelinError
from telin.io.export.destination import replace_bytes
from telin.io.fetch.arxiv import NotFetchedError, RefusedError, connect, pdf_fault
from telin.options import Limits
from telin.read.arxiv_ids import file_stem, parse_id, without_version

logger = logging.getLogger(__name__)

_END_BYTES = 4096


@dataclass
class Fetched:
    present: int
    new: int = 0
    failed: list[str] = field(default_factory=list)
    not_tried: int = 0


def fetch_into(folder: Path, ids: Sequence[str], limits: Limits, on_progress: Callable[[int, int], None]) -> Fetched:
    with connect(limits) as arxiv:
        held = _held(folder)
        missing = [one for one in ids if not any(map(_is_whole, held[one]))]
        outcome = Fetched(present=len(ids) - len(missing))
        for done, arxiv_id in enumerate(missing):
            on_progress(done, len(missing))
            try:
                content = arxiv.pdf(arxiv_id)
            except NotFetchedError as error:
                logger.warning("%s: not fetched: %s", arxiv_id, error)
                outcome.failed.append(arxiv_id)
                if isinstance(error, RefusedError):
                    outcome.not_tried = len(missing) - done - 1
                    break
            else:
                if (path := folder / f"{file_stem(arxiv_id)}.pdf").exists():
                    logger.warning("%s was no whole PDF, and is replaced", path)
                replace_bytes(path, content)
                outcome.new += 1
    return outcome


def _held(folder: Path) -> dict[str, list[Path]]:
    """The folder's files by id. Any version serves an id that names none."""
    held = defaultdict(list)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for path in folder.iterdir():
            if path.suffix.lower() == ".pdf" and (found := parse_id(path.stem)):
                held[found].append(path)
                held[without_version(found)].append(path)
    except OSError as error:
        raise TelinError(f"{folder}: this folder cannot be used: {error.strerror}") from error
    return held


def _is_whole(path: Path) -> bool:
    try:
        with path.open("rb") as file:
            head = file.read(_END_BYTES)
            file.seek(max(0, file.seek(0, os.SEEK_END) - _END_BYTES))
            return not pdf_fault(head, file.read())
    except OSError:
        return False
