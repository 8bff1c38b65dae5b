"""The seeded setting's evidence: the scores, models and papers that each board already holds."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from decimal import Decimal

import numpy as np

from telin.link.knowledge.taxonomy import KnownScore, Taxonomy, arxiv_id
from telin.link.results.candidates import Candidate, is_telling
from telin.link.results.learned.features import Features, Vector, from_rows, taken
from telin.link.results.model_names import same_model
from telin.link.results.ownership import lowered, says_ours
from telin.link.results.placement import printed_forms
from telin.link.results.study import Study
from telin.read.arxiv_ids import is_later
from telin.read.entities.words import name_key, name_words

BoardForm = tuple[int, bool]
"""A board, and whether the printed numbers are the complements of its scores."""


_ODDS_AGAINST_A_KNOWN_LINE = 8


class Seeds:
    def __init__(self, taxonomy: Taxonomy) -> None:
        self.on_board: defaultdict[int, list[KnownScore]] = defaultdict(list)
        self._printed_as: defaultdict[Decimal, list[tuple[KnownScore, bool]]] = defaultdict(list)
        self.with_model: defaultdict[str, list[KnownScore]] = defaultdict(list)
        for known in taxonomy.known:
            self.on_board[known.board].append(known)
            self.with_model[name_key(known.model)].append(known)
            for converted in (False, True):
                for value in printed_forms(known.score, converted=converted):
                    self._printed_as[value].append((known, converted))

    def matches(self, value: Decimal) -> Sequence[tuple[KnownScore, bool]]:
        return self._printed_as.get(value, ())


class PaperSeeds:
    """What the rows of other papers say of this one. Its own rows are no evidence: they are what is sought."""

    def __init__(self, seeds: Seeds, study: Study) -> None:
        self._seeds, self._study = seeds, study
        paper = study.prose.paper
        self._id, self._title = arxiv_id(paper.arxiv_id or study.name), name_key(paper.title)
        self.quoted: dict[Candidate, dict[BoardForm, bool]] = {}
        """For each number, the boards that hold it, and whether under a like name."""
        self._of_others: set[Candidate] = set()
        for line, model in zip(study.lines, study.models, strict=True):
            for candidate in (one for one in line.candidates if is_telling(one.value)):
                found = self.quoted[candidate] = {}
                for known, converted in seeds.matches(candidate.value):
                    if not self.is_own(known):
                        reading, alike = (known.board, converted), same_model(model, known.model)
                        found[reading] = found.get(reading) or alike
                        # A later paper can only have quoted it.
                        if alike and not is_later(known.arxiv_id, self._id):
                            self._of_others.add(candidate)
        counted = {peers: self._counted(peers) for peers in {column.peers for column in study.columns}}
        self.counts = [counted[column.peers] for column in study.columns]
        """For each column and reading: how many of its numbers the board holds, and how many under a like name."""

    def is_own(self, known: KnownScore) -> bool:
        return known.arxiv_id == self._id if known.arxiv_id and self._id else name_key(known.title) == self._title != ""

    def known_as_others(self) -> Vector:
        """For each line, whether half its numbers are another paper's rows, under a like name."""
        return np.array(
            [
                2 * len(self._of_others.intersection(line.candidates)) >= min(len(line.candidates), 4)
                and not says_ours(line.text)
                for line in self._study.lines
            ],
            dtype=bool,
        )

    def credited(self, own_odds: Vector) -> Vector:
        """Lower odds for the lines known as others'. Not nil: a model is often entered by a paper that quotes it."""
        return np.where(self.known_as_others(), lowered(own_odds, _ODDS_AGAINST_A_KNOWN_LINE), own_odds)

    def _others_on(self, board: int) -> list[KnownScore]:
        return [known for known in self._seeds.on_board.get(board, ()) if not self.is_own(known)]

    def features(self, columns: Vector, boards: Vector, converted: Vector) -> Features:
        study = self._study
        distinct, of_board = np.unique(boards, return_inverse=True)
        held = {board: self._others_on(board) for board in distinct.tolist()}
        scores = {board: np.sort([float(known.score) for known in held[board]] or [np.nan]) for board in held}
        models = [self._boards_of_models(table) for table in range(len(study.tables))]
        rows = []
        for column, board, complement in zip(columns.tolist(), boards.tolist(), converted.tolist(), strict=True):
            quoted, named = self.counts[column].get((board, complement), (0, 0))
            rows.append(
                {
                    "quoted": quoted,
                    "quoted_by_name": named,
                    "quoted_share": quoted / len(study.columns[column].peers),
                    "models_on_board": models[study.table_of_column[column]][board],
                    **_among(float(study.columns[column].typical), scores[board], complement),
                }
            )
        return from_rows(rows) | taken(from_rows([self._of_board(held[board]) for board in held]), of_board)

    def _counted(self, peers: Iterable[Candidate]) -> dict[BoardForm, tuple[int, int]]:
        values, named = defaultdict(set), defaultdict(set)
        for candidate in peers:
            for reading, by_name in self.quoted.get(candidate, {}).items():
                values[reading].add(candidate.value)
                if by_name:
                    named[reading].add(candidate.value)
        return {reading: (len(found), len(named.get(reading, ()))) for reading, found in values.items()}

    def _boards_of_models(self, table: int) -> Counter[int]:
        keys = {name_key(line.text) for line in self._study.tables[table].lines} - {"", "ours", "baseline"}
        return Counter(
            board
            for key in keys
            for board in {known.board for known in self._seeds.with_model.get(key, ()) if not self.is_own(known)}
        )

    def _of_board(self, held: Sequence[KnownScore]) -> dict[str, float]:
        titles = [set(name_words(title)) for title in {known.title for known in held}]
        own = set(self._study.prose.words[0])
        overlaps = [len(own & title) / max(len(own | title), 1) for title in titles] or [0.0]
        return {"board_papers": len(titles), "like_title": max(overlaps), "like_titles": sum(overlaps) / len(overlaps)}


def _among(typical: float, scores: Vector, converted: bool) -> dict[str, float]:
    """Where a column's numbers would stand among a board's."""
    middle = float(scores[len(scores) // 2])
    if np.isnan(middle):
        return {"among_known": -1, "from_known": -1}
    if converted:
        typical = (1 if typical <= 1 else 100) - typical
    typical = min((typical, typical * 100, typical / 100), key=lambda value: abs(value - middle))
    width = max(float(scores[-1] - scores[0]), abs(middle) / 20, 1e-6)
    return {"among_known": int(scores.searchsorted(typical)) / len(scores), "from_known": abs(typical - middle) / width}
