"""A reviewer's words for a board, spelled so that they lead to that board: "ImageNet-1K" opens no second ImageNet."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping

from telin.link.aliases import Aliases
from telin.link.facts import BOARD_TYPES, BoardNames
from telin.link.glossary import Glossary
from telin.link.names import Field, Name, name_key
from telin.link.proposals import dataset_name
from telin.link.resolve import Placement
from telin.link.settings import find_settings, find_splits, ranked_as, spelled_setting
from telin.records import EntityType

_WITH_DETAILS = re.compile(r"(.+?) ?\((.+)\)")

Names = Mapping[EntityType, str]


class Spelling:
    """For a run with no taxonomy."""

    def __init__(self, glossary: Glossary, aliases: Aliases, boards: Iterable[BoardNames]) -> None:
        self._glossary, self._aliases = glossary, aliases
        self._boards = defaultdict[tuple[str, str], list[BoardNames]](list)
        for board in sorted(boards):
            self._boards[self._key(Field.BENCHMARK, board[1]), self._key(Field.METRIC, board[2])].append(board)

    def of(self, names: Names, before: Placement) -> Names:
        """Those given, and those that follow from them. A board that they open is there for the next answer."""
        if not before.unranked and names.items() <= dict(zip(BOARD_TYPES, before.board, strict=True)).items():
            return names
        task, dataset, metric = (
            self._aliases.rewritten(names.get(kind, old)) for kind, old in zip(BOARD_TYPES, before.board, strict=True)
        )
        benchmark, dataset = self._dataset(dataset, before)
        task_name, uses = self._glossary.named(Field.TASK, task), self._glossary.uses(benchmark)
        of_task = [use for use in uses if name_key(use.task) == task_name.key]
        metric_name = self._glossary.named(Field.METRIC, metric)
        usual = (one.text for use in of_task or uses for one in self._glossary.metrics_of(use) if one == metric_name)
        board = task_name.text, dataset, next(usual, metric)

        alike = self._boards[self._key(Field.BENCHMARK, dataset), metric_name.key]
        is_reworded = EntityType.TASK in names and task != before.task
        if same_task := [one for one in alike if self._key(Field.TASK, one[0]) == task_name.key]:
            board = same_task[0]
        elif before.board in alike and not of_task:
            board = task_name.text, before.dataset, before.metric
        elif len(alike) == 1 and not of_task and (uses or not is_reworded):
            # A column that moves to a board takes that board's task.
            board = alike[0]
        elif not alike:
            if uses and not of_task and not is_reworded and dataset != before.dataset:
                board = uses[0].task or board[0], *board[1:]
            alike.append(board)
        spelled = zip(BOARD_TYPES, map(self._aliases.restored, board), before.board, strict=True)
        return {kind: name for kind, name, old in spelled if kind in names or name != old}

    def is_another_task(self, board: BoardNames) -> bool:
        """Whether its task is one that its benchmark is known to have, and so more than another wording."""
        benchmark = self._glossary.named(Field.BENCHMARK, board[1].partition(" (")[0])
        known = [use.task for use in self._glossary.uses(benchmark)]
        known += [
            one[0] for one in self._boards[self._key(Field.BENCHMARK, board[1]), self._key(Field.METRIC, board[2])]
        ]
        return name_key(board[0]) in map(name_key, known)

    def _dataset(self, text: str, before: Placement) -> tuple[Name, str]:
        """Its benchmark, and its name with no setting and no usual split in it."""
        benchmark, details = self._parted(text)
        if text == before.dataset or (
            before.column.benchmark.listed and not benchmark.listed and name_key(text) == before.column.subset.key
        ):
            return self._parted(before.dataset)[0], before.dataset
        usual = next((use.split for use in self._glossary.uses(benchmark)), "")
        if benchmark.key == before.column.benchmark.key:
            usual = before.column.usual_split
        subsets, split = [], ""
        for detail in details:
            if listed := self._glossary.subsets(benchmark).get(name_key(detail)):
                subsets.append(listed.text)
            elif named := _split(detail):
                split = ranked_as(named) * (ranked_as(named) != ranked_as(usual))
            elif not any(one[1:] == (0, len(detail)) for one in find_settings(detail)):
                subsets.append(detail)
        return benchmark, dataset_name(self._aliases.rewritten(benchmark.text), ", ".join(subsets), split)

    def _parted(self, text: str) -> tuple[Name, list[str]]:
        """The benchmark, and what is said of it: in brackets, or as in "RACE-high" and "SQuAD dev"."""
        if (whole := self._glossary.named(Field.BENCHMARK, text)).listed:
            return whole, []
        if parts := _WITH_DETAILS.fullmatch(text):
            benchmark, details = self._parted(parts[1])
            return benchmark, [*details, *filter(None, map(str.strip, parts[2].split(",")))]
        for gap in reversed(list(re.finditer(r"[-_ ,]+", text))):
            benchmark, rest = self._glossary.named(Field.BENCHMARK, text[: gap.start()]), text[gap.end() :]
            subsets = self._glossary.subsets(benchmark)
            if name_key(text) in subsets:
                return benchmark, [text]
            if name_key(rest) in subsets or (benchmark.listed and _split(rest)):
                return benchmark, [rest]
        return whole, []

    def _key(self, field: Field, text: str) -> str:
        return self._glossary.named(field, self._aliases.rewritten(text)).key


def split_of(dataset: str) -> str:
    """The one in its brackets."""
    parts = _WITH_DETAILS.fullmatch(dataset)
    return _split(parts[2].rpartition(", ")[2]) if parts else ""


def _split(text: str) -> str:
    return next((one.name.key for one in find_splits(text) if one[1:] == (0, len(text))), "")


def usual_setting(text: str) -> str:
    """ "Five shot, chain of thought" is "5-shot CoT". One with other words in it stays as it is."""
    found = list(find_settings(text))
    rest = "".join(sign for at, sign in enumerate(text) if not any(one.start <= at < one.end for one in found))
    is_plain = not name_key(rest.replace("+", "")) and len({one.name.base for one in found}) == len(found)
    return spelled_setting(one.name for one in found) if is_plain else text
