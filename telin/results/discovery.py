"""The open setting: a number's task, dataset and metric, in the names that the papers use."""

from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal

from telin.entities.metrics import higher_is_better, is_metric_name, metrics_in, spell_metric
from telin.entities.vocabulary import METRICS
from telin.entities.words import is_number
from telin.knowledge.base import KnowledgeBase
from telin.knowledge.headers import is_no_score
from telin.knowledge.lexicon import Name, entity_words, majority
from telin.knowledge.tables import SPEAKS_OF_RESULTS, LabelledTable
from telin.records import EntityType
from telin.results.candidates import Place, split_of
from telin.results.placement import Placement, looks_like_errors
from telin.settings import SETTINGS

# How sure a name is, by where it was found.
_HEAD, _CAPTION, _CITING, _PAPER, _UNKNOWN = 1.0, 0.9, 0.7, 0.55, 0.3
_ONE_OF_SEVERAL = 0.7
_UNEXPLAINED_HEAD = 0.8
_AGREEMENT = 6.0
_DOMINANT = 0.5
_SAYS_NOTHING = frozenset(("all", "overall", "total", "result", "results", "performance", "db"))


@dataclass(frozen=True)
class _Found:
    key: str = ""
    sureness: float = _UNKNOWN


def discover(table: LabelledTable, place: Place, typical: Decimal, knowledge: KnowledgeBase) -> Placement | None:
    """None for a number that is no score."""
    if any(is_no_score(head) and not is_metric_name(head) for head in place.heads[-2:]):
        return None
    lexicon = knowledge.lexicon
    named, measured, rest = _read_heads(table, place, knowledge)
    dataset = named.get(EntityType.DATASET) or _dataset_around(table, measured, knowledge)
    metric = _metric(table, measured, typical, dataset.key, knowledge)
    task = named.get(EntityType.TASK) or _task(table, dataset.key, knowledge)
    if not (dataset.key or metric.key):
        return None

    split = split_of(place, table.around.caption)
    # What the heads say besides ("Easy", "aeroplane", "x4") keeps the columns of one table on boards of their own.
    details = [*rest, *([split] if split not in ("", "test") else [])]
    dataset_name = lexicon.spelling(dataset.key) if dataset.key else ""
    if dataset_name and details:
        dataset_name += f" ({', '.join(details)})"
    confidence = dataset.sureness * metric.sureness * _UNEXPLAINED_HEAD ** len(rest)
    return Placement(
        lexicon.spelling(task.key) if task.key else "",
        dataset_name,
        metric.key,
        split,
        confidence,
        higher_is_better(metric.key),
        ranked=bool(dataset.key and metric.key) and confidence >= SETTINGS.link_confidence,
    )


def _read_heads(
    table: LabelledTable, place: Place, knowledge: KnowledgeBase
) -> tuple[dict[EntityType, _Found], list[str], list[str]]:
    """The dataset and task that the heads name, the words of their metric, and the heads that are none of these."""
    lexicon, paper = knowledge.lexicon, table.paper
    named: dict[EntityType, _Found] = {}
    measured: list[str] = []
    rest = []
    for text in (*place.heads, *place.notes):
        left = list(entity_words(text))
        whole = lexicon.type_of(paper, text)
        found = lexicon.find(paper, text)
        if whole in (EntityType.DATASET, EntityType.TASK):
            found = [(Name(whole, lexicon.key(paper, text)), tuple(left))]
        for name, words in found:
            # A second dataset under the first is a part of it.
            if name.type is not EntityType.METRIC and name.type not in named and not is_metric_name(" ".join(words)):
                named[name.type] = _Found(name.key, _HEAD)
                left = [word for word in left if word not in words]
        left = [word for word in left if word not in _SAYS_NOTHING]
        if not left or (text not in place.heads and whole is not EntityType.DATASET):
            continue
        if (
            whole is EntityType.METRIC
            or is_metric_name(text)
            or (measured and all(is_number(word) or len(word) == 1 for word in left))
        ):
            measured += [word for word in left if word not in measured]
        else:
            rest.append(text if len(left) == len(entity_words(text)) else " ".join(left).replace("ª", "A"))
    return named, measured, rest


def _around(table: LabelledTable, kind: EntityType, liked: Mapping[str, float]) -> _Found | None:
    for names, sureness in ((table.in_caption, _CAPTION), (table.in_citing, _CITING)):
        if keys := [name.key for name in names if name.type is kind]:
            return _Found(max(keys, key=lambda key: liked.get(key, 0)), sureness * (_ONE_OF_SEVERAL if keys[1:] else 1))
    return None


def _dominant(table: LabelledTable, weights: Mapping[str, float]) -> _Found:
    """The one name that the whole paper uses, for a table that says it has results and no more."""
    if (
        weights
        and SPEAKS_OF_RESULTS.search(table.around.caption)
        and max(weights.values()) > _DOMINANT * sum(weights.values())
    ):
        return _Found(majority(weights), _PAPER)
    return _Found()


def _dataset_around(table: LabelledTable, measured: list[str], knowledge: KnowledgeBase) -> _Found:
    weights = knowledge.paper_names[table.paper].of_type(EntityType.DATASET)
    usual = knowledge.seen_with(
        Name(EntityType.METRIC, "".join(metrics_in(" ".join(measured))[:1])), EntityType.DATASET
    )
    # A name that the paper drops once is likelier a slip of SpERT's than its dataset.
    liked = {key: (weight > 1) + usual.get(key, 0) for key, weight in weights.items()}
    return _around(table, EntityType.DATASET, liked) or _dominant(table, weights)


def _metric(
    table: LabelledTable, measured: list[str], typical: Decimal, dataset: str, knowledge: KnowledgeBase
) -> _Found:
    """A metric's key is its spelling."""
    if measured:
        if "top" in measured[:-1]:
            at = measured.index("top")
            measured = [*measured[at : at + 2], *measured[:at], *measured[at + 2 :]]
            if not any(word in METRICS for word in measured):
                said = {"accuracy", "error"}.intersection(entity_words(table.around.caption))
                measured.append(said.pop() if len(said) == 1 else "error" if looks_like_errors(typical) else "accuracy")
        spelled = spell_metric(measured)
        mentioned = Name(EntityType.METRIC, "".join(measured)) in knowledge.paper_names[table.paper].weights
        return _Found(spelled, _HEAD if mentioned or is_metric_name(spelled) else _UNKNOWN)
    usual = knowledge.seen_with(Name(EntityType.DATASET, dataset), EntityType.METRIC)
    if found := _around(table, EntityType.METRIC, usual):
        return found
    weights: dict[str, float] = {}
    for key, weight in knowledge.paper_names[table.paper].of_type(EntityType.METRIC).items():
        for metric in metrics_in(knowledge.lexicon.spelling(key)):
            weights[metric] = weights.get(metric, 0) + weight * (1 + 3 * usual.get(metric, 0))
    return _dominant(table, weights)


def _task(table: LabelledTable, dataset: str, knowledge: KnowledgeBase) -> _Found:
    """The paper's own evidence, and above all the task that the collection's tables give the dataset."""
    usual = knowledge.seen_with(Name(EntityType.DATASET, dataset), EntityType.TASK)
    evidence = {key: weight + _AGREEMENT * usual.get(key, 0) for key, weight in table.task_evidence.items()} or usual
    return _Found(majority(evidence), _PAPER) if evidence else _Found()
