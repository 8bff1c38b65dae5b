"""Under a taxonomy: of a paper's own numbers on a board, the one that it would enter there."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from telin.link.propose.boards import BoardCandidate
from telin.link.propose.columns import Value
from telin.link.propose.naming import Naming
from telin.link.propose.study import Study, direction
from telin.link.propose.text import OPENING_SENTENCES
from telin.link.scorer import Features, Question, Scorer, leads

_LEAST_OWN, _MOST_OF_A_COLUMN = 0.2, 6
_SEVERAL_RUNS = re.compile(r"ensembl|\bens\b|multi-?(?:scale|crop)|\bms\b|re-?rank|\d+ (?:models|nets)", re.IGNORECASE)
_DECIMAL = re.compile(r"\d+\.\d+")
_OF_THE_LINE = (
    "ours",
    "introduced",
    "variant",
    "weakened",
    "complete",
    "baseline",
    "is_last",
    "bold_numbers",
    "wins",
    "adds",
    "name_words",
)
_OF_THE_TABLE = ("lines", "lines_cited", "table_position", "caption_ablation", "caption_state_of_the_art", "own_lines")
_AS_SURE = 0.8


@dataclass(eq=False, slots=True)
class Claim:
    value: Value
    on: BoardCandidate
    features: Features = field(default_factory=dict)


def weigh_claims(study: Study, placed: Mapping[Naming, BoardCandidate], scorer: Scorer) -> None:
    in_text = defaultdict(list)
    for index, sentence in enumerate(study.text.sentences):
        for number in _DECIMAL.findall(sentence):
            in_text[float(number)].append(index)
    printed = Counter(
        value.size for table in study.tables for naming in table.namings for value in naming.column.values
    )
    boards = defaultdict(list)
    for naming, on in placed.items():
        sign = 1 if direction(naming) else -1
        own = sorted(
            (value for value in naming.column.values if value.line.own >= _LEAST_OWN),
            key=lambda value: -sign * value.size,
        )
        for rank, value in enumerate(own[:_MOST_OF_A_COLUMN]):
            features = {
                **on.features,
                **{f"line_{name}": value.line.features[name] for name in _OF_THE_LINE},
                **{f"table_{name}": naming.around.grid.features[name] for name in _OF_THE_TABLE},
                "board_probability": on.probability,
                "own": value.line.own,
                "value_confidence": value.confidence,
                "merit": sign * value.size * (1 if naming.column.largest > 1 else 100)
                + (-100 * sign if on.complement else 0),
                "rank_in_column": rank,
                "own_in_column": len(own),
                "bold": value.cell.bold,
                "several_runs": bool(_SEVERAL_RUNS.search(value.line.text)),
                "sentences_with_it": len(in_text.get(value.size, ())),
                "opening_has_it": min(in_text.get(value.size, [OPENING_SENTENCES])) < OPENING_SENTENCES,
                "cells_with_it": printed[value.size] - 1,
            }
            boards[on.board.index].append(Claim(value, on, features))
    claims = [claim for rivals in boards.values() for claim in rivals]
    datasets = Counter(rivals[0].on.board.board.dataset for rivals in boards.values())
    for rivals in boards.values():
        _compare(rivals)
        for claim in rivals:
            claim.features |= {
                "paper_boards": len(boards),
                "paper_datasets": len(datasets),
                "paper_best": max(one.on.probability for one in claims),
            }
    odds = dict(zip(claims, scorer.answer(Question.ENTRY, claims), strict=True))
    for rivals in boards.values():
        # The likeliest number says which column the paper stands by; its entry is its best there.
        likeliest = max(rivals, key=odds.__getitem__)
        for claim in rivals:
            alike = claim.on is likeliest.on and claim.value.line.own >= _AS_SURE * likeliest.value.line.own
            study.entries[claim.value] = odds[likeliest if alike else claim]


def _compare(rivals: Sequence[Claim]) -> None:
    rows = [claim.features for claim in rivals]
    leads(rows, "board_probability", "own", "comparison", "sentences_with_it", "cells_with_it", "bold", "quoted_lines")
    best = max(row["merit"] for row in rows)
    for row in rows:
        better = [other for other in rows if other["merit"] > row["merit"]]
        row |= {
            "better_on_board": len(better),
            "likely_and_better": max(
                (other["board_probability"] * other["own"] * other["comparison"] for other in better), default=0
            ),
            "behind_the_best": (best - row["merit"]) / max(abs(best), 1e-6),
            "columns_on_board": sum(other["rank_in_column"] == 0 for other in rows),
            "tables_after": sum(
                other["table_table_position"] > row["table_table_position"] and other["rank_in_column"] == 0
                for other in rows
            ),
        }
