"""The results that a filter's value names, and what to tell a user whose value names none."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from difflib import SequenceMatcher
from functools import cached_property
from itertools import pairwise

from telin.boards.models import Models
from telin.errors import TelinError
from telin.io.export.wording import board_label, plain
from telin.link.aliases import Aliases
from telin.link.catalogue import Catalogue
from telin.link.names import is_number, name_key, words
from telin.link.settings import find_settings, spelled_setting
from telin.records import Result

_NEAREST, _LEAST_LIKENESS = 3, 0.6


def has_words(name: str, query: str) -> bool:
    """Whole words and whole numbers: CIFAR-10 is not in CIFAR-100, nor Gemma 27B in Gemma 2 7B."""
    asked, found = _joined(words(query)), words(name)
    return any(asked == _joined(found[start:stop]) for stop in range(len(found) + 1) for start in range(stop))


def _joined(run: Sequence[str]) -> str:
    return "".join(word + " " * (is_number(word) and is_number(after)) for word, after in pairwise([*run, "-"]))


class Selection:
    """Over all of a run's results. A kind is task, dataset, metric, model or setting."""

    def __init__(
        self, results: Sequence[Result], aliases: Aliases, catalogue: Catalogue, dates: Mapping[str, str]
    ) -> None:
        self._all, self._aliases, self._catalogue, self._dates = results, aliases, catalogue, dates

    @cached_property
    def models(self) -> Models:
        return Models(self._all, self._aliases, self._dates)

    def filtered(self, names: Mapping[str, Sequence[str]], results: Sequence[Result]) -> Sequence[Result]:
        for kind, asked in names.items():
            if asked:
                wanted = {id(one) for query in asked for one in self.named(kind, query, results)}
                results = [one for one in results if id(one) in wanted]
        return results

    def check(self, names: Mapping[str, Sequence[str]], results: Sequence[Result], kept: Sequence[Result]) -> None:
        """A later filter must not take all that an earlier one's value names."""
        left = {id(one) for one in kept if one.ranked}
        for kind, asked in names.items():
            for query in asked:
                if not any(id(one) in left for one in self.named(kind, query, results)):
                    raise self._unmatched(kind, query, kept)
            results = self.filtered({kind: asked}, results)

    def named(self, kind: str, query: str, among: Sequence[Result]) -> list[Result]:
        """Those of that name or, if no ranked result has it, those whose name holds its words."""
        found = self._named(kind, query, among, {self._name(kind, one) for one in among if one.ranked})
        if not any(one.ranked for one in found):
            raise self._unmatched(kind, query, among)
        return found

    def _unmatched(self, kind: str, query: str, among: Sequence[Result]) -> TelinError:
        """`among` is what the other filters leave."""
        anywhere = self._named(kind, query, self._all, {self._name(kind, one) for one in self._all})
        ranked = [one for one in anywhere if one.ranked]
        if ranked:
            elsewhere = f"The other filters leave out its rows, on {_boards(ranked)}"
        elif anywhere:
            ((why, _),) = Counter(one.remark for one in anywhere).most_common(1)
            elsewhere = f"results.csv has such rows ({len(anywhere)}), which stand on no board"
            elsewhere += f": {why}" * bool(why) + f". `telin explain OUT {plain(anywhere[0].paper)}` shows one"
        else:
            elsewhere = "results.csv has no such row"
        hint = self._nearest(kind, query, [one for one in among if one.ranked])
        return TelinError(f"--{kind} {plain(query)}: no board that is asked for has such a {kind}{hint} {elsewhere}.")

    def _name(self, kind: str, result: Result) -> str:
        name: str = self.models.of(result).name if kind == "model" else getattr(result, kind)
        return name

    def _named(self, kind: str, query: str, among: Sequence[Result], names: set[str]) -> list[Result]:
        if kind == "model" and (model := self.models.called(query)) and model.name in names:
            return [one for one in among if self.models.of(one) is model]
        if kind == "dataset":
            # MMLU-Pro is no answer to one who asks for an MMLU that is not ranked.
            same = self._same(kind, query, names) or self._same(kind, query, {one.dataset for one in self._all})
        else:
            same = set() if kind == "model" else self._same(kind, query, names)
        wanted = same or {name for name in names if has_words(name, query)}
        return [one for one in among if self._name(kind, one) in wanted]

    def _same(self, kind: str, query: str, names: set[str]) -> set[str]:
        spellings = [self._aliases.model_name(query)]
        if kind == "setting":
            spellings = [spelled_setting(one.name for one in find_settings(query))]
        elif kind == "dataset":
            key = name_key(query)
            spellings += (one.name for one in self._catalogue.benchmarks if key in map(name_key, one.aliases))
        keys = {_joined(words(text)) for text in (query, *spellings)} - {""}
        exact = {name for name in names if name and name.casefold() == query.strip().casefold()}
        return exact or {name for name in names if _joined(words(name)) in keys}

    def _nearest(self, kind: str, query: str, ranked: Sequence[Result]) -> str:
        counts = Counter(filter(None, (self._name(kind, one) for one in ranked)))
        likeness = {name: SequenceMatcher(None, query.lower(), name.lower()).ratio() for name in counts}
        names = sorted(counts, key=lambda name: (not has_words(name, query), -likeness[name], -counts[name], name))
        close = [name for name in names[:_NEAREST] if likeness[name] >= _LEAST_LIKENESS or has_words(name, query)]
        hint = f"; did you mean {' or '.join(map(plain, close))}?" if close else "."
        if nearest := close or names[:_NEAREST]:
            having = (one for name in nearest for one in ranked if self._name(kind, one) == name)
            hint += f" The nearest boards: {_boards(having)}."
        return hint


def _boards(results: Iterable[Result]) -> str:
    boards = list(dict.fromkeys(one.board for one in results))
    return "; ".join(map(board_label, boards[:_NEAREST])) + f" and {len(boards) - _NEAREST} more" * (
        len(boards) > _NEAREST
    )
