"""One paper's proposals: for each number, its likely benchmark, subset, split, metric, setting and model."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field

from telin.link.aliases import Aliases
from telin.link.catalogue import Catalogue
from telin.link.glossary import Glossary
from telin.link.known import Known, as_percent, by_score, is_telling
from telin.link.listed import ListedBoards, taxonomy_catalogue
from telin.link.names import FIELDS, Field, name_key, same_model
from telin.link.proposals import Proposal
from telin.link.propose.boards import place_on_boards
from telin.link.propose.claims import weigh_claims
from telin.link.propose.columns import Grid, Line, Value, grid_of, whole_tables
from telin.link.propose.confidence import column_features, line_features, table_features, value_features
from telin.link.propose.decode import name_columns
from telin.link.propose.frames import Frame, Place, frame_of
from telin.link.propose.meaning import Meanings, Subjects
from telin.link.propose.models import call_ours_by_name, name_models, tell_models_apart
from telin.link.propose.naming import Naming, may_hold_scores
from telin.link.propose.ownership import find_owners
from telin.link.propose.roles import confirm, tag_roles
from telin.link.propose.study import StudiedTable, Study, as_proposal, direction, rejection, setting_of
from telin.link.propose.surroundings import Surroundings
from telin.link.propose.text import PaperText
from telin.link.scorer import Question, Scorer
from telin.link.taxonomy import Taxonomy, arxiv_id
from telin.read.entities.embedding import Embedder
from telin.records import EntityType, Paper

_SHARE_OF_THE_SUREST = 0.3


@dataclass(frozen=True)
class Hints:
    """What the rest of the collection and the review say of one paper."""

    learned: Catalogue = field(default_factory=Catalogue)
    known: tuple[Known, ...] = ()
    types: tuple[tuple[int, int, int, EntityType], ...] = ()
    """By table, row and column."""
    marked: tuple[tuple[int, Field, str], ...] = ()
    """The names in each table's caption."""


class Proposer:
    """The modes differ in what it is given: a taxonomy adds its names to the catalogue, and its rows are known."""

    def __init__(
        self, catalogue: Catalogue, taxonomy: Taxonomy | None, aliases: Aliases, embedder: Embedder, scorer: Scorer
    ) -> None:
        self.aliases, self.scorer = aliases, scorer
        catalogue = catalogue.overridden_by(aliases.stand_ins(catalogue))
        self.glossary = Glossary(catalogue)
        if taxonomy:
            self.glossary = Glossary(catalogue.overridden_by(taxonomy_catalogue(taxonomy, self.glossary, aliases)))
        self.listed = ListedBoards(taxonomy, self.glossary, aliases) if taxonomy else None
        self.known = by_score(self.listed.known() if self.listed else ())
        self._subjects = Subjects(self.glossary, embedder)

    def propose(self, name: str, paper: Paper, hints: Hints) -> Proposal:
        if not any(item.tuples for item in paper.tables):
            return Proposal()
        return as_proposal(self.study(name, self.aliases.applied_to(paper), hints))

    def frames(self, paper: Paper, hints: Hints) -> tuple[PaperText, list[Frame]]:
        glossary = self.glossary.with_learned(hints.learned)
        text = PaperText(paper, glossary)
        frames = [frame for item in paper.tables if (frame := frame_of(item, text.find_in_label)).labels]
        tag_roles(frames, text, self.scorer)
        types = {(table, row, col): kind for table, row, col, kind in hints.types}
        for frame in frames if types else ():
            for label in frame.labels:
                if kind := types.get((frame.item.number, label.cell.row, label.cell.col)):
                    confirm(label, kind)
        return text, frames

    def study(self, name: str, paper: Paper, hints: Hints) -> Study:
        text, frames = self.frames(paper, hints)
        every = [grid_of(frame, text) for frame in frames]
        grids = [grid for grid in every if grid.lines]
        for grid in grids:
            name_models(grid, text)
            call_ours_by_name(grid, text)
        meanings = Meanings(paper, [grid.frame.item.table.caption for grid in grids], self._subjects)
        arounds: list[Surroundings] = []
        arounds += [
            Surroundings(grid, text, arounds, vector) for grid, vector in zip(grids, meanings.captions, strict=True)
        ]
        quoted = self._quoted(grids, {arxiv_id(name), arxiv_id(paper.arxiv_id), name_key(paper.title)}, hints)
        tables = [
            StudiedTable(
                around,
                [
                    Naming(column, around, [one for value in column.values for one in quoted.get(value, ())])
                    for column in around.grid.columns
                ],
            )
            for around in arounds
        ]
        namings = [naming for table in tables for naming in table.namings]
        name_columns(namings, meanings, self.scorer, {(table, field): text for table, field, text in hints.marked})
        whole = {grid: parts for parts in whole_tables(grids) for grid in parts}
        standing = {
            value: share for parts in _whole_columns(namings, whole) for value, share in _standings(parts).items()
        }
        find_owners(
            grids,
            text,
            standing,
            Counter(value.line for value, known in quoted.items() if any(one.papers for one in known)),
            self.scorer,
        )
        for table in tables:
            _weigh(table, meanings, [line for grid in whole[table.around.grid] for line in grid.lines])
        values = [value for naming in namings for value in naming.column.values]
        for value, (no_score, _, right) in zip(values, self.scorer.answer(Question.RIGHT, values), strict=True):
            value.is_score, value.confidence = 1 - no_score, right
        for table, odds in zip(tables, self.scorer.answer(Question.COMPARISON, grids), strict=True):
            # One system alone ablates nothing.
            table.comparison = odds if len({line.model for line in table.around.grid.lines}) > 1 else max(odds, 0.5)
        study = Study(text, tables, [grid for grid in every if not grid.lines])
        if self.listed:
            weigh_claims(study, place_on_boards(study, self.listed, meanings, self.scorer), self.scorer)
        return study

    def _quoted(self, grids: Sequence[Grid], itself: set[str], hints: Hints) -> dict[Value, list[Known]]:
        """The known scores that each number repeats, under the same model. The paper's own rows are no evidence."""
        indexes, quoted = (self.known, by_score(hints.known)), {}
        for value in (value for grid in grids for line in grid.lines for value in line.values):
            if is_telling(value.number.value):
                same = (one for index in indexes for one in index.get(as_percent(value.size), ()))
                if found := [
                    one for one in same if same_model(one.model, value.line.model) and itself.isdisjoint(one.papers)
                ]:
                    quoted[value] = list({one[2:6]: one for one in found}.values())
        return quoted


