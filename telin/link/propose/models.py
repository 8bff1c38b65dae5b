"""What each line of a table calls its model, as a name that can be printed."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Hashable, Mapping, Sequence, Set
from typing import NamedTuple

from telin.link.names import is_nameless, name_key, name_words
from telin.link.propose.columns import A_SIZE, SEPARATOR, Grid, Line, Value
from telin.link.propose.costs import unheaded_size
from telin.link.propose.frames import Label, Place
from telin.link.propose.text import PaperText
from telin.link.scorer import mean
from telin.link.settings import find_settings
from telin.link.sizes import DATA_UNIT
from telin.link.vocabulary import COSTS, ONLY_SORTS, OPERATIONS, PARAMETERS, TITLES, VARIANT, WHOLE
from telin.read.entities.citations import CITATION, bare_name
from telin.read.tables.numbers import parse_numbers
from telin.read.tuples.header_paths import is_label
from telin.records import Cell, Role

_OURS_ASIDE = re.compile(
    r"\s*[(\[]\s*(?:ours?|proposed|this (?:work|paper))\s*[)\]]|(?<=\()ours?, ?|, ?ours?(?=\))", re.IGNORECASE
)
_OURS = re.compile(
    r"\b(?:(?:the |our )?proposed(?: (?:method|model|approach))?"
    r"|our (?:method|model|approach|system)|ours|this (?:work|paper))\b|^our$",
    re.IGNORECASE,
)
_AROUND_A_NAME = re.compile(
    r"^(?:\((?:\d{1,2}|[a-zA-Z]|[ivx]+)\)|\d{1,2}[.)](?!\d)) ?(?=.*[^\W\d]{2})|^[•◦·▷▶►∘●○■□▪⋄] ?(?=.*\w)"
    r"|(?<=[a-z]{3})[⁰¹⁴-⁹]$|[•◦●○]$"
)
"""A row's number, a bullet, and a footnote's number."""
_MATH_LETTERS = re.compile("[\U0001d400-\U0001d7ffℎ]+")
_BILLIONS = re.compile(r"\d+(?:\.\d+)? ?B")
_A_COUNT = re.compile(r"\d+(?:\.\d+)? ?[MB]")
_EMPTY = re.compile("[-–—−]+|N/A|[✗✘×]")
_A_UNIT = re.compile(r"\(?[KMGB%]\)?")
_TICK = re.compile("[✓✔√]")
_SURE_OF_ITS_NAME, _CLEAR_LEAD = 2, 1.5
_LONGEST_DETAIL, _MOST_FURTHER_LETTERS = 40, 16
_MAY_BE_PART, _LONGEST_TITLE = 0.15, 8
_SORT_OF_MODELS = re.compile(r"\s*\b(?:models?|methods?|results?|approaches|settings?|baselines?)\b:?", re.IGNORECASE)


def printable(cell: Cell) -> str:
    """ "Li et al. (2019)" is a name where there is no other."""
    text = re.sub(" ?\\(\ufffd*\\)", "", bare_name(cell.text))
    if not re.search(r"[^\W\d]", text) and CITATION.search(cell.text):
        text = re.sub(r"\s*\[[\d, ]+\]|[*∗†‡]", "", cell.text).strip() or cell.text
    elif (cited := CITATION.match(cell.text)) and re.search(r"[A-Za-z]{2}", cited[0]) and cited[0][0].isalpha():
        text = f"{cited[0]} {text}"
    return _AROUND_A_NAME.sub(
        "", _MATH_LETTERS.sub(lambda found: unicodedata.normalize("NFKC", found[0]), text)
    ).strip()


def bases(lines: Sequence[Line]) -> dict[Line, Line]:
    """For a line such as "+ CRF", the one that it varies; for any other, itself."""
    found: dict[Line, Line] = {}
    base = None
    for line in lines:
        if base is None or not _varies(line) or _varies(base):
            base = line
        found[line] = base
    return found


def _varies(line: Line) -> bool:
    return any(label.place is not Place.BAND for label in line.labels) and bool(VARIANT.match(_nearest(line).text))


def _nearest(line: Line) -> Label:
    """The first of the labels that stand in the line itself."""
    return next(
        (label for label in line.labels if (label.cell.col if line.transposed else label.cell.row) == line.index),
        line.labels[-1],
    )


def name_models(grid: Grid, paper: PaperText) -> None:
    """From each line's own labels."""
    parents = _needless_parents(grid.lines, paper)
    for line, base in bases(grid.lines).items():
        labels = sorted(line.labels, key=lambda label: label.features["title_parts"] > label.features["title_models"])
        labels = [one for one in labels if one not in parents.get(line, ())]
        if base is not line and base.labels:
            # What is varied may be no model: the data that it was tuned on, say.
            described = grid.frame.described[base.values[0].cell]
            over = (one for one in described if _is_above(one, line) and base.index in one.cell.rows)
            varied = next(over, None) or _nearest(base)
            labels = [
                varied if one is _nearest(line) else one
                for one in labels
                if one is _nearest(line) or not _is_above(one, line)
            ] + [_nearest(line)]
        labels += _further(line)
        if size := unheaded_size(line, grid):
            # With no head, the first line's size may be taken for one.
            labels = [one for one in labels if one.text == size or not _BILLIONS.fullmatch(one.text)]
        texts = list(dict.fromkeys(map(_with_title, labels)))
        texts = [text for text in texts if not _EMPTY.fullmatch(text)] or texts
        # Under "Method", "Ours" is the name, and what stands beside it is a backbone.
        kept = [
            one.text
            for one in labels
            if one.place is Place.ROW and one.features["title_models"] and one.cell.row_span == 1
        ]
        named = [text for text in texts if not ONLY_SORTS.fullmatch(text) or (text in kept and _OURS.fullmatch(text))]
        texts = (
            named if any(not is_nameless(text) for text in named) and not any(map(VARIANT.match, named[:1])) else texts
        )
        texts = [text for text in texts if not any(text != other and other.startswith(text) for other in texts)]
        line.model = _without_settings(_OURS_ASIDE.sub("", " ".join(texts)).strip() or " ".join(texts))
        if size and line.model and not re.search(r"\d ?[BbM]\b", line.model):
            line.model = f"{line.model} {size}"


