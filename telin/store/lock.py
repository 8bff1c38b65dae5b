"""One process at a time reads papers into a workspace or writes the files beside it."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from telin.errors import TelinError
from telin.store import make_folder

LOCK_FILE = ".telin.lock"
WAIT_SECONDS = 2
"""Long enough for the review page to write the files."""


@contextmanager
def locked(out: Path) -> Iterator[None]:
    """The system holds the lock, so it ends with its process, however that ends. Review answers need none."""
    make_folder(out)
    try:
        held = FileLock(out / LOCK_FILE).acquire(timeout=WAIT_SECONDS)
    except Timeout as error:
        raise TelinError(f"{out}: another run is using this folder; try again when it has finished") from error
    except OSError as error:
        raise TelinError(f"{out}: this folder cannot be written: {error.strerror}") from error
    with held:
        yield
