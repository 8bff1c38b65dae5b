"""What a paper says around one of its tables, as evidence for the names of that table's columns."""

import re
from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import chain

from telin.link.glossary import find_subsets
from telin.link.known import is_telling
from telin.link.names import Field, Found, Name, name_key
from telin.link.propose.columns import Grid
from telin.link.propose.text import OPENING_SENTENCES, PaperText
from telin.link.scorer import Array, Features
from telin.records import EntityType

IN_CAPTION = "the caption"
_TYPES = {Field.BENCHMARK: EntityType.DATASET, Field.METRIC: EntityType.METRIC, Field.TASK: EntityType.TASK}
_COMMONEST = {Field.BENCHMARK: 4, Field.METRIC: 4, Field.TASK: 3, Field.SETTING: 2, Field.SPLIT: 2, Field.SUBSET: 0}
_BEFORE_CITING, _AFTER_CITING, _NEAREST, _WINDOW = 8, 3, 4, 40
_AFTER_ON = re.compile(r"\b(?:on|for|in|of) (?:the )?$", re.IGNORECASE)
_TRAINED_ON = re.compile(
    r"(?:train|tun)\w* (?:\w+ ){0,3}(?:on|with|using|from) (?:\S+ ){0,2}$|\b(?:with|without|using) $", re.IGNORECASE
)
_BEFORE_A_NOUN = re.compile(
    r"\W*(?:\d+\W+)?(?:data ?set|benchmark|val|test|dev|corpus|set\b|split|task|result|perform|score|\(%)",
    re.IGNORECASE,
)
_SENTENCE_END = re.compile(r"\. [A-Z]")
_BEFORE_TRAINING = re.compile(r"\W*(?:(?:pre-?)?train|labels)", re.IGNORECASE)


