"""A taxonomy's boards, read as the catalogue reads a table's heads."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from statistics import median

from telin.link.aliases import Aliases
from telin.link.catalogue import Benchmark, Catalogue, Use
from telin.link.glossary import Glossary, find_subsets
from telin.link.known import Known, as_percent
from telin.link.names import Field, Found, Name, name_key, plain_label, words
from telin.link.taxonomy import Board, Taxonomy

FILLERS = frozenset(
    words("the a an of on in for and with to at dataset set corpus benchmark task score rate percentage")
)


@dataclass(frozen=True, slots=True)
class ReadBoard:
    index: int
    board: Board
    task: str
    benchmarks: tuple[Name, ...]
    metrics: tuple[Name, ...]
    subsets: frozenset[str]
    split: str
    dataset_words: tuple[str, ...]
    metric_words: tuple[str, ...]
    rest: tuple[str, ...]
    """The words of its dataset and metric that none of these explains."""
    papers: int
    typical: float | None
    """Of its known scores."""


def taxonomy_catalogue(taxonomy: Taxonomy, glossary: Glossary, aliases: Aliases) -> Catalogue:
    """Its datasets that the catalogue lacks."""
    metrics: defaultdict[str, defaultdict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    spellings: dict[str, str] = {}
    for board in taxonomy.boards:
        dataset = plain_label(aliases.rewritten(board.dataset))
        found = glossary.find(dataset, prose=False)
        if not any(one.name.field is Field.BENCHMARK and one.name.listed and one.start == 0 for one in found):
            stop = min(
                (one.start for one in found if one.name.field in (Field.SPLIT, Field.SETTING) and one.start),
                default=None,
            )
            name = re.split(r" ?\(|, | - ", dataset[:stop])[0].strip(" -") or dataset
            if key := name_key(name):
                spellings.setdefault(key, name)
                metrics[key][board.task].append(aliases.rewritten(board.metric))
    return Catalogue(
        tuple(
            Benchmark(name, (), tuple(Use(task, tuple(listed)) for task, listed in metrics[key].items()))
            for key, name in spellings.items()
        )
    )


class ListedBoards:
    def __init__(self, taxonomy: Taxonomy, glossary: Glossary, aliases: Aliases) -> None:
        self.taxonomy = taxonomy
        scores, papers = defaultdict(list), defaultdict(set)
        for known in taxonomy.known:
            scores[known.board].append(as_percent(float(known.score)))
            papers[known.board].add(known.arxiv_id or known.title)
        self.boards = [
            _read(index, board, glossary, aliases, len(papers[index]), median(scores[index]) if scores[index] else None)
            for index, board in enumerate(taxonomy.boards)
        ]
        self.by_key: defaultdict[str, list[ReadBoard]] = defaultdict(list)
        """By the key of each benchmark, and by each word of the dataset, also where the metric has it."""
        for one in self.boards:
            for key in dict.fromkeys(
                (
                    *(name.base or name.key for name in one.benchmarks),
                    *(name.key for name in one.benchmarks),
                    *one.dataset_words,
                    *(word for word in one.metric_words if word in one.rest or word in one.subsets),
                )
            ):
                self.by_key[key].append(one)
        self.datasets_with = Counter(
            word for found in {(*one.dataset_words, *one.rest) for one in self.boards} for word in set(found)
        )

    def known(self) -> Iterator[Known]:
        for row in self.taxonomy.known:
            one = self.boards[row.board]
            benchmark, metric = (names[0].text if names else "" for names in (one.benchmarks, one.metrics))
            yield Known(
                float(row.score),
                row.model,
                benchmark,
                "",
                metric,
                row.board,
                tuple(filter(None, (row.arxiv_id, name_key(row.title)))),
            )


def telling_words(text: str) -> tuple[str, ...]:
    return tuple(word for word in words(text.replace("×", "x")) if word not in FILLERS)


def _read(
    index: int, board: Board, glossary: Glossary, aliases: Aliases, papers: int, typical: float | None
) -> ReadBoard:
    task, dataset, metric = (plain_label(aliases.rewritten(name)) or name for name in board.names)
    text = f"{dataset} ; {metric}"
    shift = len(text) - len(metric)
    in_dataset = [
        one for one in glossary.find(dataset, prose=False) if one.name.field in (Field.BENCHMARK, Field.SPLIT)
    ]
    in_metric = [
        Found(one.name, one.start + shift, one.end + shift)
        for one in glossary.find(metric, prose=False)
        if one.name.field in (Field.BENCHMARK, Field.METRIC, Field.SPLIT)
    ]
    found = [*in_dataset, *in_metric]
    benchmarks, metrics, splits = (
        tuple(one.name for one in found if one.name.field is field)
        for field in (Field.BENCHMARK, Field.METRIC, Field.SPLIT)
    )
    subsets = [one for name in benchmarks[:1] for one in find_subsets(text, glossary.subsets(name))]
    rest = list(text)
    for one in (*found, *subsets):
        rest[one.start : one.end] = " " * (one.end - one.start)
    return ReadBoard(
        index,
        board,
        task,
        benchmarks,
        metrics,
        frozenset(one.name.key for one in subsets),
        splits[0].key if splits else "",
        telling_words(dataset),
        telling_words(metric),
        telling_words("".join(rest)),
        papers,
        typical,
    )
