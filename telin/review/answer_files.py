"""A workspace's answers as a file, to keep or to pass on."""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import msgspec

from telin.errors import TelinError
from telin.io.export.csv_files import holds_other_than, replacing
from telin.io.files.datafiles import read_text
from telin.link.facts import Answer, Kind
from telin.read.tables.numbers import parse_numbers
from telin.store import open_workspace

FORMAT = 2
_START = b'{\n  "telin_answers"'


@dataclass(frozen=True)
class _AnswerFile:
    telin_answers: int
    """The format's version."""
    steps: tuple[tuple[Answer, ...], ...]


def export_answers(out: Path, path: Path) -> int:
    # The answers of a damaged workspace can still be saved, though it cannot be migrated.
    with open_workspace(out, as_it_is=True) as workspace:
        steps = tuple(workspace.answers().values())
    if holds_other_than(path, _START):
        raise TelinError(f"{path}: would be overwritten, and it is no file of answers; move it, or name another")
    if not steps and holds_other_than(path, _encoded(()).encode()):
        raise TelinError(f"{path}: holds answers, and {out} has none to put in their place; --import reads them")
    with replacing(path) as file:
        file.write(_encoded(steps))
    return sum(map(len, steps))


def _encoded(steps: tuple[tuple[Answer, ...], ...]) -> str:
    return msgspec.json.format(msgspec.json.encode(_AnswerFile(FORMAT, steps))).decode() + "\n"


def import_answers(out: Path, path: Path) -> int:
    """They come after the workspace's own, less those that it has already."""
    try:
        read = msgspec.json.decode(read_text(path), type=_AnswerFile)
    except msgspec.DecodeError as error:
        raise TelinError(f"{path}: this is no file that `telin review --export` wrote: {error}") from error
    if read.telin_answers > FORMAT:
        raise TelinError(f"{path}: written by a newer telin (format {read.telin_answers}); upgrade to read it")
    for number, step in enumerate(read.steps, 1):
        if not all(map(_is_whole, step)):
            raise TelinError(f"{path}: step {number} has an answer with a part missing, or a score that is no number")
    with open_workspace(out) as workspace:
        workspace.check()
        had, new = Counter(workspace.answers().values()), []
        for step in read.steps:
            had[step] -= 1
            new += [step] if step and had[step] < 0 else []
        workspace.add_answers(new)
    return sum(map(len, new))


def _is_whole(answer: Answer) -> bool:
    if answer.kind is Kind.JOIN:
        return not answer.table and len(answer.boards) == 2
    if answer.kind in (Kind.MERGE, Kind.PART):
        return not answer.table and all(any(map(str.isalnum, text)) for text in (answer.text, answer.other))
    if (
        answer.kind is Kind.CORRECT
        and answer.text
        and [number.value for number in parse_numbers(answer.text)] != [answer.text]
    ):
        return False
    return answer.table is not None


def described(answer: Answer) -> str:
    """One line, for a person who must give it again."""
    place = f"{answer.table.paper}, page {answer.table.page} ({answer.table.caption[:40]}): " if answer.table else ""
    said = " ".join(filter(None, (answer.kind, answer.type, answer.text, answer.other)))
    cells = f" for {', '.join(cell.text for cell in answer.cells[:3])}" * bool(answer.cells)
    return "".join(filter(str.isprintable, place + said + cells))
