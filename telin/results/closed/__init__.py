"""The closed setting: which of a taxonomy's boards a number belongs on.

A board's confidence is the product of how near its dataset and its metric stand to the number, how fully it explains
the number's heads, whether the split agrees, and how much the paper speaks of its task.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal

from telin.entities.metrics import is_share
from telin.entities.words import name_key, name_words
from telin.knowledge.base import KnowledgeBase
from telin.knowledge.lexicon import BOARD_TYPES
from telin.knowledge.tables import LabelledTable
from telin.knowledge.taxonomy import Taxonomy
from telin.records import EntityType, Paper
from telin.results.candidates import Place, split_of
from telin.results.closed import tasks
from telin.results.closed.context import Level, Text, acronym_aliases, has_other_number, levels, read_text
from telin.results.closed.heads import explained, spelled_out
from telin.results.closed.patterns import BoardPattern, Pattern, board_patterns
from telin.results.placement import Placement
from telin.settings import SETTINGS

# By `Level`. A metric is often said once for a whole paper; a dataset seldom is.
_DATASET_NEARNESS = (0.0, 0.35, 0.6, 0.75, 0.92, 0.96, 1.0)
_METRIC_NEARNESS = (0.0, 0.55, 0.65, 0.75, 0.92, 0.92, 1.0)
_ABSTRACT_SENTENCES, _OFTEN = 12, 6
_LEAST_PRESENCE = 0.5
_UNSAID_ONLY_METRIC = 0.5
_NEARER_RIVAL = 0.5
_COMPLEMENTS = {"accuracy": "error", "error": "accuracy"}
_ERRORS_BELOW = 45
_TASK_RANK, _SPECIFIC = 0.12, 0.015


@dataclass(frozen=True)
class _Link:
    pattern: BoardPattern
    confidence: float
    rank: float
    complement: bool


class TaxonomyIndex:
    def __init__(self, taxonomy: Taxonomy) -> None:
        self.boards: defaultdict[Pattern, list[BoardPattern]] = defaultdict(list)
        for pattern in board_patterns(taxonomy):
            self.boards[pattern.dataset].append(pattern)
        self.vocabulary = {
            form
            for patterns in self.boards.values()
            for one in patterns
            for form, _ in (*one.dataset.forms, *one.metric.forms)
        }


class PaperLinker:
    """Links the numbers of one paper. Only the boards whose dataset the paper names are looked at."""

    def __init__(self, name: str, paper: Paper, index: TaxonomyIndex, knowledge: KnowledgeBase) -> None:
        self._name, self._index, self._lexicon = name, index, knowledge.lexicon
        acronyms = knowledge.lexicon.acronyms[name]
        self._aliases = acronym_aliases(acronyms)
        sentences = [sentence.text for sentence in paper.sentences]
        cells = {cell.text for item in paper.tables for found in item.tuples for cell in found.descriptions}
        self._whole = read_text(Level.PAPER, [*sentences, *cells], self._aliases)
        often = read_text(Level.OFTEN, sentences[:_ABSTRACT_SENTENCES], self._aliases)
        often.forms.update(form for form, count in self._whole.forms.items() if count >= _OFTEN)
        self._far = [often, self._whole]
        self._datasets = [dataset for dataset in index.boards if self._is_named(dataset)]
        expanded = [f"{text} {' '.join(acronyms.get(word, '') for word in text.split())}" for text in sentences]
        abstract = tasks.raised(tasks.body_prominence(expanded), expanded[:_ABSTRACT_SENTENCES], 0.85)
        self._prominence = tasks.raised(abstract, expanded[:1], 1.0)

    def for_table(self, table: LabelledTable) -> "TableLinker":
        around = table.around
        texts = [
            read_text(Level.CAPTION, [around.caption], self._aliases),
            read_text(Level.CITING, around.citing, self._aliases),
            *self._far,
        ]
        likeliest = sorted(table.task_evidence, key=lambda key: (-table.task_evidence[key], key))[:2]
        prominence = tasks.raised(self._prominence, [*around.citing, *map(self._lexicon.spelling, likeliest)], 0.8)
        return TableLinker(self, table, texts, tasks.raised(prominence, [around.caption], 0.95))

    def _is_named(self, dataset: Pattern) -> bool:
        return (
            _mean(dataset, [float(level > 0) for level in self._dataset_levels(dataset, self._far)]) >= _LEAST_PRESENCE
        )

    def _dataset_levels(self, dataset: Pattern, texts: Sequence[Text]) -> list[Level]:
        found = levels(dataset, texts)
        for index in sorted(dataset.implied):
            if found[index] is Level.NOWHERE:
                found[index] = min(found[index - 1], Level.CITING)
        return found


class TableLinker:
    def __init__(
        self, paper: PaperLinker, table: LabelledTable, texts: list[Text], prominence: dict[str, float]
    ) -> None:
        self._paper, self._table, self._texts, self._prominence = paper, table, texts, prominence
        self._has_test = any(
            "test" in name_words(cell.text) for header in table.headers for cell in header.header.cells
        )

    def place(self, place: Place, typical: Decimal) -> Placement | None:
        paper = self._paper
        split = split_of(place, self._table.around.caption)
        texts = [
            read_text(Level.HEAD, place.heads, paper._aliases),
            read_text(Level.NOTE, place.notes, paper._aliases),
            *self._texts,
        ]
        links = [
            link
            for dataset in paper._datasets
            for pattern in paper._index.boards[dataset]
            if (link := self._link(pattern, place, split, typical, texts))
        ]
        if not links:
            return None
        best = max(links, key=lambda link: link.rank)
        if best.confidence < SETTINGS.link_confidence:
            return None
        board = best.pattern.board
        percent = {"1-100": True, "0-1": False}.get(board.range) if is_share(board.metric) else None
        if "%" in board.metric or "percent" in board.metric.lower():
            percent = True
        return Placement(
            board.task,
            board.dataset,
            board.metric,
            split,
            best.confidence,
            board.higher_is_better,
            True,
            percent,
            best.complement,
        )

    def _link(
        self, pattern: BoardPattern, place: Place, split: str, typical: Decimal, texts: list[Text]
    ) -> _Link | None:
        paper = self._paper
        fit = _split_fit(split, pattern.split, self._has_test)
        if not fit:
            return None
        abbreviations = [spelled_out(head, pattern, paper._index.vocabulary, paper._whole) for head in place.heads]
        spelled = Counter(form for found in abbreviations for form in found.values())
        texts = [Text(Level.HEAD, spelled, {}), *texts]
        dataset_levels, metric_levels = paper._dataset_levels(pattern.dataset, texts), levels(pattern.metric, texts)
        if has_other_number(pattern.dataset, dataset_levels, texts) or has_other_number(
            pattern.metric, metric_levels, texts
        ):
            return None
        complement = _complement(pattern, metric_levels, texts, typical)
        dataset = _mean(pattern.dataset, [_DATASET_NEARNESS[level] for level in dataset_levels])
        metric = _mean(pattern.metric, [_METRIC_NEARNESS[level] for level in metric_levels]) if metric_levels else 0.8
        metric = max(metric, _UNSAID_ONLY_METRIC * pattern.only_metric)
        captioned = {name.type for name in self._table.in_caption}
        for kind, found in ((EntityType.DATASET, dataset_levels), (EntityType.METRIC, metric_levels)):
            if kind in captioned and found and max(found) < Level.CAPTION:
                fit *= _NEARER_RIVAL
        known = pattern.forms | {
            form for form, names in paper._aliases.items() if any(name_key(name) in pattern.forms for name in names)
        }
        known |= set(_COMPLEMENTS) if complement else set()
        for level, (head, abbreviated) in enumerate(zip(place.heads, abbreviations, strict=True), 1):
            is_name = paper._lexicon.type_of(paper._name, head) in BOARD_TYPES[1:]
            fit *= explained(head, known, list(abbreviated), innermost=level == len(place.heads), is_name=is_name)
        task, task_rank = tasks.task_fit(pattern.board.task, self._prominence)
        confidence = dataset * metric * fit * task * (0.95 if complement else 1.0)
        near_words = sum(level >= Level.CAPTION for level in (*dataset_levels, *metric_levels))
        return _Link(
            pattern, confidence, confidence * (1 + _TASK_RANK * task_rank + _SPECIFIC * near_words), complement
        )


def _mean(pattern: Pattern, values: Sequence[float]) -> float:
    return sum(weight * value for weight, value in zip(pattern.weights, values, strict=True)) / (
        sum(pattern.weights) or 1
    )


def _complement(pattern: BoardPattern, found: list[Level], texts: Sequence[Text], typical: Decimal) -> bool:
    """Whether the table has errors for a board of accuracies, or the reverse. If so `found` takes that word's level."""
    for index, word in enumerate(pattern.metric.words):
        if other := _COMPLEMENTS.get(word):
            level = max((text.level for text in texts if other in text.forms), default=Level.NOWHERE)
            looks_like = "error" if (typical if typical > 1 else 100 * typical) < _ERRORS_BELOW else "accuracy"
            if level and (
                level > found[index]
                if max(level, found[index]) >= Level.CAPTION and level != found[index]
                else looks_like == other and (word == "error" or level >= found[index])
            ):
                found[index] = level
                return True
    return False


def _split_fit(split: str, wanted: str, table_has_test: bool) -> float:
    """A board that states no split is one of test results."""
    if split == wanted or (split in ("", "test") and not wanted):
        return 1.0
    if "train" in (split, wanted):
        return 0.0
    if not split:
        return 0.95 if wanted == "test" else 0.7
    if split == "dev":
        return 0.0 if wanted or table_has_test else 0.7
    return 0.0 if wanted == "dev" else 0.6
