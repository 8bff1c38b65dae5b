"""Of a paper's own numbers on a board, the one that it would enter there."""

import math
from collections import Counter, defaultdict
from collections.abc import Mapping, Set
from dataclasses import dataclass, replace
from decimal import Decimal

import numpy as np

from telin.link.results.candidates import Candidate
from telin.link.results.learned.features import (
    Features,
    Vector,
    from_rows,
    group_max,
    group_numbers,
    group_sum,
    lead,
    taken,
)
from telin.link.results.placement import Placed, Placement, Score
from telin.link.results.prose import OPENING_SENTENCES
from telin.link.thresholds import SETTINGS

_MOST_OF_A_COLUMN = 6
_AS_SURE, _STANDS_OUT = 0.8, 0.4
_LEAST_ODDS = 1e-4


@dataclass(frozen=True)
class Contender:
    table: int
    column: int
    candidate: Candidate
    placement: Placement
    score: Decimal
    own_odds: float
    marked_own: bool


@dataclass(frozen=True)
class Contenders:
    rows: list[Contender]
    features: Features


@dataclass(frozen=True)
class ChosenEntry:
    contender: Contender
    odds: float
    share: float
    """Of the odds of all the paper's scores on the board, those of this one."""
    enters: bool
    column_odds: Mapping[int, float]
    """For each column on the board, the sum of its numbers' odds."""

    @property
    def confidence(self) -> float:
        """The mean of two opinions: the forest's on this number, and the product of those on its board and model."""
        chosen = self.contender
        stepwise = chosen.placement.confidence * chosen.own_odds * self.share
        return stepwise if self.confirmed else math.sqrt(stepwise * self.odds)

    @property
    def confirmed(self) -> bool:
        return self.contender.placement.confirmed

    def why_not(self, candidate: Candidate) -> str:
        """Why an own number on this board is not in `best.csv`."""
        if candidate is not self.contender.candidate:
            return f"the paper's entry is {self.contender.score:f}"
        return "" if self.enters else f"too unsure to be the paper's entry (odds {self.odds:.2f})"


def find_contenders(
    placed: Placed, scores: Mapping[Candidate, Score | str], own_odds: Vector, marked_own: Set[int]
) -> Contenders:
    study, found, rows = placed.study, [], []
    printed = Counter(candidate.value for column in study.columns for candidate in column.candidates)
    for number, (column, placement) in enumerate(zip(study.columns, placed.placements, strict=True)):
        if isinstance(placement, str) or placement.unranked:
            continue
        sign = 1 if placement.higher_is_better else -1
        own = [
            Contender(
                study.table_number(number),
                number,
                candidate,
                placement,
                score[0],
                float(own_odds[line]),
                line in marked_own,
            )
            for candidate in column.candidates
            if own_odds[line := study.line_numbers[candidate]] >= SETTINGS.least_own
            and not isinstance(score := scores[candidate], str)
        ]
        # One name over several numbers of a board: the table was misread, and which model has which is not known.
        numbers = Counter(study.line_numbers[candidate] for candidate in column.candidates)
        own = [one for one in own if one.marked_own or numbers[study.line_numbers[one.candidate]] == 1]
        own.sort(key=lambda one: -sign * one.score)
        for rank, one in enumerate(own):
            if rank >= _MOST_OF_A_COLUMN and not one.marked_own:
                continue
            value = one.candidate.value
            sentences = study.prose.decimals.get(float(value), ()) + study.prose.decimals.get(float(one.score), ())
            found.append(one)
            rows.append(
                {
                    "board_odds": placement.confidence,
                    "goodness": sign * float(one.score),
                    "rank_in_column": rank,
                    "own_in_column": len(own),
                    "bold": one.candidate.cell.bold,
                    "sentences_with_it": len(set(sentences)),
                    "opening_has_it": min(sentences, default=OPENING_SENTENCES) < OPENING_SENTENCES,
                    "cells_with_it": printed[value] - 1,
                }
            )
    if not found:
        return Contenders([], {})
    columns, lines = [one.column for one in found], [study.line_numbers[one.candidate] for one in found]
    features = taken(study.line_features, lines) | taken(study.column_features, columns)
    features |= taken(placed.features, columns, "placed_") | from_rows(rows) | {"own_odds": own_odds[lines]}
    return Contenders(found, features | _comparisons(found, features, study.table_of_column[columns], np.array(lines)))


