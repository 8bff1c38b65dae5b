"""A user's word on which names are one entity, and which are two.

Both are done to the papers' text before linking, so that they hold wherever a name is read. An alias is rewritten as
its name. A name that must stay apart is rewritten as a stand-in that resembles nothing, and restored in the results.
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from telin.link.acronyms import find_acronyms
from telin.link.catalogue import Catalogue, pattern_key
from telin.link.names import name_key
from telin.read.tables.numbers import parse_numbers
from telin.records import Cell, NumericTuple, Paper, PaperTable

_STAND_IN = re.compile("zqx[a-j]+xqz", re.IGNORECASE)
_LONGEST_ACRONYM = 3
_GAP = r"[\s\-–_]*"


@dataclass(frozen=True)
class Alias:
    name: str
    alias: str
    same: bool

    @property
    def parts_spellings(self) -> bool:
        """Two models may differ in no more than capitals or a hyphen: such a row rewrites nothing."""
        return not self.same and self.name != self.alias and _folded(self.name) == _folded(self.alias)


@dataclass(frozen=True)
class Aliases:
    rows: tuple[Alias, ...] = ()

    def overridden_by(self, later: Sequence[Alias]) -> "Aliases":
        pairs: dict[frozenset[str], Alias] = {}
        for row in (*self.rows, *later):
            pairs.pop(pair := frozenset((_folded(row.name), _folded(row.alias))), None)
            pairs[pair] = row
        return Aliases(tuple(pairs.values())) if later else self

    def conflict(self) -> str:
        """What is wrong with the last row, given those before it; empty if nothing is."""
        *earlier, last = self.rows
        for one in earlier if last.same else ():
            if one.same and _folded(one.alias) == _folded(last.alias) and _folded(one.name) != _folded(last.name):
                return f"'{last.alias}' is already an alias of '{one.name}'"
        for one in self._rewriting:
            if not one.same and self._names[_folded(one.name)] == self._names[_folded(one.alias)]:
                return f"'{one.name}' and '{one.alias}' would be both one name and two"
        return ""

    def rewritten(self, text: str) -> str:
        if not self._rewriting:
            return text
        return self._pattern.sub(lambda found: self._rewritings.get(_folded(found[0]), found[0]), text)

    def restored(self, text: str) -> str:
        return _STAND_IN.sub(lambda found: self._originals.get(found[0].upper(), found[0]), text) if self.rows else text

    def model_name(self, name: str) -> str:
        """A model's name may be put together from several cells, of which none is the alias."""
        return self.restored(self.rewritten(name))

    def keeps_apart(self, model: str) -> bool:
        as_written = (row.alias for row in self.rows if row.parts_spellings)
        return model in as_written or _folded(model) in map(_folded, self._originals.values())

    def stand_ins(self, catalogue: Catalogue) -> Catalogue:
        """A parted benchmark or metric is still one, and ranks as before."""
        parted = {name_key(name): stand_in for stand_in, name in self._originals.items()}
        return (
            Catalogue(
                tuple(
                    replace(one, name=parted[key], aliases=())
                    for one in catalogue.benchmarks
                    for key in parted.keys() & map(name_key, (one.name, *one.aliases))
                ),
                tuple(
                    replace(one, name=parted[key], aliases=(), complement="")
                    for one in catalogue.metrics
                    for key in parted.keys() & map(pattern_key, (one.name, *one.aliases))
                ),
            )
            if parted
            else Catalogue()
        )

    def applied_to(self, paper: Paper) -> Paper:
        if not self.rows:
            return paper
        # Once its long form is rewritten, an acronym no longer spells it.
        shortened = (
            Alias(self._names[_folded(long)], short, True)
            for short, long in find_acronyms(one.text for one in paper.sentences).items()
            if self.rewritten(long) != long and _folded(long) in self._names and _folded(short) not in self._names
        )
        return Aliases((*self.rows, *shortened))._applied_to(paper)

    def _applied_to(self, paper: Paper) -> Paper:
        return replace(
            paper,
            sentences=tuple(replace(one, text=self.rewritten(one.text)) for one in paper.sentences),
            tables=tuple(map(self._applied_to_table, paper.tables)),
            mentions=tuple(replace(one, text=self.rewritten(one.text)) for one in paper.mentions),
        )

    def _applied_to_table(self, item: PaperTable) -> PaperTable:
        def changed(cells: Iterable[Cell]) -> tuple[Cell, ...]:
            return tuple(
                cell if parse_numbers(cell.text) else replace(cell, text=self.rewritten(cell.text)) for cell in cells
            )

        table = replace(item.table, cells=changed(item.table.cells), caption=self.rewritten(item.table.caption))
        return replace(
            item, table=table, tuples=tuple(NumericTuple(one.cell, changed(one.descriptions)) for one in item.tuples)
        )

    @cached_property
    def _rewriting(self) -> list[Alias]:
        return [row for row in self.rows if not row.parts_spellings]

    @cached_property
    def _names(self) -> dict[str, str]:
        """For each spelling, the name that it comes to."""
        names = {_folded(text): text for row in self._rewriting for text in (row.alias, row.name)}
        names |= {_folded(row.alias): row.name for row in self.rows if row.same}
        for _ in self.rows:
            names = {spelling: names[_folded(name)] for spelling, name in names.items()}
        return names

    @cached_property
    def _originals(self) -> dict[str, str]:
        apart = dict.fromkeys(self._names[_folded(row.alias)] for row in self._rewriting if not row.same)
        letters = str.maketrans("0123456789", "ABCDEFGHIJ")
        return {f"ZQX{str(number).translate(letters)}XQZ": name for number, name in enumerate(apart)}

    @cached_property
    def _rewritings(self) -> dict[str, str]:
        stand_ins = {name: stand_in for stand_in, name in self._originals.items()}
        return {spelling: stand_ins.get(name, name) for spelling, name in self._names.items()}

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        """The longest first, and never the start of a longer name: "SST" is not found in "SST-2"."""
        spellings = {text for row in self._rewriting for text in (row.name, row.alias)}
        loose = "|".join(map(_spellings, sorted(spellings, key=lambda text: (-len(text), text))))
        return re.compile(rf"(?<![^\W_])(?:{loose})(?![^\W_]|[-.]\d)", re.IGNORECASE)


def _spellings(text: str) -> str:
    """A pattern. A short acronym keeps its capitals, or IS would be every "is"."""
    if text.isupper() and text.isalpha() and len(text) <= _LONGEST_ACRONYM:
        return f"(?-i:{text})"
    return _GAP.join(map(re.escape, re.findall(r"[^\W\d_]+|\d+|[^\s\-–_]", text)))


def _folded(text: str) -> str:
    return re.sub(_GAP, "", text).lower()
