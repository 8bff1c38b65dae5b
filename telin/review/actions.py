"""What a reviewer does on the page, checked and turned into answers."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from telin.errors import TelinError
from telin.link.knowledge.aliases import Alias, Aliases
from telin.link.knowledge.answers import Answer, CellAnchor, Kind, TableAnchor
from telin.link.knowledge.lexicon import BOARD_TYPES
from telin.link.knowledge.taxonomy import Taxonomy
from telin.link.results.candidates import Candidate
from telin.link.results.columns import ScoreTable
from telin.read.entities.words import name_key
from telin.read.tables.numbers import parse_numbers
from telin.records import EntityType, PaperTable

LONGEST_TEXT = 300


@dataclass(frozen=True)
class Action:
    kind: Kind
    paper: str = ""
    table: int = 0
    row: int = 0
    col: int = 0
    part: int | None = None
    """Which of the cell's numbers; the first, if none is given."""
    type: EntityType | None = None
    names: Mapping[EntityType, str] = field(default_factory=dict)
    whole_table: bool = False
    text: str = ""
    other: str = ""


@dataclass(frozen=True)
class Subject:
    """The table that an action is about."""

    anchor: TableAnchor
    item: PaperTable
    read: ScoreTable | None
    """None for a table that its caption rules out."""


def alias_answer(action: Action, aliases: Aliases) -> Answer:
    one, other = _checked(action.text), _checked(action.other)
    if not (name_key(one) and name_key(other)) or one.casefold() == other.casefold():
        raise TelinError("Give two different names.")
    if conflict := aliases.overridden_by([Alias(one, other, action.kind is Kind.MERGE)]).conflict():
        raise TelinError(f"{conflict}.")
    return Answer(action.kind, text=one, other=other)


def table_answers(action: Action, subject: Subject, taxonomy: Taxonomy | None) -> list[Answer]:
    kind, anchor = action.kind, subject.anchor
    if kind in (Kind.SKIP, Kind.DONE, Kind.NO_RESULTS):
        return [Answer(kind, anchor)]
    if kind is Kind.ENTITY:
        text = _checked(action.text)
        if not (action.type and name_key(text) and text in subject.item.table.caption):
            raise TelinError("Give a type, and a name just as the caption has it.")
        return [Answer(kind, anchor, type=action.type, text=text)]
    if not subject.read:
        raise TelinError("This table is not read as one of results. Mark a name in its caption to have it read.")
    if kind is Kind.TYPE:
        return [_type_answer(action, subject, subject.read)]
    chosen = _candidate(action, subject.read)
    if kind is Kind.NAME:
        columns = (one for one in subject.read.columns if action.whole_table or chosen in one.candidates)
        cells = _anchors(candidate for column in columns for candidate in column.candidates)
        return [Answer(kind, anchor, cells, field, name) for field, name in _names(action.names, taxonomy).items()]
    if kind in (Kind.OWN, Kind.QUOTED):
        return [
            Answer(
                kind,
                anchor,
                _anchors(next(line for line in subject.read.lines if chosen in line.candidates).candidates),
            )
        ]
    if kind is Kind.REJECT:
        return [Answer(kind, anchor, _anchors([chosen]))]
    return [Answer(kind, anchor, _anchors([chosen]), text=_score(action.text), other=_checked(action.other))]


def _type_answer(action: Action, subject: Subject, read: ScoreTable) -> Answer:
    printed = {(cell.row, cell.col): cell for cell in subject.item.table.cells}
    for header in (one.header for one in read.labelled.headers):
        if action.type and any((cell.row, cell.col) == (action.row, action.col) for cell in header.cells):
            cells = (printed[cell.row, cell.col] for cell in header.cells)
            return Answer(
                Kind.TYPE, subject.anchor, tuple(CellAnchor(cell.text, cell.box) for cell in cells), action.type
            )
    raise TelinError("Choose a head or a label, and a type for its row or column.")


def _candidate(action: Action, read: ScoreTable) -> Candidate:
    for candidate in (candidate for line in read.lines for candidate in line.candidates):
        if (candidate.cell.row, candidate.cell.col) == (action.row, action.col) and action.part in (
            None,
            candidate.part,
        ):
            return candidate
    raise TelinError("Choose a number that can be a score.")


def _anchors(candidates: Iterable[Candidate]) -> tuple[CellAnchor, ...]:
    return tuple(CellAnchor(one.cell.text, one.cell.box, one.part) for one in candidates)


def _names(given: Mapping[EntityType, str], taxonomy: Taxonomy | None) -> dict[EntityType, str]:
    names = {kind: name for kind in BOARD_TYPES if (name := _checked(given.get(kind, "")))}
    if not names:
        raise TelinError("Give a task, a dataset or a metric.")
    wanted = [(BOARD_TYPES.index(kind), name.casefold()) for kind, name in names.items()]
    if taxonomy and not any(
        all(board.names[at].casefold() == name for at, name in wanted) for board in taxonomy.boards
    ):
        raise TelinError(f"The taxonomy has no board with {' / '.join(names.values())}.")
    return names


def _score(text: str) -> str:
    if not text.strip():
        return ""
    if len(numbers := parse_numbers(_checked(text))) != 1:
        raise TelinError(f"'{text}' is no number.")
    return numbers[0].value


def _checked(text: str) -> str:
    if len(text) > LONGEST_TEXT:
        raise TelinError(f"A name has at most {LONGEST_TEXT} characters.")
    return " ".join("".join(sign for sign in text if sign.isprintable() or sign.isspace()).split())