def _comparisons(found: list[Contender], features: Features, tables: Vector, lines: Vector) -> Features:
    boards = group_numbers([one.placement.board for one in found])
    datasets = group_numbers([one.placement.board[:2] for one in found])
    columns = np.array([one.column for one in found])
    odds, goodness, first = features["board_odds"], features["goodness"], features["rank_in_column"] == 0
    same_score = group_numbers([(one.placement.board, one.score) for one in found])
    rivals = (boards[:, None] == boards) & (goodness > goodness[:, None])
    likely = odds >= 0.7 * group_max(odds, boards)
    return {
        **{f"{name}_lead": lead(features[name], boards) for name in ("board_odds", "own_odds", "sentences_with_it")},
        **{f"{name}_lead": lead(features[name], boards) for name in ("cited_lines", "bold", "cells_with_it", "lines")},
        "own_odds_lead_in_column": lead(features["own_odds"], columns),
        "better_on_board": rivals.sum(axis=1),
        "likely_and_better": (rivals * (odds * features["own_odds"])).max(axis=1),
        "better_single_runs": (rivals * likely * (1 - features["more_than_one_run"])).sum(axis=1),
        "behind_the_best": (group_max(goodness, boards) - goodness) / np.maximum(np.abs(goodness), 1e-6),
        "columns_on_board": group_sum(first, boards),
        "same_score_on_board": group_sum(np.ones(len(found)), same_score),
        "tables_after": group_max(tables, boards) - tables,
        "tables_before": tables + group_max(-tables, boards),
        "line_leads": group_sum(first, lines) / group_sum(np.ones(len(found)), lines),
        "dataset_odds": group_max(odds, datasets),
        "paper_odds": np.full(len(found), odds.max()),
        "paper_boards": np.full(len(found), boards.max() + 1),
        "paper_datasets": np.full(len(found), datasets.max() + 1),
    }


def choose_entries(
    contenders: Contenders, odds: Vector, least_confidence: float
) -> dict[tuple[str, str, str], ChosenEntry]:
    """For each board, the best own number in the column that has the likeliest. A reviewer's word comes first."""
    rivals = defaultdict(list)
    for one, probability in zip(contenders.rows, odds.tolist(), strict=True):
        rivals[one.placement.board].append((one, probability))
    least = max(SETTINGS.least_entry, SETTINGS.least_entry_share * odds.max(initial=0))
    entries = {}
    for board, on_board in rivals.items():
        likeliest, top = max(on_board, key=lambda rival: (rival[0].placement.confirmed, rival[0].marked_own, rival[1]))
        alike = (
            one
            for one, _ in on_board
            if (one.table, one.candidate.place.line) == (likeliest.table, likeliest.candidate.place.line)
            and one.placement.confirmed == likeliest.placement.confirmed
            and one.marked_own == likeliest.marked_own
            and one.own_odds >= _AS_SURE * likeliest.own_odds
            and one.placement.confidence >= _AS_SURE * likeliest.placement.confidence
        )
        sign = 1 if likeliest.placement.higher_is_better else -1
        chosen = max(alike, key=lambda one: (sign * one.score, one is likeliest))
        column_odds: defaultdict[int, float] = defaultdict(float)
        score_odds: dict[Decimal, float] = {}
        for one, probability in on_board:
            column_odds[one.column] += probability
            score_odds[one.score] = max(score_odds.get(one.score, _LEAST_ODDS), probability)
        share = 1.0 if chosen.placement.confirmed else score_odds[chosen.score] / sum(score_odds.values())
        # Under a taxonomy, that a model is the paper's own does not say on which boards it is entered.
        vouched = chosen.placement.confirmed or (chosen.marked_own and least_confidence > 0)
        entry = ChosenEntry(chosen, top, share, top >= least or vouched, column_odds)
        named = chosen.placement.confidence * chosen.own_odds
        sureness = named if chosen.marked_own else min(named, 2 * entry.confidence)
        # In a new field no task is sure, while the paper's main result still stands out.
        stands_out = top >= _STANDS_OUT and 2 * named >= least_confidence
        doubtful = sureness < least_confidence and not (chosen.placement.confirmed or stands_out)
        entries[board] = replace(entry, enters=False) if doubtful else entry
    return entries
