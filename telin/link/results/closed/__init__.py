"""The closed and seeded settings: which of a taxonomy's boards each column belongs on."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from telin.link.knowledge.aliases import Aliases
from telin.link.knowledge.lexicon import BOARD_TYPES, Lexicon
from telin.link.knowledge.taxonomy import Board, Taxonomy
from telin.link.metrics import is_share
from telin.link.results.agreement import Spot, Ties
from telin.link.results.closed.context import Level
from telin.link.results.closed.index import TaxonomyIndex
from telin.link.results.closed.lessons import Lessons, Odds, boards_by_name, reviewed_odds
from telin.link.results.closed.options import Clues, Options, board_options, splits_agree
from telin.link.results.closed.seeds import PaperSeeds, Seeds
from telin.link.results.columns import Column
from telin.link.results.corrections import REVIEWED, GivenNames
from telin.link.results.hinted import paper_hints
from telin.link.results.learned import Linker, Question
from telin.link.results.learned.features import Features, Vector, group_sum, lead
from telin.link.results.learned.hints import Hints
from telin.link.results.placement import Placed, Placement
from telin.link.results.study import Study
from telin.link.thresholds import SETTINGS
from telin.read.entities.embedding import Embedder

_ENTRY_FEATURES = (
    *("task_hint", "dataset_hint", "metric_hint", "hint_lead", "looks_good", "plain_fit", "rough_fit", "left_words"),
    *("converted", "board_split", "board_is_no_score", "only_metric", "sibling_metrics", "dataset_nearness"),
    *("dataset_rarest_count", "dataset_in_often", "metric_nearness", "task_in_paper", "task_evidence"),
    *("task_evidence_lead", "task_pairs_in_title", "task_pairs_in_opening", "task_like_title"),
)
_SEEDED_ENTRY_FEATURES = (
    *("quoted", "quoted_by_name", "models_on_board", "board_papers", "board_papers_share", "like_title"),
    *("like_titles", "among_known", "from_known", "board_quoted_in_paper"),
)
_NO_ROWS = np.zeros(1)
_SURE_TIE, _SINGLE_TIE, _SURE_PARTNER = 0.9, 0.4, 0.5
_IN_USE = 5
_SOURCES = {
    Level.NOWHERE: "the taxonomy alone",
    Level.PAPER: "the paper's text",
    Level.OFTEN: "the abstract, or often in the text",
    Level.SECTION: "the section that cites the table",
    Level.CITING: "a sentence that cites the table",
    Level.CAPTION: "the caption",
    Level.NOTE: "a group's title or a side column",
    Level.HEAD: "the heads",
}
_TASK_SOURCES = {"caption": "the caption or the heads", "title": "the title", "opening": "the abstract"}


@dataclass(frozen=True)
class BoardOdds:
    study: Study
    odds: Sequence[Odds]
    """For each column, the probability of each reading."""
    rows: Mapping[tuple[int, int], int]
    """The row in `features` of a column and a reading."""
    features: Features
    """Their last row is of zeros: for a column with no board, or with one that only others gave it."""


class BoardFinder:
    def __init__(
        self, taxonomy: Taxonomy, lexicon: Lexicon, embedder: Embedder, titles: Sequence[str], aliases: Aliases
    ) -> None:
        self._boards, self._lexicon, self._aliases = taxonomy.boards, lexicon, aliases
        self._named = boards_by_name(taxonomy.boards)
        as_in_papers = tuple(
            replace(
                board,
                task=aliases.rewritten(board.task),
                dataset=aliases.rewritten(board.dataset),
                metric=aliases.rewritten(board.metric),
            )
            for board in taxonomy.boards
        )
        self.index = TaxonomyIndex(Taxonomy(as_in_papers, taxonomy.known), lexicon.agreed_acronyms)
        self.seeds = Seeds(taxonomy) if taxonomy.known else None
        texts = sorted({*titles, *self.index.tasks})
        self._vectors = dict(zip(texts, embedder.embed(texts), strict=True))
        self._tasks = np.array([self._vectors[task] for task in self.index.tasks])

    @property
    def question(self) -> Question:
        return Question.SEEDED_BOARD if self.seeds else Question.BOARD

    def options(
        self, study: Study, hints: Hints, seeds: PaperSeeds | None, only: list[list[int]] | None = None
    ) -> Options:
        like_title = np.round(self._tasks @ self._vectors[study.prose.paper.title], 3)
        clues = Clues(self._lexicon.acronyms[study.name], like_title, paper_hints(study, hints), seeds)
        return board_options(study, clues, self.index, only)

    def odds(self, study: Study, options: Options, linker: Linker) -> BoardOdds:
        odds: list[dict[int, float]] = [{} for _ in study.columns]
        if not len(options.columns):
            return BoardOdds(study, odds, {}, {})
        answers = _tempered(linker.answer(self.question, options.features), options)
        for column, reading, answer in zip(options.columns, options.readings, answers, strict=True):
            odds[column][int(reading)] = float(answer)
        compared = {"board_lead": lead(answers, options.columns), "any_board": group_sum(answers, options.columns)}
        wanted = (*_ENTRY_FEATURES, *_SEEDED_ENTRY_FEATURES * bool(self.seeds), *_shown_features())
        features = compared | {name: options.features[name] for name in wanted}
        features = {name: np.append(column, 0) for name, column in features.items()}
        pairs = zip(options.columns.tolist(), options.readings.tolist(), strict=True)
        return BoardOdds(study, odds, {pair: row for row, pair in enumerate(pairs)}, features)

    def place(self, papers: Sequence[BoardOdds], ties: Ties, given: GivenNames) -> list[Placed]:
        before = {spot: papers[spot.paper].odds[spot.column] for spot in given}
        reviewed = {
            spot: reviewed_odds(
                names, papers[spot.paper].study.columns[spot.column], before[spot], self._named, self.index
            )
            for spot, names in given.items()
        }
        lessons = Lessons(before, reviewed, ties, self.index)
        papers = [
            replace(
                paper,
                odds=[
                    reviewed.get(Spot(number, column), lessons.applied(Spot(number, column), odds))
                    for column, odds in enumerate(paper.odds)
                ],
            )
            for number, paper in enumerate(papers)
        ]
        names = [*_ENTRY_FEATURES, *_SEEDED_ENTRY_FEATURES * bool(self.seeds), "board_lead", "any_board"]
        placed = []
        for number, paper in enumerate(papers):
            chosen = [self._choice(papers, Spot(number, column), ties, given) for column in range(len(paper.odds))]
            rows = np.array([row for _, row in chosen], dtype=np.intp)
            features = {name: paper.features.get(name, _NO_ROWS)[rows] for name in names}
            placed.append(Placed(paper.study, [placement for placement, _ in chosen], features, features["any_board"]))
        return placed

    def _choice(
        self, papers: Sequence[BoardOdds], spot: Spot, ties: Ties, given: GivenNames
    ) -> tuple[Placement | str, int]:
        """Also the row of its features."""
        paper = papers[spot.paper]
        study, column = paper.study, paper.study.columns[spot.column]
        odds, witnesses = self._with_ties(papers, spot, {} if spot in given else ties)
        if self._aliases.rows and spot not in given:
            caption = study.tables[study.table_of_column[spot.column]].labelled.around.caption
            odds = {reading: value for reading, value in odds.items() if not self._is_parted(reading, column, caption)}
        if not odds:
            return (
                "no one board has the names from the review" if spot in given else "no board of the taxonomy fits it",
                -1,
            )
        reading = max(odds, key=odds.__getitem__)
        board = self._boards[self.index.board[reading]]
        if odds[reading] < SETTINGS.least_board:
            return f"the likeliest board, {' / '.join(board.names)}, has only {odds[reading]:.2f}", -1
        row = paper.rows.get((spot.column, reading), -1)
        sources = _sources(paper.features, row, witnesses.get(reading, ""))
        task, dataset, metric = (
            REVIEWED if kind in given.get(spot, ()) or (spot in given and row < 0) else source
            for kind, source in zip(BOARD_TYPES, sources, strict=True)
        )
        placement = Placement(
            board.task,
            board.dataset,
            board.metric,
            column.split,
            odds[reading],
            (task, dataset, metric),
            higher_is_better=board.higher_is_better,
            percent=_in_percent(board),
            complement=bool(self.index.converted[reading]),
            confirmed=spot in given and len(odds) == 1,
        )
        return placement, row

    def _is_parted(self, reading: int, column: Column, caption: str) -> bool:
        names = " ".join(self.index.taxonomy.boards[self.index.board[reading]].names)
        heads = " ".join((*column.place.heads, *column.place.notes))
        return self._aliases.parts(heads, names) or self._aliases.parts(f"{heads} {caption}", names)

    def _with_ties(self, papers: Sequence[BoardOdds], spot: Spot, ties: Ties) -> tuple[Odds, dict[int, str]]:
        """A board that a tied column is sure of becomes likelier. Also, for each such board, that column's paper."""
        if spot not in ties:
            return papers[spot.paper].odds[spot.column], {}
        own, split = papers[spot.paper].odds[spot.column], papers[spot.paper].study.columns[spot.column].split
        support: dict[int, tuple[float, str]] = {}
        for other, shared in ties.get(spot, {}).items():
            for reading, theirs in papers[other.paper].odds[other.column].items():
                if (
                    theirs >= _SURE_PARTNER
                    and (shared > 1 or own.get(reading, 0) >= SETTINGS.least_board / 2)
                    and (reading in own or splits_agree(split, self.index, reading))
                ):
                    witness = theirs * (_SURE_TIE if shared > 1 else _SINGLE_TIE), papers[other.paper].study.name
                    support[reading] = max(support.get(reading, witness), witness)
        # It only fills the doubt that the paper's own evidence leaves.
        doubt = max(0.0, 1 - sum(own.values()))
        raised = {reading: own.get(reading, 0) + doubt * weight for reading, (weight, _) in support.items()}
        return {**own, **raised}, {reading: name for reading, (_, name) in support.items()}


