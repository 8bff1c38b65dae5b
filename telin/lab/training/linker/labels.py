"""Distant supervision: a paper's cells, labelled by the rows that the leaderboards hold."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass
from decimal import Decimal
from itertools import groupby
from typing import NamedTuple

import numpy as np

from telin.link.acronyms import abbreviates
from telin.link.knowledge.lexicon import entity_words
from telin.link.knowledge.tables import LabelledTable
from telin.link.knowledge.taxonomy import Board, KnownScore
from telin.link.metrics import metrics_in
from telin.link.results.candidates import Candidate, is_telling
from telin.link.results.closed import BoardFinder
from telin.link.results.closed.index import TaxonomyIndex
from telin.link.results.closed.options import Options, quoted_readings
from telin.link.results.closed.seeds import PaperSeeds, Seeds
from telin.link.results.entries import Contenders
from telin.link.results.learned.features import Vector
from telin.link.results.learned.hints import Hints
from telin.link.results.model_names import same_model
from telin.link.results.open.options import UNNAMED_SCORE
from telin.link.results.ownership import says_ours
from telin.link.results.placement import printed_forms
from telin.link.results.study import Study
from telin.read.entities.words import CITATION, forms, is_number, name_key, name_words, stem
from telin.read.tables.numbers import parse_numbers

UNKNOWN = -1
"""The label of a row that is left out of training: an unmatched cell is no sure negative."""

Names = tuple[str, str, str]
NamedForm = tuple[Names, bool]

UNMATCHED_EVERY = 4
_SURE_QUOTES, _SURE_NAMED_QUOTES = 3, 2
_RIVAL_MATCH, _LEAST_FIT = 0.5, 0.05


@dataclass(frozen=True)
class Truth:
    entered: list[set[NamedForm]]
    """For each column, the boards on which one of its numbers is the paper's own row."""
    quoted: list[dict[NamedForm, bool]]
    """For each column, the boards whose other rows it quotes, and whether so many that it is sure."""
    own_numbers: Set[Candidate]
    rows: Set[tuple[Names, Decimal]]
    """The paper's own."""
    printed_boards: Set[Names]
    """Those of its own rows whose score some table prints."""

    def readings(self, column: int) -> set[NamedForm]:
        return self.entered[column] or {reading for reading, sure in self.quoted[column].items() if sure}


def is_transposed(table: LabelledTable, boards: Set[int], seeds: Seeds) -> int:
    """The scores of one board lie along a row."""
    along: dict[bool, defaultdict[tuple[int, int], set[Decimal]]] = {True: defaultdict(set), False: defaultdict(set)}
    for numeric in table.item.tuples:
        for value in (Decimal(number.value) for number in parse_numbers(numeric.cell.text)):
            for known, _ in seeds.matches(value) if is_telling(value) else ():
                if known.board in boards:
                    along[True][known.board, numeric.cell.row].add(value)
                    along[False][known.board, numeric.cell.col].add(value)
    in_rows, in_columns = (sum(len(found) ** 2 - 1 for found in along[side].values()) for side in (True, False))
    if max(in_rows, in_columns) < max(_SURE_QUOTES, 3 * min(in_rows, in_columns)):
        return UNKNOWN
    return int(in_rows > in_columns)


