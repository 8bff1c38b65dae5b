"""Which results are one model, across papers and spellings."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from telin.link.aliases import Aliases
from telin.link.names import has_a_word, is_nameless, is_number, name_key, name_words
from telin.link.sizes import short_count, size_in_name
from telin.records import Result

Cost = Literal["params", "flops"]

_NEAR = 1.12
"""Papers round one model's size differently: LLaMA 7B has 6.7 billion parameters."""
_BILLION = 10**9
_MARKS = re.compile("[*∗†‡§⋆✓✔✗✘]")
_SQUARED = re.compile(r"(?<=\d{3})²|(?<!\d)(\d{3}) ?[x×] ?\1")
_USUAL_RESOLUTION = re.compile(r"(?<=\S) 224²?(?= |$)")
_SPACED_SIZE = re.compile(r"(?<=\d) (?=B\b(?![-\d ]*\d))")
_WITH_A_HEAD = re.compile("object detection|segmentation|pose estimation", re.IGNORECASE)
_COMMON = re.compile(
    r"(?:transformer|[cr]nn|(?:bi)?lstm|gru|mlp|llm|dense|vanilla|standard|original|supervised|scratch|teacher|student"
    r"|sft|lora|[dp]po|grpo|rag|cot|icl|greedy|direct|(?:zero|few|\d+)shot|finetun(?:ed?|ing)|full|att(?:n|ention)"
    r"|base(?:line)?|model|pretrained|default|naive)+"
)
"""Each paper trains its own of these."""


@dataclass(frozen=True)
class Model:
    key: str
    """Made of its name and size, so it stays as papers are added: "llama-2-7b"."""
    name: str
    paper: str
    """The paper that proposes it; empty if that is not among those read."""
    params: int | None
    is_local: bool
    """Its name means something in its one paper only: "Ours", "Baseline", "Transformer"."""
    results: tuple[Result, ...] = field(compare=False, repr=False)

    @property
    def is_only_a_value(self) -> bool:
        """ "β = 0.5" and "7B" are points of a sweep."""
        return not has_a_word(sized.rest if (sized := size_in_name(self.name)) else self.name)


class _Name(NamedTuple):
    family: str
    """The key of the name without its size."""
    size: int | None
    scope: str = ""
    """What keeps it from its namesakes: its paper, or its spelling."""

    @property
    def key(self) -> str:
        size = short_count(self.size).lower() if self.size else ""
        return "-".join(filter(None, (self.family, size))) + f"@{self.scope}" * bool(self.scope)


class Models:
    """Give it all of a run's results, so that no filter changes what a model is. `dates` are the papers'."""

    def __init__(
        self, results: Iterable[Result], aliases: Aliases | None = None, dates: Mapping[str, str] | None = None
    ) -> None:
        self._aliases, self._dates = aliases or Aliases(), dates or {}
        lines = defaultdict(list)
        for result in results:
            lines[result.paper, result.table, result.model, result.params or 0].append(result)
        families: dict[str, list[tuple[_Name, list[Result]]]] = defaultdict(list)
        for name, line in self._named([lines[key] for key in sorted(lines)]):
            families[name._replace(size=None).key].append((name, line))
        groups = (group for family in families.values() for group in _by_size(family).items())
        self._models = sorted((self._model(name, found) for name, found in groups), key=lambda model: model.key)
        self._at = {_place(result): model for model in self._models for result in model.results}

    def __iter__(self) -> Iterator[Model]:
        return iter(self._models)

    def of(self, result: Result) -> Model:
        return self._at[_place(result)]

    def called(self, name: str) -> Model | None:
        """The one model that a user means. "LLaMA" means none, where there are sizes of it."""
        asked = self._name(name, "")
        same = [model for model in self._models if self._name(model.name, "") == asked]
        has_sizes = any(family_key(one.name) == asked.family and size_in_name(one.name) for one in self._models)
        return same[0] if len(same) == 1 and (asked.size or not has_sizes) else None

    def cost(self, result: Result, cost: Cost) -> int | None:
        """Its own, or what another table gives for the same number. Costs differ with the task and the input."""
        model = self.of(result)
        twins = [one for one in model.results if (one.board, one.score) == (result.board, result.score)]
        if cost == "flops":
            return next(filter(None, (one.flops for one in (result, *twins))), None)
        alike = (one for one in model.results if one.task == result.task)
        # A head adds much to a small backbone, and nothing to billions.
        whole = model.params if size_in_name(model.name) or (model.params or 0) >= _BILLION else None
        return next(filter(None, (one.params for one in (result, *twins, *alike))), whole)

    def _named(self, lines: Sequence[list[Result]]) -> Iterator[tuple[_Name, list[Result]]]:
        """Two lines that one table scores apart are two models, however alike their names."""
        names = [self._name(line[0].model, line[0].paper) for line in lines]
        spellings = defaultdict(set)
        for name, line in zip(names, lines, strict=True):
            for one in line:
                spellings[name, one.paper, one.table, one.board, one.setting].add(one.model)
        for name, line in zip(names, lines, strict=True):
            alike = {text for one in line for text in spellings[name, one.paper, one.table, one.board, one.setting]}
            is_plainest = line[0].model == min(alike, key=lambda text: (len(text), text))
            yield name if is_plainest else name._replace(scope=f"{line[0].paper}:{line[0].model}"), line

    def _name(self, model: str, paper: str) -> _Name:
        text = self._aliases.model_name(model)
        sized = size_in_name(_SPACED_SIZE.sub("", text))
        if marks := "".join(_MARKS.findall(text)):
            scope = f"{paper}:{marks}"
        else:
            scope = paper if _is_local(text) else text if self._aliases.keeps_apart(text) else ""
        return _Name(family_key(text), sized.size if sized else None, scope)

    def _model(self, name: _Name, results: Sequence[Result]) -> Model:
        paper = _own_paper(results, self._dates)
        ranked = [one for one in results if one.ranked] or results
        said = Counter(text for _, text in {(one.paper, one.model) for one in ranked})
        own = {one.model for one in results if one.paper == paper}
        text = self._aliases.model_name(
            min(said, key=lambda text: (not size_in_name(text), text not in own, -said[text], len(text), text))
        )
        if name.size and not size_in_name(_SPACED_SIZE.sub("", text)):
            text = f"{text} {short_count(name.size)}"
        counted = [one for one in results if _size(one)] or results
        sizes = Counter(one.params for one in sorted(counted, key=lambda one: one.paper != paper) if one.params)
        params = name.size or next((size for size, _ in sizes.most_common(1)), None)
        return Model(name.key, text, paper, params, _is_local(text), tuple(results))