def _tempered(answers: Vector, options: Options) -> Vector:
    """The trees know little of a field that they have not seen, so how well the words fit has a say beside them."""
    # Known scores need no words.
    fit = options.features["rough_fit"] + np.minimum(options.features.get("quoted_by_name", 0), 3) / 3 + 0.01
    # Of boards that fit alike, people add to the one that is in use.
    weighed = answers * fit * np.minimum(options.features.get("board_papers", _IN_USE) + 1, _IN_USE)
    shared_out = weighed * group_sum(answers, options.columns) / np.maximum(group_sum(weighed, options.columns), 1e-12)
    in_table = np.maximum(options.features["share_in_table"], options.features.get("quoted_by_name", 0) > 0)
    return np.asarray(np.round(np.minimum(shared_out, 1) * np.sqrt(np.maximum(in_table, 0.1)), 4))


def _shown_features() -> list[str]:
    return ["dataset_nearest_level", "metric_nearest_level", *(f"task_words_in_{place}" for place in _TASK_SOURCES)]


def _sources(features: Features, row: int, witness: str) -> tuple[str, str, str]:
    tied = f"numbers shared with {witness}"
    if row < 0:
        return tied, tied, tied
    values = {name: features[name][row] for name in (*_shown_features(), "quoted") if name in features}
    task = next((said for place, said in _TASK_SOURCES.items() if values[f"task_words_in_{place}"] == 1), "the text")
    dataset, metric = (_SOURCES[Level(int(values[f"{kind}_nearest_level"]))] for kind in ("dataset", "metric"))
    quoted = f", and {values['quoted']:.0f} of the board's known scores" if values.get("quoted") else ""
    return task, dataset + quoted + f", and {tied}" * bool(witness), metric


def _in_percent(board: Board) -> bool | None:
    if not is_share(board.metric):
        return None
    return (
        True
        if "%" in board.metric or "percent" in board.metric.lower()
        else {"1-100": True, "0-1": False}.get(board.range)
    )
