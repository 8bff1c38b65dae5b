"""Tables alone: no workspace, and no language model."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from telin.errors import TelinError, cause
from telin.export.csv_files import replacing
from telin.export.table_csv import write_table_csv
from telin.export.tables_jsonl import table_line
from telin.runner.inputs import find_pdfs, paper_names, printable
from telin.runner.models import Models
from telin.runner.pool import Pool, default_workers
from telin.runner.progress import OnProgress
from telin.runner.worker import Answer, Job
from telin.tables import DEFAULT_SPLITTER

Answers = Iterator[tuple[Path, Answer]]


@dataclass(frozen=True)
class TableOptions:
    tuples: bool = False
    splitter: str = DEFAULT_SPLITTER
    draw: Path | None = None
    csv: Path | None = None
    workers: int | None = None


def write_tables(
    given: Sequence[Path], out: Path, models: Models, options: TableOptions, on_progress: OnProgress
) -> tuple[int, list[str]]:
    """Write every table to `out`, in the order of the files. Returns their number, and what could not be read."""
    paths = find_pdfs(given)
    if out.is_dir() or out.suffix.lower() == ".pdf":
        raise TelinError(f"{out}: name a .jsonl file to write the tables to")
    folders = [folder for folder in (options.draw, options.csv) if folder]
    if files := [folder for folder in folders if folder.exists() and not folder.is_dir()]:
        raise TelinError(f"{files[0]}: this is a file, and a folder is needed")
    names, answers = paper_names(paths), {}
    with _reading(names, models, options) as read, replacing(out) as file:
        for folder in folders:
            _make_folder(folder)
        on_progress(0, len(paths))
        for path, answer in read(paths):
            answers[path] = answer
            on_progress(len(answers), len(paths))
        count, problems = 0, []
        for path in paths:
            paper = answers[path].paper
            problems += [f"{printable(path)}: {why}" for why in (paper.problems if paper else [answers[path].failure])]
            for table in paper.tables if paper else ():
                file.write(table_line(names[path], table, with_tuples=options.tuples))
                if options.csv:
                    write_table_csv(options.csv, names[path], table)
                count += 1
    return count, problems


def _make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise TelinError(f"{folder}: cannot be made: {error.strerror}") from error


@contextmanager
def _reading(
    names: dict[Path, str], models: Models, options: TableOptions
) -> Iterator[Callable[[Sequence[Path]], Answers]]:
    """The models are loaded on entering, so that a bad one is refused before anything is written."""
    if options.draw or options.splitter != DEFAULT_SPLITTER:
        yield _inspector(names, models, options)
    else:
        with Pool(Job(models, tables_only=True), min(options.workers or default_workers(), len(names))) as pool:
            yield pool.read


def _inspector(names: dict[Path, str], models: Models, options: TableOptions) -> Callable[[Sequence[Path]], Answers]:
    """Reads in this process, one paper at a time."""
    from telin.layout.detector import load_detector
    from telin.runner.pages import PageReader
    from telin.tables.drawing import DrawingReader
    from telin.tables.reader import TableReader, load_splitter
    from telin.tuples.header_paths import HeaderPaths

    splitter = load_splitter(options.splitter)
    detector = load_detector(Path(models.layout_weights) if models.layout_weights else None, models.layout_classes)

    def read(paths: Sequence[Path]) -> Answers:
        for path in paths:
            tables = DrawingReader(splitter, options.draw / names[path]) if options.draw else TableReader(splitter)
            try:
                yield path, Answer(PageReader(detector, tables, HeaderPaths()).read_tables(path))
            except Exception as error:  # Whatever went wrong, it is this paper's failure alone.
                yield path, Answer(failure=cause(error))

    return read
