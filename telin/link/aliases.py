"""A user's word on which names are one entity, and which are two.

Both are done to the papers' text before linking, so that they hold wherever a name is read. An alias is rewritten as
its name. A name that must stay apart is rewritten as a stand-in that resembles nothing, and restored in the results.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache, partial
from typing import TypeVar

from telin.link.acronyms import find_acronyms
from telin.link.catalogue import Catalogue, pattern_key
from telin.link.names import name_key
from telin.read.tables.numbers import parse_numbers
from telin.records import Cell, Mention, NumericTuple, Paper, PaperTable, Sentence

_STAND_IN = re.compile("zqx[a-j]+xqz", re.IGNORECASE)
_LONGEST_ACRONYM = 3
_GAP = r"[\s\-–_]*"
_KIND_OF_NAME = re.compile(
    r"^the\s+|(?:[\s-]+(?:data ?sets?|benchmarks?|corpus|corpora|database|data|sets?|tasks?))+$", re.IGNORECASE
)
_START, _FEW = 4, 100

Texted = TypeVar("Texted", Cell, Mention, Sentence)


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
        """What is wrong with these rows; empty if nothing is."""
        names: dict[str, Alias] = {}
        for row in (row for row in self.rows if row.same):
            if _folded((one := names.setdefault(_folded(row.alias), row)).name) != _folded(row.name):
                return f"'{row.alias}' is already an alias of '{one.name}'"
        for one in self._rewriting:
            if not one.same and self._names[_folded(one.name)] == self._names[_folded(one.alias)]:
                return f"'{one.name}' and '{one.alias}' would be both one name and two"
        return ""

    def bearing_on(self, folded: str) -> list[tuple[str, str, str]]:
        """All that decides how a paper with this `folded_text` is rewritten, and restored."""
        return sorted(
            (text, self._rewritings[_folded(text)], self._names[_folded(text)]) for text in self._occurring(folded)
        )

    def rewritten(self, text: str) -> str:
        spellings = self._occurring(_folded(text).casefold()) if self._rewriting else None
        return self._rewritten(text, _pattern(spellings)) if spellings else text

    def as_typed(self, benchmark: str) -> str:
        """The linker takes a word such as "Corpus" off a name, but not off one that the user has spelled."""
        return self._typed.get(name_key(benchmark), benchmark)

    def restored(self, text: str) -> str:
        return _STAND_IN.sub(lambda found: self._originals.get(found[0].upper(), found[0]), text) if self.rows else text

    def model_name(self, name: str) -> str:
        """A model's name may be put together from several cells, of which none is the alias."""
        return self.restored(self.rewritten(name))

    def keeps_apart(self, model: str) -> bool:
        return model in self._apart[0] or _folded(model) in self._apart[1]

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
        if not self.rows or not self._occurring(folded := folded_text(paper)):
            return paper
        # Once its long form is rewritten, an acronym no longer spells it.
        shortened = (
            Alias(self._names[_folded(long)], short, True)
            for short, long in find_acronyms(one.text for one in paper.sentences).items()
            if self.rewritten(long) != long and _folded(long) in self._names and _folded(short) not in self._names
        )
        return (Aliases((*self.rows, *more)) if (more := list(shortened)) else self)._applied_to(paper, folded)

    def _applied_to(self, paper: Paper, folded: str) -> Paper:
        rewritten = partial(self._rewritten, pattern=_pattern(self._occurring(folded)))

        def changed(cells: Iterable[Cell]) -> tuple[Cell, ...]:
            return tuple(cell if parse_numbers(cell.text) else _with_text(cell, rewritten(cell.text)) for cell in cells)

        def table(item: PaperTable) -> PaperTable:
            grid = replace(item.table, cells=changed(item.table.cells), caption=rewritten(item.table.caption))
            tuples = tuple(NumericTuple(one.cell, changed(one.descriptions)) for one in item.tuples)
            return replace(item, table=grid, tuples=tuples)

        return replace(
            paper,
            sentences=tuple(_with_text(one, rewritten(one.text)) for one in paper.sentences),
            tables=tuple(map(table, paper.tables)),
            mentions=tuple(_with_text(one, rewritten(one.text)) for one in paper.mentions),
        )

    def _rewritten(self, text: str, pattern: re.Pattern[str]) -> str:
        return pattern.sub(lambda found: self._rewritings.get(_folded(found[0]), found[0]), text)

    def _occurring(self, folded: str) -> frozenset[str]:
        """The spellings that may be in a text. A pattern of thousands would be slow."""
        starts: Iterable[str] = self._spellings
        if len(self._spellings) > _FEW:
            starts = {folded[at : at + size] for size in range(1, _START + 1) for at in range(len(folded))}
        found = (one for start in starts for one in self._spellings.get(start, ()))
        return frozenset(text for key, text in found if key in folded)

    @cached_property
    def _spellings(self) -> dict[str, list[tuple[str, str]]]:
        """Each folded and as it is written, by its start."""
        spellings = defaultdict(list)
        for text in {text for row in self._rewriting for text in (row.name, row.alias)}:
            key = _folded(text).casefold()
            spellings[key[:_START]].append((key, text))
        return dict(spellings)

    @cached_property
    def _apart(self) -> tuple[set[str], set[str]]:
        return {row.alias for row in self.rows if row.parts_spellings}, set(map(_folded, self._originals.values()))

    @cached_property
    def _typed(self) -> dict[str, str]:
        names = dict.fromkeys(self._names[_folded(row.name)] for row in self.rows if row.same)
        bare = ((name_key(_KIND_OF_NAME.sub("", name)), name) for name in names if _KIND_OF_NAME.search(name))
        return {key: name for key, name in bare if key and key not in self._names}

    @cached_property
    def _rewriting(self) -> list[Alias]:
        return [row for row in self.rows if not row.parts_spellings]

    @cached_property
    def _names(self) -> dict[str, str]:
        """For each spelling, the name that it comes to."""
        names = {_folded(text): text for row in self._rewriting for text in (row.alias, row.name)}
        names |= {_folded(row.alias): row.name for row in self.rows if row.same}
        keys = {name: _folded(name) for name in names.values()}
        # Each round doubles the steps that a chain of aliases is followed.
        for _ in range(len(self.rows).bit_length() + 1):
            names, before = {spelling: names[keys[name]] for spelling, name in names.items()}, names
            if names == before:
                break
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


