"""Tables alone: no workspace, and no language model."""

from collections.abc import Sequence
from pathlib import Path

from telin.errors import TelinError
from telin.export.csv_files import replacing
from telin.export.tables_jsonl import table_line
from telin.runner.inputs import find_pdfs, paper_names, printable
from telin.runner.models import Models
from telin.runner.pool import Pool, default_workers
from telin.runner.progress import OnProgress
from telin.runner.worker import Job


def write_tables(
    given: Sequence[Path], out: Path, models: Models, *, tuples: bool, workers: int | None, on_progress: OnProgress
) -> tuple[int, list[str]]:
    """Write every table to `out`, in the order of the files. Returns their number, and what could not be read."""
    paths = find_pdfs(given)
    if out.is_dir() or out.suffix.lower() == ".pdf":
        raise TelinError(f"{out}: name a .jsonl file to write the tables to")
    names, answers = paper_names(paths), {}
    with Pool(Job(models, tables_only=True), min(workers or default_workers(), len(paths))) as pool:
        with replacing(out) as file:
            on_progress(0, len(paths))
            for path, answer in pool.read(paths):
                answers[path] = answer
                on_progress(len(answers), len(paths))
            count, problems = 0, []
            for path in paths:
                paper = answers[path].paper
                problems += [
                    f"{printable(path)}: {why}" for why in (paper.problems if paper else [answers[path].failure])
                ]
                for table in paper.tables if paper else ():
                    file.write(table_line(names[path], table, with_tuples=tuples))
                    count += 1
    return count, problems