def _place(result: Result) -> tuple[object, ...]:
    return result.paper, result.table, result.row, result.col, result.part, result.model


def family_key(name: str) -> str:
    """Of a name without its size. Letters run together, and numbers stay apart: "Net 2 7" is no "Net 27"."""
    name = sized.rest if (sized := size_in_name(_SPACED_SIZE.sub("", name))) else name
    words = name_words(_USUAL_RESOLUTION.sub("", _SQUARED.sub(lambda found: found[1] or "", name)))
    return "".join(f"-{word}-" if is_number(word) else word for word in words).replace("--", "-").strip("-")


def _is_local(name: str) -> bool:
    rest = sized.rest if (sized := size_in_name(name)) else name
    return is_nameless(rest) or bool(_COMMON.fullmatch(name_key(rest)))


def _by_size(lines: Sequence[tuple[_Name, list[Result]]]) -> dict[_Name, list[Result]]:
    """One family's lines. A line whose name has no size is placed by its table's, or else by its numbers."""
    groups: dict[_Name, list[Result]] = defaultdict(list)
    for name, line in lines:
        if name.size:
            groups[name] += line
    is_named_by_size = bool(groups)
    counted = [(name, line, size) for name, line in lines if not name.size and (size := _size(line[0]))]
    for name, line, size in sorted(counted, key=lambda one: one[2]):
        near = [one for one in groups if _ratio(one, size) <= _NEAR and not _are_rivals(line, groups[one])]
        groups[min(near, key=lambda one: _ratio(one, size), default=name._replace(size=size))] += line
    has_one_size = not is_named_by_size and len(groups) <= 1
    if has_one_size:
        return {lines[0][0]: [result for _, line in lines for result in line]}
    sized = {name: list(results) for name, results in groups.items()}
    for name, line in lines:
        if not (name.size or _size(line[0])):
            # Of a family with several sizes, two papers may mean two.
            groups[_quoted(line, sized) or name._replace(scope=name.scope or line[0].paper)] += line
    return groups


def what_costs_count(task: str) -> str:
    """Equal for tasks whose costs compare. A detector's count its head, and larger images."""
    return task if _WITH_A_HEAD.search(task) else ""


def _size(result: Result) -> int | None:
    """A backbone is one model, whatever a detector's head adds to its count."""
    return None if _WITH_A_HEAD.search(result.task) and (result.params or 0) < _BILLION else result.params


def _ratio(name: _Name, size: int) -> float:
    return max(size, name.size or size) / min(size, name.size or size)


def _are_rivals(line: Sequence[Result], others: Sequence[Result]) -> bool:
    """One table prints both, with two sizes."""
    first = line[0]
    return any((one.paper, one.table) == (first.paper, first.table) and one.params != first.params for one in others)


def _quoted(line: Sequence[Result], sized: Mapping[_Name, Sequence[Result]]) -> _Name | None:
    """The one size that has a number of this line."""
    numbers = {(one.board, one.score) for one in line}
    same = [name for name, results in sized.items() if any((one.board, one.score) in numbers for one in results)]
    return same[0] if len(same) == 1 else None


def _own_paper(results: Sequence[Result], dates: Mapping[str, str]) -> str:
    """Of the papers that mostly call it their own, the one that has it in its title; in doubt, none.

    A paper that runs GPT-4 calls those scores its own, but an earlier paper prints the model too.
    """
    balance = Counter[str]()
    for one in results:
        balance[one.paper] += 1 if one.own else -1
    claims = {one.paper: one for one in results if one.own and balance[one.paper] >= 0}
    titled = [paper for paper, one in claims.items() if set(name_words(one.model)[:1]) & set(name_words(one.title))]
    printed = [dates.get(paper, "") for paper in balance]
    papers = titled or [paper for paper in claims if balance[paper] > 0 or len(balance) == 1]
    if len(papers) != 1 or (not titled and any(_is_before(date, dates.get(papers[0], "")) for date in printed)):
        return ""
    return papers[0]


def _is_before(date: str, other: str) -> bool:
    """Either may lack its day, or be unknown."""
    return date[: len(other)] < other[: len(date)]
