"""The datasets, metrics and tasks that a paper's text offers for its tables."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from telin.link.knowledge.headers import is_no_score
from telin.link.knowledge.lexicon import Lexicon, can_be_name, entity_words, majority, without_surroundings
from telin.link.metrics import is_metric_name, metrics_among
from telin.link.results.open.full_names import full_name
from telin.link.results.study import Study
from telin.read.entities.vocabulary import GENERIC, METRICS, SPLITS
from telin.read.entities.words import bare_name, beginnings, forms, forms_beginning, name_words
from telin.records import EntityType

_TOKEN = r"(?:[A-Z\d][\w+&’'/-]*(?:\.\d+)?|[a-z]+[A-Z\d][\w+-]*)"
_NAME = rf"{_TOKEN}(?: (?:/ )?(?:{_TOKEN}|v\d[\d.]*)){{0,3}}"
_AFTER_ON = re.compile(rf"\b[Oo]n (?:the |both )?({_NAME})(?:(?:,| and|, and) (?:the )?({_NAME}))?")
_BEFORE_DATASET = re.compile(
    rf"({_NAME}) (?:\S+ )?(?:data ?sets?|corpus|benchmarks?|database|(?:test|dev|val)\w* sets?)"
)
_MAY_SAY_DATASET = re.compile(" set|data|corpus|benchmark")
_NO_NAME = re.compile(r"(?:Tab|Fig|Sec|Eq|App|The\b|This\b|Our\b|In\b|For\b|On\b|We\b)")
_AROUND_A_HEAD = re.compile(r"\(.*?\)|[%↑↓]")
_MODEL_SIZE = re.compile(r"[A-Za-z].*[- ]\d+(?:\.\d+)?B\b")
_LONGEST_HEAD_NAME = 5
_SHORTEST_FORM = 2


@dataclass
class Pool:
    """Names by key."""

    spellings: defaultdict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    keys: dict[str, str] = field(default_factory=dict)
    """By each form in which the paper writes one."""
    sentences: defaultdict[str, list[int]] = field(default_factory=lambda: defaultdict(list))

    def add(self, key: str, text: str) -> None:
        self.keys["".join(entity_words(text))] = key
        self.spellings[key][text] += 1

    def forms(self) -> defaultdict[str, set[str]]:
        found = defaultdict(set)
        for form, key in self.keys.items():
            found[key].add(form)
        return found

    def count(self, key: str) -> float:
        return math.log1p(len(self.sentences.get(key, ())))


class KnownNames:
    """The collection's names of one type, ready to be looked for in any paper."""

    def __init__(self, lexicon: Lexicon, kind: EntityType) -> None:
        self.keys = {
            form: key
            for form, key in lexicon.keys_by_form(kind).items()
            if len(form) > _SHORTEST_FORM and not _MODEL_SIZE.search(lexicon.spelling(key))
        }
        self.beginnings = beginnings(self.keys)


@dataclass(frozen=True)
class DatasetCues:
    """How often the paper writes each name after "on", and before "dataset"."""

    after_on: Counter[str]
    before_dataset: Counter[str]


def dataset_pool(study: Study, lexicon: Lexicon, known: KnownNames) -> tuple[Pool, DatasetCues]:
    pool, cues = Pool(), DatasetCues(Counter(), Counter())
    searches = (_AFTER_ON, cues.after_on), (_BEFORE_DATASET, cues.before_dataset)
    for sentence in study.prose.paper.sentences:
        for pattern, counted in searches[: 1 + bool(_MAY_SAY_DATASET.search(sentence.text))]:
            for text in _names(pattern, sentence.text):
                pool.add(key := lexicon.key(study.name, text), text)
                counted[key] += 1
    for text in sorted({text for column in study.columns for text in (*column.place.heads, *column.place.notes)}):
        if name := _name_in_head(text):
            pool.add(lexicon.key(study.name, name), name)
    _find(pool, study, lexicon, known)
    return pool, cues