class Surroundings:
    def __init__(self, grid: Grid, text: PaperText, others: Sequence["Surroundings"], vector: Array) -> None:
        """`others` will hold those of all the paper's tables; `vector` is the caption's."""
        item = grid.frame.item
        self.grid, self.text, self.vector, self._all = grid, text, vector, others
        self.caption = item.table.caption
        self.found = text.find_in_caption(self.caption)
        self.in_caption = {one.name: one for one in reversed(self.found)}
        self.in_corner = {one.name for one in text.glossary.find(grid.frame.corner, prose=False)}
        self.in_columns = Counter(name for column in grid.columns for name in {one.name for one in column.found})
        self.benchmarks_in_columns = {name for name in self.in_columns if name.field is Field.BENCHMARK}
        self.citing = [index for index in item.citing_sentences if text.sentences[index] not in self.caption]
        sentences = text.paper.sentences
        self.sections = " ; ".join(dict.fromkeys(sentences[index].section for index in self.citing))
        self._distance: dict[int, int] = {}
        for cites in self.citing:
            for index in range(max(0, cites - _BEFORE_CITING), min(len(sentences), cites + _AFTER_CITING + 1)):
                far = abs(index - cites) + _BEFORE_CITING * (sentences[index].section != sentences[cites].section)
                self._distance[index] = min(far, self._distance.get(index, far))
        self._models = {name_key(part) for line in grid.lines for part in (line.model, *line.model.split()[:1])}
        self._evidence: dict[Name, Features] = {}
        self._beside: dict[object, Features] = {}
        self._offered: dict[Field, dict[Name, str]] = {}
        self._subsets: dict[str, list[Name]] = {}

    def offered(self, field: Field) -> Mapping[Name, str]:
        """The names that any column of the table may have, each with where it was found."""
        if field not in self._offered:
            near = (index for index in sorted(self._distance, key=self._distance.__getitem__))
            nearest = dict.fromkeys(
                one.name for index in near for one in self.text.found[index] if one.name.field is field
            )
            before = self._all[: self._all.index(self)][-1:]
            sources = {
                IN_CAPTION: [one.name for one in self.found],
                "the table's corner": sorted(self.in_corner, key=lambda name: name.key),
                "the text that cites the table": list(nearest)[:_NEAREST],
                "the paper's text": self.text.commonest[field][: _COMMONEST[field]],
                "the paper's opening": self.text.own_benchmarks,
                "the caption before": [
                    one.name for other in before for one in other.found[:3] if field in (Field.BENCHMARK, Field.METRIC)
                ],
            }
            offered: dict[Name, str] = {}
            for source, names in sources.items():
                for name in names:
                    if name.field is field:
                        offered.setdefault(name, source)
            self._offered[field] = offered
        return self._offered[field]

    def subsets_said(self, benchmark: Name) -> list[Name]:
        """Its listed subsets that the corner or the caption names."""
        if benchmark.base not in self._subsets:
            # Over several benchmarks, a caption's "other" or "easy" is an everyday word.
            alone = len(self.benchmarks_in_columns) <= 1
            said = (
                one.name
                for text in (self.grid.frame.corner, self.caption)
                for one in find_subsets(text, self.text.glossary.subsets(benchmark))
                if len(one.name.key) > 1
                and ((alone and one.name.key != "other") or not text[one.start : one.end].islower())
            )
            self._subsets[benchmark.base] = list(dict.fromkeys(said))
        return self._subsets[benchmark.base]

    def evidence(self, name: Name) -> Features:
        if name not in self._evidence:
            self._evidence[name] = self._of_the_name(name) | self._in_the_caption(name) | self._in_the_text(name)
        return self._evidence[name]

    def evidence_beside(self, name: Name, benchmark: Name | None) -> Features:
        """With that which the column's benchmark adds."""
        if (key := (name, name.listed, benchmark, benchmark and benchmark.listed)) not in self._beside:
            features = self._beside[key] = self.evidence(name) | self._apart_in_caption(name, benchmark)
            if benchmark and (having := self.text.sentences_of(benchmark)):
                features["beside_benchmark"] = len(set(having).intersection(self.text.sentences_of(name)))
        return self._beside[key]

    def _apart_in_caption(self, name: Name, other: Name | None) -> Features:
        """ "Accuracy on MMLU and pass@1 on HumanEval" gives each its own."""
        if name not in self.in_caption or other not in self.in_caption:
            return {}
        theirs = [one for one in self.found if one.name == other]
        gaps = {
            one: min((one.start - near.start for near in theirs), key=abs)
            for one in self.found
            if one.name.field is name.field
        }
        nearest = min(gaps, key=lambda one: abs(gaps[one]))
        own = min((gap for one, gap in gaps.items() if one.name == name), key=abs)
        return {"caption_gap": own, "caption_nearest": 1 if nearest.name == name else -1}

    def said_of_others(self, benchmark: Name | None) -> set[Name]:
        """The names that the caption gives the table's other benchmarks, and neither this one alone nor all."""
        others, sentences = self.benchmarks_in_columns - {benchmark}, self._caption_sentences
        theirs = (names for names in sentences if names & others and benchmark not in names)
        return set[Name]().union(*theirs).difference(*(names for names in sentences if not names & others))

    @cached_property
    def _caption_sentences(self) -> list[set[Name]]:
        ends = [end.start() for end in _SENTENCE_END.finditer(self.caption)]
        sentences = defaultdict[int, set[Name]](set)
        for one in self.found:
            sentences[bisect(ends, one.start)].add(one.name)
        return list(sentences.values())

    @cached_property
    def tasks_of_benchmarks(self) -> Counter[str]:
        """The keys of the main tasks of the table's benchmarks, and of the paper's commonest."""
        return Counter(
            name_key(use.task)
            for name in [*self.in_columns, *self.text.commonest[Field.BENCHMARK][:8]]
            if name.field is Field.BENCHMARK
            for use in self.text.glossary.uses(name)[:1]
        )

    @cached_property
    def _in_others(self) -> tuple[Counter[Name], Counter[Name]]:
        """How many other tables have each name in their captions, and how many in their columns."""
        others = [other for other in self._all if other is not self]
        return Counter(chain(*(one.in_caption for one in others))), Counter(chain(*(one.in_columns for one in others)))

    @cached_property
    def repeated(self) -> Mapping[float, list[Name]]:
        """An ablation repeats a number of the main table: by number, the names printed with it in other tables."""
        repeated = defaultdict[float, list[Name]](list)
        own = {value.size for column in self.grid.columns for value in column.values if is_telling(value.number.value)}
        for other in self._all:
            for column in other.grid.columns if other is not self else ():
                if shared := own.intersection(value.size for value in column.values):
                    fields = {one.name.field for one in column.found}
                    names = [one.name for one in column.found] + [
                        name for name in other.in_caption if name.field not in fields
                    ]
                    for size in shared:
                        repeated[size] += names
        return dict(repeated)

    def _of_the_name(self, name: Name) -> Features:
        (in_captions, in_tables), before = self._in_others, self._all[: self._all.index(self)][-1:]
        return {
            "listed": name.listed or name in self.text.tracks.values(),
            "made_from_listed": bool(name.base) and not name.listed,
            "name_length": len(name.key),
            "name_words": len(name.text.split()),
            "name_capitals": sum(map(str.isupper, name.text)) / len(name.text),
            "name_digits": sum(map(str.isdecimal, name.text)) / len(name.text),
            "in_corner": name in self.in_corner,
            "in_columns": self.in_columns[name] / len(self.grid.columns),
            "in_other_captions": in_captions.get(name, 0),
            "in_other_tables": in_tables.get(name, 0),
            "in_table_before": any(name in other.in_caption or name in other.in_columns for other in before),
            "spert": self.text.vote(name.key, _TYPES[name.field]) if name.field in _TYPES else 0,
            "spert_model": self.text.vote(name.key, EntityType.MODEL),
            "introduced": name.key in self.text.introduced,
            "own_benchmark": name in self.text.own_benchmarks,
            "paper_has_own_benchmark": bool(self.text.own_benchmarks),
            "popularity": self.text.glossary.popularity[name.base]
            if name.field is Field.METRIC and self.text.glossary.benchmarks
            else -1,
            "as_a_word": len(self.text.sentences_with(name.key)) - len(self.text.sentences_of(name))
            if name.field is Field.BENCHMARK
            else 0,
            "names_a_line": name.key in self._models,
        }

    def _in_the_caption(self, name: Name) -> Features:
        rivals = list(dict.fromkeys(one.name for one in self.found if one.name.field is name.field))
        features: Features = {"caption_names": len(rivals), "caption_listed_names": sum(one.listed for one in rivals)}
        if not (found := self.in_caption.get(name)):
            return features | {"spelled_in_caption": len(name.key) > 2 and name.key in name_key(self.caption)}
        return (
            features
            | _in_context(self.caption, found)
            | {
                "in_caption": 1,
                "caption_order": rivals.index(name) + 1,
                "caption_start": found.start,
                "caption_sentence": len(re.findall(r"[^\d.]{3}\. [A-Z]", self.caption[10 : found.start + 1])) + 1,
                "printed_as_listed": self.caption[found.start : found.end] == name.text,
            }
        )

    def _in_the_text(self, name: Name) -> Features:
        text, having = self.text, self.text.sentences_of(name)
        commonest = text.commonest[name.field]
        near = [self._distance[index] for index in having if index in self._distance]
        return {
            "sentences": len(having),
            "sentences_share": len(having) / max(len(text.places[commonest[0]]) if commonest else 0, len(having), 1),
            "paper_names": len(commonest),
            "in_title": having[:1] == [0],
            "in_opening": sum(index < OPENING_SENTENCES for index in having),
            "in_citing": near.count(0),
            "near_citing": sum(1 / (1 + far) for far in near),
            "is_cited": bool(self.citing),
            "in_heading": len(name.key) > 2 and name.key in name_key(self.sections),
            "beside_evaluation": len(text.evaluating.intersection(having[:12])),
        }


def _in_context(text: str, found: Found) -> Features:
    before = text[max(0, found.start - _WINDOW) : found.start]
    return {
        "after_on": bool(_AFTER_ON.search(before)),
        "trained_on": bool(_TRAINED_ON.search(before) or _BEFORE_TRAINING.match(text, found.end)),
        "before_noun": bool(_BEFORE_A_NOUN.match(text, found.end)),
    }
