"""What the user is told while a command works: summaries, warnings and progress."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress
from rich.text import Text

logger = logging.getLogger("telin")

_quiet = False


class _Handler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        complain(record.getMessage(), "telin: " * (record.levelno >= logging.WARNING))


@contextmanager
def reporting() -> Iterator[None]:
    """For the length of one command."""
    global _quiet
    logger.addHandler(handler := _Handler())
    try:
        yield
    finally:
        _quiet = False
        logger.removeHandler(handler)
        logger.setLevel(logging.NOTSET)


def be_quiet(given: bool) -> None:
    global _quiet
    _quiet |= given


def be_verbose(given: bool) -> None:
    if given:
        logger.setLevel(logging.INFO)


def console(*, stderr: bool = False, asked_for: bool = False) -> Console:
    """Papers' text is printed as it is, never read as markup. --quiet leaves errors and what was `asked_for`."""
    quiet = _quiet and not (stderr or asked_for)
    return Console(stderr=stderr, markup=False, highlight=False, emoji=False, soft_wrap=True, quiet=quiet)


def complain(message: str, prefix: str = "telin: ") -> None:
    """A file's name or text must not steer the terminal."""
    safe = "".join(character if character.isprintable() or character == "\n" else "?" for character in message)
    console(stderr=True).print(Text(prefix + safe))


def remark(message: str) -> None:
    """Beside a command's output, and no part of it in a pipe."""
    if not _quiet:
        complain(message, "")


@contextmanager
def progress_bar(doing: str = "Reading", before: str = "Loading models") -> Iterator[Callable[[int, int], None]]:
    terminal = Console(stderr=True)
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    hidden = _quiet or not (terminal.is_terminal or terminal.is_jupyter)
    with Progress(*columns, console=terminal, transient=True, disable=hidden) as progress:
        task = progress.add_task(before, total=None)

        def show(done: int, total: int) -> None:
            logger.info("%s: %d of %d papers done", doing, done, total)
            progress.update(task, description=doing if done < total else "Linking", completed=done, total=total)

        yield show