def folded_text(paper: Paper) -> str:
    """All that aliases rewrite, in the form in which they are sought."""
    cells = {cell for item in paper.tables for one in item.tuples for cell in one.descriptions}
    cells.update(cell for item in paper.tables for cell in item.table.cells)
    texts = [one.text for some in (paper.sentences, paper.mentions) for one in some]
    texts += sorted({*(cell.text for cell in cells), *(item.table.caption for item in paper.tables)})
    return _folded("|".join(texts)).casefold()


def _with_text(record: Texted, text: str) -> Texted:
    return record if text == record.text else replace(record, text=text)


@lru_cache(maxsize=1 << 10)
def _pattern(spellings: frozenset[str]) -> re.Pattern[str]:
    """The longest first, and never the start of a longer name: "SST" is not found in "SST-2"."""
    loose = "|".join(map(_spellings, sorted(spellings, key=lambda text: (-len(text), text))))
    return re.compile(rf"(?<![^\W_])(?:{loose})(?![^\W_]|[-.]\d)", re.IGNORECASE)


def _spellings(text: str) -> str:
    """A pattern. A short acronym keeps its capitals, or IS would be every "is"."""
    if text.isupper() and text.isalpha() and len(text) <= _LONGEST_ACRONYM:
        return f"(?-i:{text})"
    return _GAP.join(map(re.escape, re.findall(r"[^\W\d_]+|\d+|[^\s\-–_]", text)))


def _folded(text: str) -> str:
    return "".join(text.split()).replace("-", "").replace("–", "").replace("_", "").lower()