def full_names(study: Study, pool: Pool, cues: DatasetCues, lexicon: Lexicon, keys: Iterable[str]) -> dict[str, str]:
    """For those of `keys` that are shortened, the key of the dataset's name in the text."""
    texts = {
        key: majority(seen) for key in pool.sentences if (seen := pool.spellings.get(key) or lexicon.spellings(key))
    }
    datasets = {
        key: text
        for key, text in texts.items()
        if lexicon.types.get(key) is EntityType.DATASET or cues.before_dataset[key]
    }
    weights = {key: pool.count(key) for key in datasets}
    in_heads = {lexicon.key(study.name, head) for column in study.columns for head in column.place.heads}
    found = {key: full_name(texts[key], datasets, weights, in_heads) for key in set(keys) & texts.keys()}
    return {key: full for key, full in found.items() if full}


def task_pool(study: Study, lexicon: Lexicon, known: KnownNames) -> Pool:
    pool = Pool()
    _find(pool, study, lexicon, known)
    return pool


def metric_pool(study: Study) -> Pool:
    """A metric's key is its spelling."""
    pool = Pool()
    heads = sorted({" ".join(column.place.heads) for column in study.columns})
    for index, words in enumerate((*study.prose.words, *map(name_words, heads))):
        if not METRICS.keys().isdisjoint(words):
            for metric in metrics_among(words):
                pool.sentences[metric].append(index)
    return pool


def keys_in(texts: Iterable[str], pool: Pool) -> dict[str, range]:
    """The pool's names in some short texts, each with the words that it takes in the first to have it."""
    found: dict[str, range] = {}
    for text in texts:
        for form, place in sorted(forms(entity_words(text)), key=lambda item: -len(item[1])):
            if form in pool.keys:
                found.setdefault(pool.keys[form], place)
    return found


def _names(pattern: re.Pattern[str], sentence: str) -> Iterator[str]:
    for found in pattern.finditer(sentence):
        for text in filter(None, found.groups()):
            while text and _NO_NAME.match(text):
                text = text.partition(" ")[2]
            if can_be_name(text := without_surroundings(text)) and not (
                is_metric_name(text) or _MODEL_SIZE.search(text)
            ):
                yield text


def _name_in_head(text: str) -> str:
    """What is left of a head without its metric and split."""
    tokens = _AROUND_A_HEAD.sub(" ", bare_name(text)).split()
    kept = [token for token in tokens if not (is_metric_name(token) or set(name_words(token)) & SPLITS.keys())]
    name = without_surroundings(" ".join(kept))
    telling = any(word not in GENERIC and word.isalpha() for word in name_words(name))
    return (
        name
        if telling
        and not _MODEL_SIZE.search(name)
        and len(kept) <= _LONGEST_HEAD_NAME
        and not is_no_score(name)
        and len(name) > 1
        else ""
    )


def _find(pool: Pool, study: Study, lexicon: Lexicon, known: KnownNames) -> None:
    """Add the collection's names that the paper has, and note the sentences of all."""
    shorts = _short_forms(study.name, lexicon.acronyms[study.name], lexicon, known)
    pool.keys = shorts | pool.keys
    own = beginnings(pool.keys)
    heads: Sequence[str] = sorted({text for one in study.columns for text in (*one.place.heads, *one.place.notes)})
    for index, words in enumerate((*study.prose.words, *map(entity_words, heads))):
        found = {
            form: key
            for form in forms_beginning(words, known.beginnings, own)
            if (key := pool.keys.get(form) or known.keys.get(form))
        }
        if not found:
            continue
        pool.keys.update(found)
        for key in dict.fromkeys(found.values()):
            pool.sentences[key].append(index)


def _short_forms(paper: str, acronyms: Mapping[str, str], lexicon: Lexicon, known: KnownNames) -> dict[str, str]:
    keys = {"".join(entity_words(short)): lexicon.key(paper, long) for short, long in acronyms.items()}
    return {form: key for form, key in keys.items() if form and key in known.keys}
