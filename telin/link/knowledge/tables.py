"""What a table names, in its headers and around it, and whether that makes it a results table."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass

from telin.link.knowledge.headers import Header, LabelledHeader, Role, label_header, stub_heads
from telin.link.knowledge.lexicon import BOARD_TYPES, Lexicon, Name
from telin.link.metrics import metrics_in
from telin.records import EntityType, Paper, PaperTable

KINDS_IN_A_RESULTS_TABLE = 3
_TASK_RELATIONS = ("used-for", "evaluate-for")
_TITLE_WEIGHT, _OPENING_WEIGHT, _OPENING_SENTENCES = 6.0, 2.0, 12
_RELATED_WEIGHT, _CITING_WEIGHT, _CAPTION_WEIGHT = 0.5, 0.6, 1.5
_ONE_WORD_TASK = 0.3
_LABEL = re.compile(r"^(?:tab|fig)\w*\.?\s*\w*[\dIVX]\b[.:]?\s*", re.IGNORECASE)
# What a model was pre-trained on is not what it is tested on.
_ASIDE = re.compile(
    r"\S+[- ]pre-?train\w*\b(?! on| with| from)|pre-?train\w* (?:on|with|from) (?:the )?\S+", re.IGNORECASE
)
_TIMINGS = re.compile(r"(?:run|running|training|inference)[- ]?times?\b|timings?\b", re.IGNORECASE)
_OTHER_CONTENT = re.compile(
    r"statistics|hyper-? ?param|architectures? (?:of|for|used)|configurations?\b|examples? of|number of|"
    r"summary of (?:the )?data|nearest neighbou?rs|confusion matri",
    re.IGNORECASE,
)
SPEAKS_OF_RESULTS = re.compile(
    r"results?\b|performance|compar|evaluat|ablation|state.of.the.art|scores?\b", re.IGNORECASE
)


@dataclass(frozen=True)
class Surroundings:
    """The text that speaks of a table, from the nearest to the farthest."""

    caption: str
    citing: tuple[str, ...]
    """The sentences that cite it, and their sections' headings."""

    @property
    def opening(self) -> str:
        """The caption's first sentence."""
        return re.split(r"(?<=[a-z)])\. (?=[A-Z])", self.caption, maxsplit=1)[0]


@dataclass(frozen=True)
class PaperNames:
    """What SpERT found in a paper, under the collection's types."""

    weights: Mapping[Name, float]
    """How much the paper speaks of each name."""
    related: Mapping[str, Set[str]]
    """For a name's key, the keys that Used-for and Evaluate-for tie it to."""
    tasks_beside: Mapping[str, Counter[str]]
    """For a dataset's key, the tasks in the sentences that name it."""

    def of_type(self, kind: EntityType) -> dict[str, float]:
        return {name.key: weight for name, weight in self.weights.items() if name.type is kind}


@dataclass(frozen=True)
class LabelledTable:
    paper: str
    item: PaperTable
    around: Surroundings
    headers: tuple[LabelledHeader, ...]
    in_headers: tuple[Name, ...]
    in_caption: tuple[Name, ...]
    in_citing: tuple[Name, ...]
    task_evidence: Mapping[str, float]
    marked: tuple[tuple[str, EntityType], ...] = ()
    """The names that a reviewer marked in the caption."""

    def named(self, kind: EntityType) -> list[str]:
        """The keys in the headers, or failing those in the caption."""
        for names in (self.in_headers, self.in_caption):
            if keys := [name.key for name in names if name.type is kind]:
                return list(dict.fromkeys(keys))
        return []

    @property
    def holds_other_content(self) -> bool:
        """Its caption opens with statistics, settings, timings or examples, and not with results."""
        opening = self.around.opening
        if _TIMINGS.match(opening):
            return not metrics_in(opening)
        return bool(_OTHER_CONTENT.search(opening)) and not (SPEAKS_OF_RESULTS.search(opening) or metrics_in(opening))

    @property
    def holds_results(self) -> bool:
        """Three of task, dataset, metric and model are known."""
        known = {name.type for name in (*self.in_headers, *self.in_caption, *self.in_citing)}
        if self.task_evidence:
            known.add(EntityType.TASK)
        return len(known) >= KINDS_IN_A_RESULTS_TABLE


def surroundings(paper: Paper, item: PaperTable) -> Surroundings:
    citing = [paper.sentences[index] for index in item.citing_sentences]
    caption = " ".join([_ASIDE.sub(" ", _LABEL.sub("", item.table.caption)), *(cell.text for cell in stub_heads(item))])
    return Surroundings(caption, (*(one.text for one in citing), *dict.fromkeys(one.section for one in citing)))


