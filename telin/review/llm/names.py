"""The names that a reply may give: those of the paper and of the catalogue."""

import re
from collections.abc import Iterable, Set
from itertools import accumulate

from telin.link.glossary import Glossary
from telin.link.names import Field, name_key, name_words, words
from telin.link.settings import find_settings, find_splits
from telin.link.taxonomy import Taxonomy
from telin.read.entities.citations import without_citations
from telin.records import Paper
from telin.review.llm.meanings import Meaning
from telin.review.llm.protocol import Says

LONGEST_NAME = 120
_LISTED_AS = {Says.DATASET: Field.BENCHMARK, Says.METRIC: Field.METRIC, Says.TASK: Field.TASK}
_MAY_BE_EMPTY = (Says.SUBSET, Says.SPLIT, Says.SETTING)
_BETWEEN_PIECES = re.compile(r"[\s,;/()+]+|(?<=[^\W\d])-(?=\d)")


class RefusedError(Exception):
    """Why a name is not taken."""


class Phrases:
    """Runs of whole words, however they are spaced, hyphenated or capitalised."""

    def __init__(self, texts: Iterable[str]) -> None:
        # A label's key drops what looks like a citation, as in "Pascal (2012)".
        found = [word for text in texts for form in {name_words(text), tuple(words(text))} for word in (*form, "\n")]
        self._text, self._edges = "".join(found), {0, *accumulate(map(len, found))}

    def __contains__(self, name: str) -> bool:
        key = name_key(name)
        places = re.finditer(f"(?={re.escape(key)})", self._text) if key else ()
        return any({one.start(), one.start() + len(key)} <= self._edges for one in places)


class Names:
    def __init__(
        self,
        paper: Paper,
        proposed: Iterable[Meaning],
        glossary: Glossary,
        taxonomy: Taxonomy | None,
        shared: Set[tuple[str, str, str]],
    ) -> None:
        """`shared` are the boards on which other papers stand."""
        tables = [item.table for item in paper.tables]
        self._printed = Phrases(
            {
                paper.title,
                *(sentence.text for sentence in paper.sentences),
                *(table.caption for table in tables),
                *(cell.text for table in tables for cell in table.cells),
                *(name for one in proposed for name in (one.dataset, one.subset, one.metric, one.task, one.model)),
            }
        )
        self._glossary, self._taxonomy, self._shared = glossary, taxonomy, shared

    def accepted(self, field: Says, name: str, dataset: str) -> str:
        """As it is to be stored. `dataset` is that of the number which gets the name."""
        if not name and field in _MAY_BE_EMPTY:
            return ""
        if len(name) > LONGEST_NAME or not name_key(name):
            raise RefusedError("it is no name")
        if self._taxonomy and field not in (Says.SETTING, Says.MODEL):
            boards = self._taxonomy.boards if field in _LISTED_AS else ()
            spellings: set[str] = {getattr(board, field) for board in boards}
            if listed := {text for text in spellings if name_key(text) == name_key(name)}:
                return min(listed, key=lambda text: (text != name, text))
            raise RefusedError("the taxonomy does not have it")
        if field is Says.SPLIT:
            if split := next(find_splits(name), None):
                return split.name.text
            raise RefusedError("it is none of dev, test and train")
        if field is Says.SUBSET:
            subsets = self._glossary.subsets(self._glossary.named(Field.BENCHMARK, dataset))
            if subset := subsets.get(name_key(name)):
                return subset.text
        if not self._is_known(field, name):
            raise RefusedError("it is neither in the paper nor in the catalogue")
        # Names are compared without these, so anything could hide in one.
        return without_citations(name)

    def may_have_task(self, task: str, before: Meaning) -> bool:
        """Other words for a task would part a table from the other papers on its board."""
        uses = self._glossary.uses(self._glossary.named(Field.BENCHMARK, before.dataset))
        is_listed = bool(self._taxonomy) or name_key(task) in {name_key(use.task) for use in uses}
        return is_listed or (before.task, before.whole_dataset, before.metric) not in self._shared

    def _is_known(self, field: Says, name: str) -> bool:
        if name in self._printed or (field in _LISTED_AS and self._glossary.named(_LISTED_AS[field], name).listed):
            return True
        if field in (Says.DATASET, Says.TASK):
            return False
        # "Zero-shot" in a caption is the setting "0-shot".
        for found in reversed([*find_settings(name)] if field is Says.SETTING else []):
            name = f"{name[: found.start]} {name[found.end :]}"
        return all(
            piece in self._printed or (field is Says.METRIC and self._glossary.named(Field.METRIC, piece).listed)
            for piece in _BETWEEN_PIECES.split(name)
            if name_key(piece)
        )