def _whole_columns(namings: Sequence[Naming], whole: Mapping[Grid, Sequence[Grid]]) -> list[list[Naming]]:
    """Each column with its parts on later pages."""
    columns = defaultdict[Hashable, list[Naming]](list)
    for naming in namings:
        parts, value = whole[naming.around.grid], naming.column.values[0]
        columns[(parts[0], value.cell.col, value.part, naming.column.text) if parts[1:] else naming].append(naming)
    return list(columns.values())


def _standings(parts: Sequence[Naming]) -> dict[Value, float]:
    """The share of its column that each score equals or beats."""
    if not may_hold_scores(parts[0]):
        return {}
    sign, values = 1 if direction(parts[0]) else -1, [value for naming in parts for value in naming.column.values]
    peers = sorted(sign * value.size for value in values)
    return {value: bisect_right(peers, sign * value.size) / len(peers) for value in values}


def _weigh(table: StudiedTable, meanings: Meanings, all_lines: Sequence[Line]) -> None:
    """`all_lines` include those of the table's parts on other pages."""
    grid = table.around.grid
    naming_of = {naming.column: naming for naming in table.namings}
    table.rejected = {naming: why for naming in table.namings if (why := rejection(naming, table.namings))}
    # Beside columns of sure benchmarks, one with none describes the models: their tokens, their depth.
    odds = {
        naming: max((one.probability for one in naming.chosen[Field.BENCHMARK]), default=0) for naming in table.namings
    }
    least = _SHARE_OF_THE_SUREST * max(odds.values(), default=0)
    boards = {
        naming.column: naming if naming.collides else naming.board
        for naming in table.namings
        if naming not in table.rejected and may_hold_scores(naming) and odds[naming] >= least
    }

    numbers: dict[Hashable, int] = {}
    numbered = {column: numbers.setdefault(board, len(numbers)) for column, board in boards.items()}

    def run_of(value: Value) -> Hashable | None:
        column = value.column
        return (numbered[column], setting_of(value, naming_of[column])) if column in numbered else None

    explained = {
        piece.label.cell
        for naming in table.namings
        for piece in naming.column.pieces
        for start, _ in naming.taken(*FIELDS)
        if piece.start <= start < piece.end and piece.label.place is not Place.BAND
    }
    table.namesakes = tell_models_apart(grid, run_of, explained)
    grid.features = table_features(table.around, table.namings, all_lines) | meanings.kinds_near(table.around.vector)
    lines = {line: line_features(line, table.namesakes) for line in grid.lines}
    for naming in table.namings:
        shared = grid.features | column_features(naming)
        for value, own in zip(naming.column.values, value_features(naming), strict=True):
            value.features = shared | lines[value.line]
            value.features |= own