def paper_names(name: str, paper: Paper, lexicon: Lexicon) -> PaperNames:
    key_of = {text: lexicon.key(name, text) for text in {mention.text for mention in paper.mentions}}
    keys = [key_of[mention.text] for mention in paper.mentions]
    typed = [
        (key, kind, mention.sentence)
        for key, mention in zip(keys, paper.mentions, strict=True)
        if (kind := lexicon.types.get(key)) in BOARD_TYPES
    ]
    weights: defaultdict[Name, float] = defaultdict(float)
    for key, kind, sentence in typed:
        weights[Name(kind, key)] += _OPENING_WEIGHT if sentence < _OPENING_SENTENCES else 1.0
    for found, _ in lexicon.find(name, paper.title):
        weights[found] += _TITLE_WEIGHT
    for found in weights:
        # "Detection" is how a paper on object detection says it in passing.
        if found.type is EntityType.TASK and " " not in lexicon.spelling(found.key):
            weights[found] *= _ONE_WORD_TASK
    related: defaultdict[str, set[str]] = defaultdict(set)
    for relation in paper.relations:
        if relation.kind.lower() in _TASK_RELATIONS:
            related[keys[relation.head]].add(keys[relation.tail])
            related[keys[relation.tail]].add(keys[relation.head])
    tasks_in = defaultdict(list)
    in_words = {
        key for key in {key for key, kind, _ in typed if kind is EntityType.TASK} if " " in lexicon.spelling(key)
    }
    for key, _, sentence in typed:
        if key in in_words:
            tasks_in[sentence].append(key)
    beside: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for key, kind, sentence in typed:
        if kind is EntityType.DATASET and sentence in tasks_in:
            beside[key].update(tasks_in[sentence])
    return PaperNames(weights, related, beside)


def label_table(
    paper: str, item: PaperTable, around: Surroundings, headers: Sequence[Header], names: PaperNames, lexicon: Lexicon
) -> LabelledTable:
    labelled = tuple(label_header(paper, header, lexicon) for header in headers)
    in_headers = tuple(dict.fromkeys(name for header in labelled for name in _header_names(paper, header, lexicon)))
    in_caption = _names_in(paper, [around.caption], lexicon)
    in_citing = _names_in(paper, around.citing, lexicon)
    evidence = _task_evidence(names, (*in_headers, *in_caption), in_citing, lexicon)
    return LabelledTable(paper, item, around, labelled, in_headers, in_caption, in_citing, evidence)


def _header_names(paper: str, labelled: LabelledHeader, lexicon: Lexicon) -> list[Name]:
    if labelled.type is EntityType.MODEL:
        return [Name(EntityType.MODEL, lexicon.key(paper, cell.text)) for cell in labelled.header.cells]
    names: list[Name] = []
    for cell in labelled.own_types:
        inside = _names_in(paper, [cell.text], lexicon)
        kind = labelled.type_of(cell)
        # One word that was once a dataset's name is no reason to take a row label for it.
        if labelled.type or labelled.header.role is not Role.ROW_LABEL or kind is EntityType.MODEL:
            names += inside
            if kind and all(name.type is not kind for name in inside):
                names.append(Name(kind, lexicon.key(paper, cell.text)))
    return names


def _names_in(paper: str, texts: Sequence[str], lexicon: Lexicon) -> tuple[Name, ...]:
    """Metrics come from the vocabulary where it has one: SpERT also calls "robustness" a metric."""
    names: list[Name] = []
    for text in texts:
        names += [Name(EntityType.METRIC, metric) for metric in metrics_in(text)]
        names += [name for name, _ in lexicon.find(paper, text) if name.type is not EntityType.METRIC]
    return tuple(dict.fromkeys(names))


def _task_evidence(
    names: PaperNames, near: Sequence[Name], citing: Sequence[Name], lexicon: Lexicon
) -> dict[str, float]:
    """The whole paper's tasks, those named by the table, and those that SpERT relates to the table's names."""
    tasks = names.of_type(EntityType.TASK)
    most = max(tasks.values(), default=1.0)
    evidence = defaultdict(float, {task: weight / most for task, weight in tasks.items()})
    for weight, group in ((_CAPTION_WEIGHT, near), (_CITING_WEIGHT, citing)):
        for name in (name for name in group if name.type is EntityType.TASK):
            evidence[name.key] += weight * (0.5 + evidence[name.key] / 2)
    for task in {key for name in near for key in names.related.get(name.key, ())}:
        if lexicon.types.get(task) is EntityType.TASK:
            evidence[task] += _RELATED_WEIGHT
    return dict(evidence)