def find_truth(study: Study, own: Sequence[KnownScore], finder: BoardFinder, seeds: PaperSeeds) -> Truth:
    """A number may stand in a paper by chance, so a match needs support: names that fit, or more matches beside it."""
    index, boards = finder.index, finder.index.taxonomy.boards
    matches = list(_matches(study, own, index))
    wanted = quoted_readings(index, seeds)
    for match in matches:
        wanted[match.column].append(index.reading_of[match.known.board, match.converted])
    options = finder.options(study, Hints(), None, wanted)
    pairs = zip(options.columns.tolist(), options.readings.tolist(), strict=True)
    fits = dict(zip(pairs, options.features.get("rough_fit", ()), strict=True))
    in_line: defaultdict[tuple[int, str], set[Decimal]] = defaultdict(set)
    for match in matches:
        in_line[study.line_numbers[match.candidate], match.known.model] |= (
            {match.known.score} if is_telling(match.candidate.value) else set()
        )

    def support(match: _Match) -> float:
        fit = fits.get((match.column, index.reading_of[match.known.board, match.converted]))
        line = study.line_numbers[match.candidate]
        count, named = seeds.counts[match.column].get((match.known.board, match.converted), (0, 0))
        beside = named + (count >= _SURE_QUOTES) + len(in_line[line, match.known.model] - {match.known.score})
        beside += is_telling(match.candidate.value) and same_model(study.models[line], match.known.model)
        return 0 if fit is None or (fit < _LEAST_FIT and not beside) else (fit + _LEAST_FIT) * (1 + beside)

    entered: list[set[NamedForm]] = [set() for _ in study.columns]
    own_numbers = set()
    for _, group in groupby(matches, key=lambda match: match.known):
        supports = {match: support(match) for match in group}
        for match, weight in supports.items():
            if weight and weight >= _RIVAL_MATCH * max(supports.values()):
                entered[match.column].add((boards[match.known.board].names, match.converted))
                own_numbers.add(match.candidate)
    quoted = [
        {
            (boards[board].names, converted): named >= _SURE_NAMED_QUOTES
            or (named > 0 and count >= max(_SURE_QUOTES, len(column.peers) / 2))
            for (board, converted), (count, named) in counts.items()
            if (named or count >= _SURE_QUOTES) and (board, converted) in index.reading_of
        }
        for column, counts in zip(study.columns, seeds.counts, strict=True)
    ]
    rows = {(boards[known.board].names, known.score) for known in own}
    return Truth(entered, quoted, own_numbers, rows, {boards[match.known.board].names for match in matches})


class _Match(NamedTuple):
    known: KnownScore
    column: int
    candidate: Candidate
    converted: bool


def _matches(study: Study, own: Sequence[KnownScore], index: TaxonomyIndex) -> Iterator[_Match]:
    printing = defaultdict(list)
    for number, column in enumerate(study.columns):
        for candidate in column.candidates:
            printing[candidate.value].append((number, candidate))
    for known in own:
        for converted in (False, True) if (known.board, True) in index.reading_of else (False,):
            for value in sorted(printed_forms(known.score, converted=converted)):
                yield from (_Match(known, *cell, converted) for cell in printing.get(value, ()))


def board_labels(study: Study, options: Options, index: TaxonomyIndex, truth: Truth, listed: Set[Names]) -> Vector:
    """`listed` are the taxonomy's boards."""
    own_boards = {names for names, _ in truth.rows}
    in_table = {
        (study.table_of_column[column], names) for column, found in enumerate(truth.entered) for names, _ in found
    }
    entered = [{reading for reading in found if reading[0] in listed} for found in truth.entered]
    labels = []
    for column, number in zip(options.columns.tolist(), options.readings.tolist(), strict=True):
        names = index.taxonomy.boards[index.board[number]].names
        reading = names, bool(index.converted[number])
        if entered[column]:
            labels.append(int(reading in entered[column]))
        elif truth.quoted[column].get(reading):
            labels.append(1)
        else:
            # An ablation's column may well be this board's, unless another of its table is.
            elsewhere = names in own_boards and (study.table_of_column[column], names) not in in_table
            open_question = (elsewhere or reading in truth.quoted[column]) and not truth.readings(column)
            # Many a column that matches nothing is on a board all the same, so only some of them count as noes.
            doubted = not truth.readings(column) and column % UNMATCHED_EVERY
            labels.append(UNKNOWN if open_question or doubted else 0)
    return np.array(labels)


