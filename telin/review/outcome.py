"""What a step of answers said and did, in a reviewer's words."""

from collections import Counter
from collections.abc import Sequence
from operator import attrgetter

from telin.io.export.wording import board_label, clipped
from telin.link.facts import Answer, Kind
from telin.records import Result
from telin.review.actions import Action
from telin.run.link import Linked

Place = tuple[str, int, int, int, int]

_LONGEST_NAME = 40
_SAID = attrgetter("task", "dataset", "metric", "score", "model", "setting", "own", "ranked", "best")
"""A confidence that moves is no change."""
_WORDS = {"dataset": "benchmark", "other": "no name"}
_OF_TABLES = {Kind.DONE: "yes to", Kind.SKIP: "skip", Kind.NO_RESULTS: "no results in"}
_OF_NUMBERS = {
    Kind.OWN: "own model",
    Kind.QUOTED: "quoted model",
    Kind.REJECT: "no result",
    Kind.RESTORE: "a result",
    Kind.RANK: "ranked",
    Kind.UNRANK: "not ranked",
}


def changed_results(before: Linked, after: Linked) -> dict[Place, tuple[Result | None, Result | None]]:
    """Each as it was and as it is; None where the number is no result."""
    touched = [name for name, marks in after.marks.items() if marks != before.marks[name]]
    was, now = ({one.place: one for name in touched for one in its.found(name).results} for its in (before, after))
    pairs = {place: (was.get(place), now.get(place)) for place in was.keys() | now.keys()}
    return {place: (old, new) for place, (old, new) in pairs.items() if not (old and new) or _SAID(old) != _SAID(new)}


def is_lowered(old: Result | None, new: Result | None) -> bool:
    if not (old and new):
        return bool(old)
    return old.own > new.own or old.best > new.best or (old.ranked and not (new.ranked and new.board == old.board))


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"


def step_name(answers: Sequence[Answer], table: str) -> str:
    """`table` names the table that it is about, if any."""
    if ending := next((one for one in answers if one.kind in _OF_TABLES), None):
        return f"{_OF_TABLES[ending.kind]} {table}"
    first = answers[0]
    if first.kind is Kind.JOIN:
        others = f" and {counted(len(answers) - 1, 'more board')}" * (len(answers) > 1)
        return f"moving {board_label(first.boards[0])} to {board_label(first.boards[1])}{others}"
    if first.kind in (Kind.MERGE, Kind.PART):
        return f"'{first.text}' and '{first.other}' as {'one name' if first.kind is Kind.MERGE else 'two names'}"
    if first.kind in (Kind.TYPE, Kind.ENTITY):
        names = first.text or ", ".join(cell.text for cell in first.cells)
        return f"'{clipped(names, _LONGEST_NAME)}' as {_word(first.fields[0])} in {table}"
    cells = {cell for answer in answers for cell in answer.cells}
    numbers = first.cells[0].text if len(cells) == 1 else counted(len(cells), "number")
    return f"{', '.join(dict.fromkeys(map(_said, answers)))} for {numbers} in {table}"


def _word(field: str) -> str:
    return _WORDS.get(field, field)


def _said(answer: Answer) -> str:
    if answer.kind in _OF_NUMBERS:
        return _OF_NUMBERS[answer.kind]
    values = zip(answer.fields, filter(None, (answer.text, answer.other)), strict=False)
    named = (f"{_word(field)} {clipped(text, _LONGEST_NAME)}" for field, text in values)
    return ", ".join(named) or ("no setting" if answer.kind is Kind.SETTING else _OF_NUMBERS[Kind.RESTORE])


def remark(actions: Sequence[Action], linked: Linked, changed: int) -> str:
    """Why a step changed nothing, or why its numbers still stand on no board. Empty where it did what one expects."""
    kinds = {action.kind for action in actions}
    if kinds & {Kind.DONE, Kind.SKIP}:
        return ""
    if Kind.NO_RESULTS in kinds:
        return "The table gave no result before either." * (not changed)
    if kinds & {Kind.MERGE, Kind.PART}:
        return "No result has a name that this would change: check both spellings." * (not changed)
    if kinds & {Kind.TYPE, Kind.ENTITY}:
        return "That leads to the names that the numbers have. You can give them others directly." * (not changed)
    places = {(action.paper, action.table, *cell) for action in actions for cell in action.cells}
    found = [linked.found(paper) for paper in {place[0] for place in places}]
    results = [one for of_paper in found for one in of_paper.results if one.place in places]
    if not kinds & {Kind.REJECT, Kind.UNRANK, Kind.JOIN}:
        if not results:
            rejections = (one for of_paper in found for one in of_paper.rejections)
            reasons = (one.reason for one in rejections if (*one[:4], one.part or 0) in places)
            return f"It is no result: {next(reasons, 'its cell holds no number')}."
        if kinds & {Kind.NAME, Kind.RANK, Kind.RESTORE} and (
            off := Counter(one.remark for one in results if not one.ranked)
        ):
            return f"{off.total()} of these numbers stand on no board: {off.most_common(1)[0][0]}."
    return "" if changed else _as_before(actions[0], results)


def _as_before(action: Action, results: Sequence[Result]) -> str:
    typed: Sequence[tuple[str, str]] = (
        [("setting", action.text)] if action.kind is Kind.SETTING else [*action.names.items()]
    )
    for field, text in typed:
        if results and (spelled := getattr(results[0], field)) != text:
            return f"telin knows '{text}' as '{spelled}', which they had already. An aliases file can part the two."
    return "It was so already."
