"""What a reviewer does on the page, checked and turned into answers."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from telin.errors import TelinError
from telin.io.export.wording import board_label
from telin.link.aliases import Alias, Aliases
from telin.link.facts import BOARD_TYPES, Answer, BoardNames, CellAnchor, Kind, TableAnchor
from telin.link.names import name_key
from telin.link.proposals import ProposedNumber, ProposedTable
from telin.link.taxonomy import Taxonomy
from telin.link.unread import completed
from telin.read.tables.numbers import parse_numbers
from telin.records import EntityType, PaperTable
from telin.run.link import Linked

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
    cells: tuple[tuple[int, int, int], ...] = ()
    """The numbers meant, by row, column and part. With none: the column, line or number at `row` and `col`."""
    text: str = ""
    other: str = ""
    boards: tuple[BoardNames, ...] = ()


@dataclass(frozen=True)
class Subject:
    """The table that an action is about."""

    anchor: TableAnchor
    item: PaperTable
    read: ProposedTable | None
    """None for a table with no described numbers."""

    def anchors(self, places: Iterable[tuple[int, int, int | None]]) -> tuple[CellAnchor, ...]:
        """Of cells by row and column, or of one of their numbers."""
        cells = {(cell.row, cell.col): cell for cell in self.item.table.cells}
        return tuple(CellAnchor(cells[row, col].text, cells[row, col].box, part) for row, col, part in places)


def alias_answer(action: Action, aliases: Aliases) -> Answer:
    one, other = _checked(action.text), _checked(action.other)
    if not (name_key(one) and name_key(other)) or one.casefold() == other.casefold():
        raise TelinError("Give two different names.")
    if conflict := aliases.overridden_by([Alias(one, other, action.kind is Kind.MERGE)]).conflict():
        raise TelinError(f"{conflict}.")
    return Answer(action.kind, text=one, other=other)


def join_answers(action: Action, linked: Linked, taxonomy: Taxonomy | None) -> list[Answer]:
    """Each board takes the names that are given, and keeps its others."""
    if not (names := {kind: name for kind in BOARD_TYPES if (name := _checked(action.names.get(kind, "")))}):
        raise TelinError("Give the task, the benchmark or the metric that these boards are to share.")
    boards = {one.board for one in linked.results if one.ranked}
    if missing := [board for board in action.boards if board not in boards]:
        raise TelinError(f"There is no board {board_label(missing[0])} any more.")
    known = {one.names for one in taxonomy.boards} if taxonomy else boards - set(action.boards)
    spelled = {tuple(map(name_key, board)): board for board in sorted(known)}
    answers = []
    for board in action.boards:
        task, dataset, metric = (names.get(kind, old) for kind, old in zip(BOARD_TYPES, board, strict=True))
        if (into := (task, dataset, metric)) not in known | boards:
            into = spelled.get(tuple(map(name_key, into)), into)
        if taxonomy and into not in known:
            raise TelinError(f"The taxonomy has no board {board_label(into)}.")
        if into != board:
            answers.append(Answer(Kind.JOIN, boards=(board, into)))
            printed = () if taxonomy else sorted(_converted_from(board, linked))
            answers += [Answer(Kind.JOIN, boards=((board[0], board[1], metric), into)) for metric in printed]
    if not answers:
        raise TelinError("These boards have those names already, so nothing would change.")
    return answers


def _converted_from(board: BoardNames, linked: Linked) -> set[str]:
    """A board of accuracies may have taken in one of errors, or the reverse, which must go where it goes."""
    places = {one.place for one in linked.results if one.board == board and "complement" in one.converted}
    return {
        table.columns[number.column].metric.text
        for paper in {place[0] for place in places}
        for table in linked.proposals[paper].tables
        for number in table.numbers
        if (paper, table.number, number.row, number.col, number.part) in places
    }


def table_answers(action: Action, subject: Subject, taxonomy: Taxonomy | None) -> list[Answer]:
    kind, anchor = action.kind, subject.anchor
    if kind in (Kind.SKIP, Kind.DONE, Kind.NO_RESULTS):
        return [Answer(kind, anchor)]
    if kind is Kind.ENTITY:
        text = _checked(action.text)
        if not (action.type and name_key(text) and text in subject.item.table.caption):
            raise TelinError("Give a type, and a name just as the caption has it.")
        return [Answer(kind, anchor, type=action.type, text=text)]
    read = completed(subject.read, subject.item)
    if kind is Kind.TYPE:
        return [_type_answer(action, subject, read)]
    cells = subject.anchors((one.row, one.col, one.part) for one in _numbers(action, read))
    if kind is Kind.NAME:
        return [Answer(kind, anchor, cells, field, name) for field, name in _names(action.names, taxonomy).items()]
    if kind is Kind.CORRECT:
        if not (action.text + action.other).strip():
            raise TelinError("Give the score.")
        return [Answer(kind, anchor, cells, text=_score(action.text), other=_checked(action.other))]
    if kind is Kind.MODEL and not _checked(action.text):
        raise TelinError("Give the model's name.")
    return [Answer(kind, anchor, cells, text=_checked(action.text) if kind in (Kind.SETTING, Kind.MODEL) else "")]


def _type_answer(action: Action, subject: Subject, read: ProposedTable) -> Answer:
    for header in read.headers:
        if action.type and any((label.row, label.col) == (action.row, action.col) for label in header.labels):
            return Answer(
                Kind.TYPE,
                subject.anchor,
                subject.anchors((one.row, one.col, None) for one in header.labels),
                action.type,
            )
    raise TelinError("Choose a head or a label, and a type for its row or column.")


def _numbers(action: Action, read: ProposedTable) -> list[ProposedNumber]:
    at = {(one.row, one.col, one.part): one for one in read.numbers}
    pointed = [place for place in at if place[:2] == (action.row, action.col) and action.part in (None, place[2])]
    if not (places := action.cells or pointed[:1]) or not at.keys() >= set(places):
        raise TelinError("Choose a number that can be a score.")
    chosen = [at[place] for place in dict.fromkeys(places)]
    if not action.cells and action.kind in (Kind.NAME, Kind.SETTING):
        return [one for one in read.numbers if one.column == chosen[0].column]
    if not action.cells and action.kind in (Kind.MODEL, Kind.OWN, Kind.QUOTED):
        return [one for one in read.numbers if one.line == chosen[0].line]
    return chosen


def _names(given: Mapping[EntityType, str], taxonomy: Taxonomy | None) -> dict[EntityType, str]:
    names = {kind: name for kind in BOARD_TYPES if (name := _checked(given.get(kind, "")))}
    if not names:
        raise TelinError("Give a task, a benchmark or a metric. To take numbers off their board, choose 'Not ranked'.")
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
