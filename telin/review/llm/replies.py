"""A reply as answers. Whatever it says, they cover only numbers of its own table, and hold no score."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cache
from typing import Any, NamedTuple

from telin.link.facts import Answer, Kind
from telin.link.glossary import Glossary
from telin.link.names import name_key, plain_label
from telin.records import EntityType
from telin.review.actions import Subject
from telin.review.llm.meanings import Meaning, dataset_parts
from telin.review.llm.names import LONGEST_NAME, Names, RefusedError
from telin.review.llm.places import Place, selected
from telin.review.llm.protocol import Label, Reply, Says, Verdict
from telin.review.llm.questions import covering, one_line

_REFERENCE = re.compile(r"\{([rc])(\d{1,4})\}")
_MARKS: dict[Says, dict[str, Any]] = {
    Says.OWN: {"own": True},
    Says.QUOTED: {"own": False},
    Says.SKIP: {"is_result": False},
    Says.KEEP: {"is_result": True},
    Says.UNRANKED: {"ranked": False},
}
_OF_A_DATASET = (Says.DATASET, Says.SUBSET, Says.SPLIT)


class _Change(NamedTuple):
    kind: Kind
    type: EntityType | None = None
    text: str = ""


class Labelling:
    """A table's meanings, as one label after another corrects them."""

    def __init__(
        self, subject: Subject, before: Mapping[Place, Meaning], names: Names, glossary: Glossary | None
    ) -> None:
        """With no glossary, as under a taxonomy, a dataset's name is not taken apart."""
        self._subject, self._before, self._names, self._glossary = subject, before, names, glossary
        self._accepted, self._cells = cache(names.accepted), covering(subject.item.table)
        self._after = {place: replace(one, ranked=True) for place, one in before.items()}
        self._disputed = defaultdict[Place, set[Says]](set)
        """The fields whose last name was refused: the model doubts the proposal, and offers nothing in its place."""
        self._stated = defaultdict[Place, set[Says]](set)
        self.refusals: dict[str, None] = {}

    def answers(self, reply: Reply) -> list[Answer]:
        anchor = self._subject.anchor
        if reply.table in (Verdict.NO_RESULTS, Verdict.CANNOT_TELL):
            return [Answer(Kind.NO_RESULTS if reply.table is Verdict.NO_RESULTS else Kind.SKIP, anchor)]
        # What is a score is settled before any name is taken from a cell.
        labels = (Label(one.at, name_key(one.set), one.to) for one in reply.labels)
        for label in sorted(labels, key=lambda label: label.set not in _MARKS):
            self._label(label)
        places = defaultdict(list)
        for place in self._before:
            for change in self._changes(place, reply.table):
                places[change].append(place)
        # That a number stays off the boards must follow the names that would put it on one.
        changes = sorted(places, key=lambda change: change.kind is Kind.UNRANK)
        answers = [Answer(one.kind, anchor, self._subject.anchors(places[one]), one.type, one.text) for one in changes]
        return [*answers, Answer(Kind.DONE, anchor)]

    def _label(self, label: Label) -> None:
        if label.set not in set(Says):
            self._refuse("the field", label.set, "there is none of that name")
            return
        field, places = Says(label.set), selected(label.at, self._before)
        if not places:
            self._refuse(f"the {field} at", label.at, "no number is there")
        for place in places:
            if field in _MARKS:
                self._after[place] = replace(self._after[place], **_MARKS[field])
                continue
            name = label.to or ""
            try:
                name = self._filled(name, place)
                self._after[place] = replace(self._after[place], **self._named(field, name, self._after[place]))
                self._disputed[place].discard(field)
                self._stated[place].add(field)
            except RefusedError as error:
                self._disputed[place].add(field)
                if self._after[place].is_result:
                    self._refuse(f"the {field}", name, str(error))

    def _named(self, field: Says, name: str, meaning: Meaning) -> dict[str, Any]:
        given = {field: name}
        if field is Says.DATASET and self._glossary:
            # As boards show it: "MMLU (STEM)".
            parts = zip(_OF_A_DATASET, dataset_parts(name, self._glossary), strict=True)
            given |= {one: part for one, part in parts if part}
        dataset = given.get(Says.DATASET, meaning.dataset)
        return {one.value: self._accepted(one, text, dataset) for one, text in given.items()}

    def _filled(self, template: str, place: Place) -> str:
        def text(found: re.Match[str]) -> str:
            cell = self._cells.get((int(found[2]), place[1]) if found[1] == "r" else (place[0], int(found[2])))
            if cell and (number := self._after.get((cell.row, cell.col, 0))) and number.is_result:
                raise RefusedError("it would take a score for a name")
            return plain_label(cell.text) if cell and any(map(str.isalnum, cell.text)) else ""

        return one_line(_REFERENCE.sub(text, template))

    def _refuse(self, what: str, text: str, why: str) -> None:
        quoted = f"'{one_line(text)}'" if len(text) <= LONGEST_NAME else f"of {len(text)} characters"
        self.refusals[f"{what} {quoted} is refused: {why}"] = None

    def _changes(self, place: Place, verdict: Verdict) -> Iterator[_Change]:
        before, after, disputed = self._before[place], self._after[place], self._disputed[place]
        if not after.is_result:
            yield from [_Change(Kind.REJECT)] * before.is_result
            return
        yield from [_Change(Kind.RESTORE)] * (not before.is_result)
        # Half of a dataset's name could open a board that nobody meant.
        dataset = (before if disputed.intersection(_OF_A_DATASET) else after).whole_dataset
        names = {EntityType.DATASET: dataset, EntityType.METRIC: after.metric}
        changed = {
            kind: name
            for (kind, name), old in zip(names.items(), (before.whole_dataset, before.metric), strict=True)
            if name != old
        }
        belongs = verdict is Verdict.COMPARISON and after.ranked and after.split != "train"
        # Silence ranks nothing: a weak model finds every proposal right.
        is_named = before.ranked or self._stated[place] >= {Says.DATASET, Says.METRIC}
        vouched = belongs and is_named and all(names.values()) and disputed <= {Says.TASK, Says.SETTING}
        task = after.task if after.task != before.task else ""
        if task and not changed and not self._names.may_have_task(task, before):
            self._refuse("the task", task, "other papers stand on that board, and a person must reword it")
            task = ""
        # Both names together rank a number. Under a taxonomy, an unchanged one may be none of its own.
        if vouched and self._glossary and (changed or not (before.ranked or before.misread)):
            changed = names
        changes = [_Change(Kind.NAME, kind, name) for kind, name in changed.items()]
        changes += [_Change(Kind.NAME, EntityType.TASK, task)] * bool(task)
        changes += [_Change(Kind.SETTING, text=after.setting)] * (after.setting != before.setting)
        changes += [_Change(Kind.MODEL, text=after.model)] * (after.model != before.model)
        changes += [_Change(Kind.OWN if after.own else Kind.QUOTED)] * (after.own != before.own)
        yield from changes
        if (not belongs) if before.ranked else (not vouched and (changes or not before.is_result)):
            yield _Change(Kind.UNRANK)
