"""Tables alone: no workspace, and a language model only if tuples are asked for."""

import os
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path

from telin.errors import TelinError
from telin.io.export.csv_files import holds_other_than, replacing
from telin.io.export.table_csv import write_table_csv
from telin.io.export.tables_jsonl import table_line
from telin.options import LIMITS, Limits
from telin.read.tuples import HEADER_PATHS
from telin.run.inputs import examined, find_pdfs
from telin.run.models import Models
from telin.run.pool import reading
from telin.run.progress import OnProgress
from telin.run.worker import Job
from telin.store import make_folder
from telin.store.names import paper_names, printable


@dataclass(frozen=True)
class TableOptions:
    tuples: bool = False
    draw: Path | None = None
    csv: Path | None = None
    workers: int | None = None
    limits: Limits = LIMITS


def write_tables(
    given: Sequence[Path], out: Path, models: Models, options: TableOptions, on_progress: OnProgress
) -> tuple[int, list[str]]:
    """Write every table to `out`, in the order of the files. Returns their number, and what could not be read."""
    paths = find_pdfs(given)
    if out.is_dir() or out.suffix.lower() == ".pdf":
        raise TelinError(f"{out}: name a .jsonl file to write the tables to")
    if out.suffix.lower() != ".jsonl" and holds_other_than(out, b'{"paper": '):
        raise TelinError(f"{out}: would be overwritten, and it holds no tables; move it, or choose another --out")
    folders = [folder for folder in (options.draw, options.csv) if folder]
    if files := [folder for folder in folders if folder.exists() and not folder.is_dir()]:
        raise TelinError(f"{files[0]}: this is a file, and a folder is needed")
    names, answers = paper_names(paths), {}
    drawings = [(os.fsencode(path), os.fsencode(options.draw / names[path])) for path in paths] if options.draw else []
    models = models if options.tuples else replace(models, tuple_model=HEADER_PATHS)
    job = Job(models, options.limits, tables_only=True, drawings=tuple(drawings))
    inputs = [examined(path, options.limits) for path in paths]
    with reading(job, inputs, options.workers) as pool, ExitStack() as stack:
        pool.wait_for_models()
        file = stack.enter_context(replacing(out))
        for folder in folders:
            make_folder(folder)
        on_progress(0, len(paths))
        for one, answer in pool.answers():
            answers[one.path] = answer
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
