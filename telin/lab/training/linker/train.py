"""The linker's forests, each fitted on the choices that those before it leave.

A later forest must learn from earlier answers as unsure as they are on a new paper. So each is also fitted on either
half of the papers, and a paper is linked by the forests that have not seen it.
"""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from telin.lab.latex.papers import shortened
from telin.lab.training.linker import labels
from telin.lab.training.linker.forests import Examples, fit_forest
from telin.lab.training.linker.hints import Pairs, count_hints, paper_pairs
from telin.lab.training.linker.labels import Truth
from telin.link.knowledge.aliases import Aliases
from telin.link.knowledge.answers import PaperFacts
from telin.link.knowledge.base import KnowledgeBase
from telin.link.knowledge.lexicon import Lexicon
from telin.link.knowledge.taxonomy import KnownScore, Taxonomy, arxiv_id
from telin.link.results.closed import BoardFinder
from telin.link.results.closed.options import Options
from telin.link.results.closed.seeds import PaperSeeds, Seeds
from telin.link.results.comparable import on_one_split, with_directions
from telin.link.results.entries import Contenders, find_contenders
from telin.link.results.learned import Forest, Forests, Linker, Question
from telin.link.results.learned.features import Vector, from_rows, taken
from telin.link.results.learned.hints import Counts, Hints
from telin.link.results.model_names import introduced_names
from telin.link.results.open import discover_boards
from telin.link.results.open.naming import Namer, best_names
from telin.link.results.orientation import mirrored, orientation_features
from telin.link.results.ownership import own_odds
from telin.link.results.placement import Placed
from telin.link.results.prose import Prose, read_prose
from telin.link.results.study import Study, study_paper
from telin.link.results.verdicts import paper_scores
from telin.read.entities.embedding import Embedder

FEWEST_PAPERS_ON_A_CLOSED_BOARD = 3
WITHOUT_HINTS_EVERY = 3
MIRRORED_EVERY = 4
SHORTENED_EVERY = 7


@dataclass
class Training:
    seed: int
    report: Callable[[str], None]
    hints: Counts = field(default_factory=dict)
    models: dict[Question, bytes] = field(default_factory=dict)
    halves: tuple[dict[Question, bytes], dict[Question, bytes]] = field(default_factory=lambda: ({}, {}))

    def fit(self, question: Question, papers: Sequence[Examples], *, halves: bool = True) -> None:
        self.models[question] = fit_forest(question, papers, self.seed)
        for half, models in enumerate(self.halves if halves else ()):
            models[question] = fit_forest(question, papers[1 - half :: 2], self.seed)
        yes, no = (sum(int((paper.labels == answer).sum()) for paper in papers) for answer in (1, 0))
        self.report(f"{question}: fitted on {yes} examples of yes and {no} of no")

    def linkers(self, papers: Sequence["Labelled"]) -> list[Linker]:
        """For each paper, forests and hints that have not seen it. Some go without hints, as a new field's will."""
        both = [{question: Forest(model) for question, model in half.items()} for half in self.halves]
        return [
            Forests(both[number % 2], Hints(self.hints, paper.pairs) if number % WITHOUT_HINTS_EVERY else Hints())
            for number, paper in enumerate(papers)
        ]


@dataclass(frozen=True)
class Labelled:
    study: Study
    truth: Truth
    seeds: PaperSeeds
    pairs: Pairs


def train_forests(
    papers: Mapping[str, Prose], knowledge: KnowledgeBase, dump: Taxonomy, embedder: Embedder, training: Training
) -> list[str]:
    """Fills `training`. Returns the papers that were learned from: those with a row that their tables print."""
    papers = {**papers, **{name: read_prose(shortened(papers[name].paper)) for name in list(papers)[::SHORTENED_EVERY]}}
    studies = fit_orientation(papers, knowledge, dump, training)
    titles = [study.prose.paper.title for study in studies]
    seeded = BoardFinder(dump, knowledge.lexicon, embedder, titles, Aliases())
    labelled = label_papers(studies, seeded, knowledge.lexicon)
    training.hints = count_hints(paper.pairs for paper in labelled)
    training.fit(
        Question.OWN,
        [Examples(one.study.line_features, labels.own_labels(one.study, one.truth, one.seeds)) for one in labelled],
    )
    boards = labels.well_filled(dump.boards, dump.known, FEWEST_PAPERS_ON_A_CLOSED_BOARD)
    for finder in (BoardFinder(Taxonomy(boards), knowledge.lexicon, embedder, titles, Aliases()), seeded):
        fit_taxonomy_setting(finder, labelled, training_options(finder, labelled, training), training)
    fit_open_setting(labelled, knowledge, embedder, training)
    return [study.name for study in studies]