def own_labels(study: Study, truth: Truth, seeds: PaperSeeds) -> Vector:
    """A model that is labelled in one table is the same in the paper's others."""
    said = []
    for line, others in zip(study.lines, seeds.known_as_others(), strict=True):
        entered = any(candidate in truth.own_numbers and is_telling(candidate.value) for candidate in line.candidates)
        quoted = others or (bool(CITATION.search(line.text)) and not says_ours(line.text))
        claimed = entered or any(says_ours(title.text) for title in line.titles)
        said.append(1 if says_ours(line.text) or (claimed and not quoted) else 0 if quoted and not entered else UNKNOWN)
    by_name: defaultdict[str, set[int]] = defaultdict(set)
    for model, label in zip(study.models, said, strict=True):
        by_name[name_key(model)] |= {label} - {UNKNOWN}
    shared = (by_name[name_key(model)] for model in study.models)
    said = [min(one) if label == UNKNOWN and len(one) == 1 else label for label, one in zip(said, shared, strict=True)]
    own_words = {
        word for model, label in zip(study.models, said, strict=True) if label == 1 for word in name_words(model)[:1]
    }
    own_words |= study.introduced
    labels, start = np.array(said), 0
    for table in study.tables:
        # In a comparison, a line that shares no word with the paper's own models is a baseline, cited or not.
        in_table = said[start : start + len(table.lines)]
        for at in range(start, start + len(table.lines)) if 1 in in_table and 0 in in_table else ():
            words = name_words(study.models[at])
            if said[at] == UNKNOWN and own_words.isdisjoint(words) and at < start + in_table.index(1):
                labels[at] = 0
        start += len(table.lines)
    return labels


def entry_labels(contenders: Contenders, truth: Truth) -> Vector:
    lost = {names for names, _ in truth.rows} - truth.printed_boards
    return np.array(
        [
            UNKNOWN if one.placement.board in lost else int((one.placement.board, one.score) in truth.rows)
            for one in contenders.rows
        ]
    )


def name_labels(owners: Vector, fits: Sequence[float]) -> Vector:
    """Of an owner's names, those that fit best are right. A fit below zero means that the owner has no label.

    Where none fits, the board mostly has a name that the paper does not use, so only some such owners count.
    """
    best: defaultdict[int, float] = defaultdict(float)
    for owner, fit in zip(owners.tolist(), fits, strict=True):
        best[owner] = max(best[owner], fit)
    return np.array(
        [
            UNKNOWN if fit < 0 or (not best[owner] and owner % UNMATCHED_EVERY) else int(0 < fit == best[owner])
            for owner, fit in zip(owners.tolist(), fits, strict=True)
        ]
    )


def dataset_fit(written: Set[str], readings: Set[NamedForm]) -> float:
    """How many letters of a board's dataset one of a name's forms spells, from its first or second word on."""
    fit = 0 if readings else UNKNOWN
    for (_, dataset, _), _ in readings:
        words = entity_words(dataset)
        whole, initials = "".join(words), "".join(word if is_number(word) else word[0] for word in words)
        for form, place in forms(words):
            if form in written and place.start <= 1 and (form == whole or (len(form) > 2 and not form.isdecimal())):
                fit = max(fit, len(form))
        if any(len(form) > 2 and (initials.startswith(form) or form.startswith(whole)) for form in written):
            fit = max(fit, len(whole) - 1)
        elif any(len(form) > 2 and 3 * len(form) >= len(whole) and abbreviates(form, whole) for form in written):
            fit = max(fit, 3)
    return fit


def metric_fit(metric: str, readings: Set[NamedForm]) -> float:
    fit = UNKNOWN
    for (_, _, listed), converted in readings:
        named = metrics_in(listed)
        if named or listed == UNNAMED_SCORE:
            swapped = {"accuracy": "error", "error": "accuracy"} if converted else {}
            wanted = {swapped.get(word, word) for word in name_words(listed)}
            said = set(name_words(metric))
            fit = max(fit, 1 + len(said) if metric == listed or (said and said - {"top", "1"} <= wanted) else 0)
    return fit


def task_fit(task: str, readings: Set[NamedForm]) -> float:
    """The board's task, or its last words: "action recognition" for "Skeleton Based Action Recognition"."""
    fit = 0 if readings else UNKNOWN
    said = [stem(word) for word in name_words(task)]
    for (listed, _, _), _ in readings:
        wanted = [stem(word) for word in name_words(listed)]
        if said and set(said) <= set(wanted) and (len(said) > 1 or len(wanted) <= 2) and said[-1] == wanted[-1]:
            fit = max(fit, len(said))
    return fit


def well_filled(boards: Sequence[Board], known: Sequence[KnownScore], fewest_papers: int) -> tuple[Board, ...]:
    papers = Counter(board for board, _ in {(row.board, row.arxiv_id or row.title) for row in known})
    return tuple(board for number, board in enumerate(boards) if papers[number] >= fewest_papers)