def _needless_parents(lines: Sequence[Line], paper: PaperText) -> dict[Line, list[Label]]:
    """The labels above a whole name. One name under two of them is a method on two backbones, and needs them."""
    parents, under = {}, defaultdict(set)
    for line in lines:
        if not line.transposed and (above := [one for one in line.labels if _is_above(one, line)]):
            under[name_key(_nearest(line).text)].add(name_key(above[-1].text))
            if not _varies(line) and _is_whole_name(_nearest(line), above[-1], paper):
                parents[line] = above
    return {line: above for line, above in parents.items() if len(under[name_key(_nearest(line).text)]) == 1}


def _is_whole_name(label: Label, parent: Label, paper: PaperText) -> bool:
    """It has its own citation, or starts as the paper's model or its parent does."""
    if (
        not label.text[:1].isalpha()
        or label is parent
        or A_SIZE.fullmatch(label.text)
        or any(find_settings(label.text))
    ):
        return False
    key = name_key(label.text)
    is_own = any(key.startswith(name) and weight >= _SURE_OF_ITS_NAME for name, (_, weight) in paper.introduced.items())
    return is_own or bool(CITATION.search(label.cell.text)) or name_words(label.text)[:1] == name_words(parent.text)[:1]


def _with_unit(text: str, head: str) -> str:
    """The 14M under "#Images" is "14M images", and so no size."""
    unit = _A_COUNT.fullmatch(text) and not PARAMETERS.search(head) and DATA_UNIT.search(head)
    return f"{text} {unit[0].lower()}" if unit else text


def _with_title(label: Label) -> str:
    """The 0.5 under "β" is "β 0.5"."""
    title = label.title.rpartition(SEPARATOR)[2]
    text = _with_unit(printable(label.cell), title)
    return (
        f"{title} {text}"
        if re.fullmatch(r"[\d.]+", text) and 0 < len(title) <= _LONGEST_TITLE and not label.features["title_models"]
        else text
    )


def _is_above(label: Label, line: Line) -> bool:
    """In an earlier line of the column that has this line's name."""
    return label.place is Place.ROW and label.cell.col == _nearest(line).cell.col and line.index not in label.cell.rows