def fit_orientation(
    papers: Mapping[str, Prose], knowledge: KnowledgeBase, dump: Taxonomy, training: Training
) -> list[Study]:
    rows, seeds, lexicon = _rows_by_paper(dump), Seeds(dump), knowledge.lexicon
    tables = defaultdict(list)
    for table in knowledge.tables:
        if arxiv_id(table.paper) in rows:
            tables[table.paper].append(table)
    examples = []
    for name, found in tables.items():
        introduced, boards = introduced_names(name, papers[name], lexicon), {row.board for row in rows[arxiv_id(name)]}
        features = from_rows([orientation_features(table, papers[name], introduced) for table in found])
        examples.append(Examples(features, np.array([labels.is_transposed(table, boards, seeds) for table in found])))
    # Few tables are transposed, so some of the others are shown that way too.
    examples += [
        Examples(mirrored(one.features), np.where(one.labels == 0, 1, labels.UNKNOWN))
        for one in examples[::MIRRORED_EVERY]
    ]
    training.fit(Question.TRANSPOSED, examples, halves=False)
    linker = Forests({Question.TRANSPOSED: Forest(training.models[Question.TRANSPOSED])}, Hints())
    return [study_paper(name, papers[name], found, lexicon, linker) for name, found in tables.items()]


def label_papers(studies: Sequence[Study], finder: BoardFinder, lexicon: Lexicon) -> list[Labelled]:
    dump = finder.index.taxonomy
    rows, known, labelled = _rows_by_paper(dump), Seeds(dump), []
    for study in studies:
        seeds = PaperSeeds(known, study)
        truth = labels.find_truth(study, rows[arxiv_id(study.name)], finder, seeds)
        if truth.own_numbers:
            labelled.append(Labelled(study, truth, seeds, paper_pairs(study, truth, lexicon)))
    return labelled


def training_options(finder: BoardFinder, papers: Sequence[Labelled], training: Training) -> list[Options]:
    found = []
    for paper, linker in zip(papers, training.linkers(papers), strict=True):
        options = finder.options(paper.study, linker.hints, paper.seeds if finder.seeds else None)
        if finder.seeds and options.features:
            # A board that holds nothing but this paper would not be there for a new one.
            kept = np.flatnonzero(options.features["board_papers"])
            options = Options(options.columns[kept], options.readings[kept], taken(options.features, kept))
        found.append(options)
    return found


def fit_taxonomy_setting(
    finder: BoardFinder, papers: Sequence[Labelled], options: Sequence[Options], training: Training
) -> list[Examples]:
    listed = {board.names for board in finder.index.taxonomy.boards}
    training.fit(
        finder.question,
        [
            Examples(found.features, labels.board_labels(paper.study, found, finder.index, paper.truth, listed))
            for paper, found in zip(papers, options, strict=True)
        ],
    )
    linkers = training.linkers(papers)
    odds = [
        finder.odds(paper.study, found, linker) for paper, found, linker in zip(papers, options, linkers, strict=True)
    ]
    examples = []
    for paper, placed, linker in zip(
        papers, with_directions(on_one_split(finder.place(odds, {}, {}))), linkers, strict=True
    ):
        own = own_odds(paper.study.lines, paper.study.line_features, linker)
        contenders = _contenders(placed, paper.seeds.credited(own) if finder.seeds else own)
        examples.append(Examples(contenders.features, labels.entry_labels(contenders, paper.truth)))
    training.fit(Question.SEEDED_ENTRY if finder.seeds else Question.ENTRY, examples, halves=False)
    return examples


