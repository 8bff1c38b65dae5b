"""A paper's labels as the right answers to the scorer's questions."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import replace
from decimal import Decimal

from telin.lab.evaluation.cell_labels import (
    MAIN,
    MINOR,
    UNLABELLED,
    Labelled,
    Labels,
    faults,
    is_dataset,
    is_metric,
    is_task,
    loose_key,
    shots,
    telling,
)
from telin.lab.training.linker.papers import TURNED
from telin.link.acronyms import abbreviates
from telin.link.glossary import Glossary
from telin.link.names import OURS, Field, name_key
from telin.link.proposals import dataset_name
from telin.link.propose.columns import Grid, Line, Value
from telin.link.propose.frames import ROLES, Frame, Label, Place
from telin.link.propose.naming import Candidate, Naming
from telin.link.propose.study import setting_of, subset_of
from telin.link.settings import find_settings, ranked_as
from telin.link.vocabulary import NO_NAME, WHOLE
from telin.read.tables.numbers import cell_parts
from telin.records import Cell, Paper, Role

NO_SCORE, MISNAMED, RIGHT = range(3)


class Truth:
    """Each answer is None where the labels do not say."""

    def __init__(self, name: str, paper: Paper, every: Labels, glossary: Glossary) -> None:
        self._glossary = glossary
        labels, last_page = every.by_paper[name.removesuffix(TURNED)], every.last_pages[name.removesuffix(TURNED)]
        if name.endswith(TURNED):
            kept = {f"T{item.number}" for item in paper.tables}
            labels = [replace(label, row=label.col, col=label.row) for label in labels if label.table in kept]
        printing = defaultdict(list)
        for item in (item for item in paper.tables if item.table.page <= last_page):
            for cell in item.table.cells:
                for index, part in enumerate(cell_parts(cell.text)):
                    for number in part[:1]:
                        printing[item.table.page, Decimal(number.value)].append((item.number, cell, index))
        # The labels outlive the grid that they were made on: each takes the nearest cell that prints its number.
        self._labels: dict[tuple[int, int, int, int], Labelled] = {}
        kinds = defaultdict(list)
        for label in labels:
            free = [
                (table, cell.row, cell.col, part)
                for table, cell, part in printing[label.page, label.score]
                if (table, cell.row, cell.col, part) not in self._labels
            ]
            if free:
                place = min(
                    free, key=lambda at: (f"T{at[0]}" != label.table, abs(at[1] - label.row) + abs(at[2] - label.col))
                )
                self._labels[place] = label
                kinds[place[0]].append(label.kind)
        self.kinds = {
            item.number: next((kind for kind in (MAIN, MINOR, UNLABELLED) if kind in kinds[item.number]), "")
            for item in paper.tables
            if item.table.page <= last_page
        }
        """For each labelled table; empty for one with no scores."""

    def has_results(self, table: int) -> bool:
        return self.kinds.get(table) in (MAIN, MINOR)

    def of_cells(self, table: int, cells: Iterable[Cell]) -> list[Labelled | None]:
        return [self._labels.get((table, cell.row, cell.col, 0)) for cell in cells]

    def _of_values(self, table: int, values: Iterable[Value]) -> list[Labelled]:
        found = (self._labels.get((table, value.cell.row, value.cell.col, value.part)) for value in values)
        return [label for label in found if label and label.kind != UNLABELLED]

    def role(self, frame: Frame, label: Label) -> int | None:
        if not self.has_results(table := frame.item.number):
            return ROLES.index(Role.COST) if self.kinds.get(table) == "" else None
        every = self.of_cells(table, label.values)
        if not (results := [one for one in every if one and one.kind != UNLABELLED]):
            return (
                None
                if any(every)
                else ROLES.index(Role.COST if label.place is Place.HEAD or len(every) > 1 else Role.NOTHING)
            )
        step = -(-len(results) // 6)
        role = Counter(self._role_for(label, one) for one in results[::step]).most_common(1)[0][0]
        # The lines of an ablation are labelled with less care.
        unclear = role is Role.NOTHING and results[0].kind == MINOR and label.place is not Place.HEAD
        return None if unclear else ROLES.index(role)

    def _role_for(self, label: Label, one: Labelled) -> Role:
        own, key, fields = (
            set(telling(label.text)),
            name_key(label.text),
            {found.name.field: found.name for found in label.found},
        )
        if not key:
            return Role.NOTHING

        def is_in(names: Iterable[str]) -> bool:
            return any(name and (set(telling(name)) <= own or name_key(name) == key) for name in names)

        def is_part(names: Iterable[str]) -> bool:
            return any(2 * len(own.intersection(telling(name))) > len(own) for name in names)

        if any(key == name_key(name) for name in one.model):
            return Role.MODEL
        if is_in(one.dataset) or (Field.BENCHMARK in fields and self._is_benchmark(fields[Field.BENCHMARK].text, one)):
            return Role.MODEL if is_part(one.model) and is_in(one.model) else Role.BENCHMARK
        if any(key == name_key(name) for name in one.subset):
            return Role.SUBSET
        if (
            is_in(one.model) or is_part(one.model) or (label.place is Place.ROW and OURS.search(label.text) and one.own)
        ) and not is_metric(label.text, one):
            return Role.MODEL
        if (
            is_in(one.metric)
            or loose_key(label.text) in map(loose_key, one.metric)
            or (Field.METRIC in fields and self._is_metric(fields[Field.METRIC].text, one))
        ):
            return Role.METRIC
        if is_in(one.subset) or is_part(one.subset):
            return Role.SUBSET
        if Field.SETTING in fields or is_part([one.setting]):
            return Role.SETTING
        if Field.SPLIT in fields and one.split:
            return Role.SPLIT
        for role, names in ((Role.BENCHMARK, one.dataset), (Role.METRIC, one.metric), (Role.SUBSET, one.subset)):
            if is_part(names) or (
                label.place is Place.HEAD and any(abbreviates(key, name_key(name)) for name in names)
            ):
                return role
        return (
            Role.SUBSET
            if label.place is Place.HEAD and WHOLE.fullmatch(NO_NAME.sub("", label.text).strip(" ."))
            else Role.NOTHING
        )

    def _is_benchmark(self, text: str, label: Labelled) -> bool:
        listed = self._glossary.named(Field.BENCHMARK, text)
        return is_dataset(text, label) or any(
            self._glossary.named(Field.BENCHMARK, name) == listed for name in label.dataset
        )

    def _is_metric(self, text: str, label: Labelled) -> bool:
        listed = self._glossary.named(Field.METRIC, text)
        return is_metric(text, label) or any(
            self._glossary.named(Field.METRIC, name) == listed for name in label.metric
        )

    def name(self, candidate: Candidate) -> int | None:
        if not (labels := self._of_values(candidate.column.table, candidate.column.values)):
            return None
        label, name = labels[len(labels) // 2], candidate.name
        match name.field:
            case Field.BENCHMARK:
                with_subset = (
                    any(label.subset)
                    and not name.listed
                    and not any(loose_key(name.text) == loose_key(one) for one in label.dataset)
                )
                in_column = any(
                    is_dataset(f"{name.text} {piece.label.text}", label) for piece in candidate.column.pieces
                )
                return int(
                    (self._is_benchmark(name.text, label) and not with_subset and not name.text.endswith(")"))
                    or (in_column and name.listed)
                )
            case Field.METRIC:
                is_subset = any(name.key == name_key(one) for one in label.subset)
                return None if label.metric == ("?",) else int(self._is_metric(name.text, label) and not is_subset)
            case Field.SUBSET:
                own = set(telling(name.text))
                said = {word for one in label.subset for word in telling(one)}
                spelled = any(
                    abbreviates(name.key, name_key(one)) or abbreviates(name_key(one), name.key)
                    for one in label.subset
                    if one
                )
                in_dataset = candidate.span and any(
                    name_key(one).endswith(name.key) and name_key(one) != name.key for one in label.dataset
                )
                return int(bool(own & said or spelled or in_dataset or (candidate.span and said and name.listed)))
            case Field.SPLIT:
                return int(ranked_as(name.key).partition("-")[0] == label.split)
            case Field.SETTING:
                stated = {found.name for found in find_settings(label.setting)}
                return int(name in stated or bool(shots(name.text) & shots(label.setting)))
            case Field.TASK:
                return int(is_task(name.text, label)) if any(label.task) else None

    def own(self, line: Line) -> int | None:
        labels = self._of_values(line.values[0].column.table, line.values)
        return int(labels[0].own) if labels else None

    def comparison(self, grid: Grid) -> int | None:
        return int(self.kinds[number] == MAIN) if self.has_results(number := grid.frame.item.number) else None

    def right(self, value: Value, naming: Naming) -> int | None:
        if (table := value.column.table) not in self.kinds:
            return None
        if not (label := self._labels.get((table, value.cell.row, value.cell.col, value.part))):
            return NO_SCORE
        benchmark, metric = (
            name.text if (name := naming.name(field)) else "" for field in (Field.BENCHMARK, Field.METRIC)
        )
        if label.kind == UNLABELLED:
            return MISNAMED if self.kinds[table] == UNLABELLED and not benchmark else None
        # Two spellings of one listed name are the same to a reader.
        benchmark = (
            label.dataset[0]
            if benchmark and not subset_of(naming) and not any(label.subset) and self._is_benchmark(benchmark, label)
            else benchmark
        )
        metric = label.metric[0] if metric and self._is_metric(metric, label) else metric
        wrong = faults(
            dataset_name(benchmark, subset_of(naming)), metric, value.line.model, setting_of(value, naming), label
        )
        return MISNAMED if wrong else RIGHT