def _further(line: Line) -> list[Label]:
    """A backbone or a size that may belong to the name does no harm in it, while the name stays short."""
    sized = re.search(r"\d ?[BbM]\b", line.text)
    likely = (
        label
        for label in line.others
        if label.place is not Place.BAND and not label.features["title_sources"]
        if label.roles[Role.MODEL] >= _MAY_BE_PART
        or (not sized and _BILLIONS.fullmatch(label.text) and (not label.title or PARAMETERS.search(label.title)))
    )
    further, room = [], _MOST_FURTHER_LETTERS
    for label in sorted(likely, key=lambda label: -label.roles[Role.MODEL]) if line.labels else ():
        if (room := room - len(name_key(label.text))) >= 0:
            further.append(label)
    return sorted(further, key=lambda label: label.cell.col)


def _without_settings(name: str) -> str:
    rest = name
    for found in reversed(list(find_settings(name))):
        rest = f"{re.sub(r'(?:[+,-]|w/|with) *$', '', rest[: found.start])} {rest[found.end :]}"
    if rest == name:
        return name
    rest = " ".join(re.sub(r"\(\W*\)|\[\W*\]", "", re.sub(r"(?<=\()[ ,]+|[ ,]+(?=\))", "", rest)).split()).strip(
        " ,+-/"
    )
    # Where the setting is all that a line says, it is the name of a method.
    return rest if name_words(rest) and not re.fullmatch(r"w/?o?|without|no", rest) else name


def call_ours_by_name(grid: Grid, text: PaperText) -> None:
    """ "Ours" takes the name that the paper gives its work, unless that is in doubt or another line's."""
    (name, weight), (_, second), *_ = *text.introduced.values(), ("", 0.0), ("", 0.0)
    if weight < _SURE_OF_ITS_NAME or weight < _CLEAR_LEAD * second:
        return
    taken = {name_key(line.model) for line in grid.lines}
    for line in grid.lines:
        if _OURS.search(line.model):
            said = name_key(name) in name_key(line.model)
            renamed = " ".join(_OURS.sub("" if said else name.replace("\\", ""), line.model).split()).strip(" :-")
            renamed = renamed[1:-1] if re.fullmatch(r"\([^()]*\)", renamed) else renamed
            line.model = line.model if name_key(renamed) in taken else renamed
        elif _BILLIONS.fullmatch(line.model) and name in grid.frame.item.table.caption:
            line.model = f"{name} {line.model}"
        elif not line.labels and len(grid.lines) == 1:
            line.model = name


def tell_models_apart(grid: Grid, run_of: Callable[[Value], Hashable | None], explained: Set[Cell]) -> set[Line]:
    """Adds what tells a line from its namesakes. Returns those that nothing does.

    `run_of` gives a number's board and setting, or None for one that is no score; `explained` name the boards.
    """
    runs = {
        line: {run for value in line.values if not _BILLIONS.fullmatch(value.cell.text) and (run := run_of(value))}
        for line in _printed_once(grid.lines)
    }
    clashing = _namesakes(runs)
    details = _details(grid, run_of, explained) if clashing else []
    while clashing:
        best = max(details, key=lambda detail: _gain(detail, clashing), default=None)
        if not best or not _gain(best, clashing)[0]:
            break
        details.remove(best)
        parted = [line for group in clashing if len({best.texts.get(line) for line in group}) > 1 for line in group]
        for line in grid.lines if best.for_all else parted:
            if line in best.texts and f" {best.texts[line]} " not in f" {line.model} ":
                line.model = f"{line.model} {best.texts[line]}".strip()
        clashing = _namesakes(runs)
    return {
        line
        for group in clashing
        for line in group
        if any(other is not line and runs[line] & runs[other] for other in group)
    }


class _Detail(NamedTuple):
    texts: Mapping[Line, str]
    for_all: bool
    """A backbone or a size reads better beside every name than beside a few."""
    reads_well: bool
    """A cost or a source is the last resort."""