def fit_open_setting(
    papers: Sequence[Labelled], knowledge: KnowledgeBase, embedder: Embedder, training: Training
) -> None:
    """The evaluation tables only say which of a paper's own names was right."""
    namer = Namer([paper.study for paper in papers], knowledge, embedder)
    readings = [[paper.truth.readings(column) for column in range(len(paper.study.columns))] for paper in papers]
    training.fit(
        Question.SCORES,
        [
            Examples(paper.study.column_features, np.array([int(bool(one)) for one in found]))
            for paper, found in zip(papers, readings, strict=True)
        ],
    )
    offered = [namer.dataset_options(paper.study) for paper in papers]
    examples = []
    for offer, of_columns in zip(offered, readings, strict=True):
        options, written = offer.options, offer.pool.forms()
        fits = [
            labels.dataset_fit({key, *written[key], offer.full.get(key, key)}, of_columns[column])
            for column, key in zip(options.owners, options.keys, strict=True)
        ]
        examples.append(Examples(options.features, labels.name_labels(options.owners, fits)))
    training.fit(Question.DATASET, examples)

    metrics, tasks = [], []
    for paper, offer, of_columns, linker in zip(papers, offered, readings, training.linkers(papers), strict=True):
        datasets = best_names(offer.options, linker.answer(Question.DATASET, offer.options.features), len(of_columns))
        settings = namer.settings(paper.study, offer, datasets)
        options = namer.metric_options(paper.study, settings, linker.hints)
        unsaid = paper.study.column_features["inner_is_metric"] == 0
        fits = [
            labels.metric_fit(key, of_columns[column] if unsaid[column] else set())
            for column, key in zip(options.owners, options.keys, strict=True)
        ]
        metrics.append(Examples(options.features, labels.name_labels(options.owners, fits)))
        options, owners = namer.task_options(paper.study, settings, offer.pool, linker.hints)
        of_owner: defaultdict[int, set[labels.NamedForm]] = defaultdict(set)
        for owner, found in zip(owners, of_columns, strict=True):
            of_owner[owner] |= found
        fits = [
            labels.task_fit(knowledge.lexicon.spelling(key), of_owner[owner])
            for owner, key in zip(options.owners, options.keys, strict=True)
        ]
        tasks.append(Examples(options.features, labels.name_labels(options.owners, fits)))
    training.fit(Question.METRIC, metrics)
    training.fit(Question.TASK, tasks)

    linkers = training.linkers(papers)
    named = [namer.name(paper.study, linker) for paper, linker in zip(papers, linkers, strict=True)]
    placed = with_directions(discover_boards(named, {}, knowledge.lexicon, Aliases()))
    training.fit(Question.OPEN_ENTRY, list(map(_open_entries, papers, placed, linkers)), halves=False)


def _open_entries(paper: Labelled, placed: Placed, linker: Linker) -> Examples:
    contenders = _contenders(placed, own_odds(paper.study.lines, paper.study.line_features, linker))
    return Examples(
        contenders.features, np.array([int(one.candidate in paper.truth.own_numbers) for one in contenders.rows])
    )


def _contenders(placed: Placed, own: Vector) -> Contenders:
    return find_contenders(placed, paper_scores(placed, PaperFacts()), own, set())


def _rows_by_paper(dump: Taxonomy) -> dict[str, list[KnownScore]]:
    rows = defaultdict(list)
    for row in dump.known:
        rows[row.arxiv_id].append(row)
    return {paper: found for paper, found in rows.items() if paper}


def without_boards(dump: Taxonomy, hidden: Sequence[bool]) -> Taxonomy:
    numbers = np.cumsum(np.logical_not(hidden)) - 1
    return Taxonomy(
        tuple(board for board, is_hidden in zip(dump.boards, hidden, strict=True) if not is_hidden),
        tuple(replace(row, board=int(numbers[row.board])) for row in dump.known if not hidden[row.board]),
    )