def _printed_once(lines: Sequence[Line]) -> list[Line]:
    """A table may repeat its baseline in each of its groups."""
    first: dict[object, Line] = {}
    for line in lines:
        numbers = tuple((value.column, value.number.value) for value in line.values)
        first.setdefault((line.model, numbers) if len(numbers) > 1 else line, line)
    return list(first.values())


def _namesakes(runs: Mapping[Line, set[Hashable]]) -> list[list[Line]]:
    by_name = defaultdict(list)
    for line in runs:
        by_name[line.model.casefold()].append(line)
    return [
        lines
        for lines in by_name.values()
        if sum(len(runs[line]) for line in lines) > len(set().union(*(runs[line] for line in lines)))
    ]


def _gain(detail: _Detail, clashing: Sequence[Sequence[Line]]) -> tuple[bool, bool, bool]:
    """A detail that makes every name unique is only better than an earlier one that makes most so."""
    parted = sum(len({detail.texts.get(line) for line in group}) - 1 for group in clashing)
    return parted > 0, detail.reads_well, 2 * parted >= sum(len(group) - 1 for group in clashing)


def _details(grid: Grid, run_of: Callable[[Value], Hashable | None], explained: Set[Cell]) -> list[_Detail]:
    """What else each line says, a header or a column at a time: marks, labels, groups, ticks, costs, then sources."""
    found: defaultdict[tuple[int, float], dict[Line, str]] = defaultdict(dict)
    scores = {value.cell for line in grid.lines for value in line.values if run_of(value)}
    cells = grid.frame.item.table.cells
    first_row, first_col = min((cell.row for cell in scores), default=0), min((cell.col for cell in scores), default=0)
    bands = {label.cell for label in grid.frame.labels if label.place is Place.BAND}
    top = (cell for cell in cells if cell.row < first_row and cell not in bands)
    heads = {col: bare_name(cell.text) for cell in top if not _A_UNIT.fullmatch(cell.text) for col in cell.cols}
    likeness = {
        header[0].cell.col: mean([label.roles[Role.MODEL] for label in header])
        for header in grid.frame.headers
        if header[0].place is Place.ROW
    }
    for line in grid.lines:
        used = {label.cell for label in line.labels} | explained
        groups = (
            *line.others,
            *(piece.label for value in line.values[:1] for piece in value.column.pieces),
        )
        for label in (
            label for label in groups if (label.place is not Place.ROW or line.transposed) and label.cell not in used
        ):
            if (text := _SORT_OF_MODELS.sub("", re.sub(r" ?\(.*", "", printable(label.cell))).strip()) and len(
                text
            ) <= _LONGEST_DETAIL:
                found[2, label.place is Place.BAND][line] = f"({text})"
        for cell in (
            cell
            for cell in cells
            if not line.transposed and line.index in cell.rows and cell not in scores and cell not in used
        ):
            head, text = heads.get(cell.col, ""), printable(cell)
            if _TICK.fullmatch(cell.text):
                found[3, cell.col][line] = f"+ {head}"
            elif (
                (is_label(cell) or cell.col < first_col)
                and len(text) <= _LONGEST_DETAIL
                and "\ufffd" not in text
                and not _EMPTY.fullmatch(text)
                and not WHOLE.search(head)
            ):
                is_decimal = bool(re.fullmatch(r"[\d.]+", text))
                if cell.col < first_col or not parse_numbers(cell.text) or PARAMETERS.search(head):
                    rank = (
                        5
                        if TITLES["sources"].search(head)
                        else 4
                        if OPERATIONS.search(head)
                        or cell.col > first_col
                        or (is_decimal and "." in text and COSTS.search(head) and not PARAMETERS.search(head))
                        else 1
                    )
                    found[rank, cell.col - 10 * likeness.get(cell.col, 0)][line] = (
                        f"{head} {text}".strip()
                        if is_decimal and len(head) <= _LONGEST_TITLE
                        else _with_unit(text, head)
                    )
        if cited := CITATION.search(line.text):
            found[6, 0][line] = cited[0]
        if marks := re.findall("[*∗†‡§⋆]", line.text):
            found[0, 0][line] = "".join(marks)
    return [
        _Detail(found[key], key[0] == 1 and max(map(len, found[key].values())) <= _MOST_FURTHER_LETTERS, key[0] < 4)
        for key in sorted(found)
    ]
