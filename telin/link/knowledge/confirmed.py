"""The knowledge base under a reviewer's types. Only the tables that they reach are labelled again."""

from collections import defaultdict
from collections.abc import Hashable, Mapping
from dataclasses import replace

from telin.link.knowledge.answers import Facts, PaperFacts
from telin.link.knowledge.base import KnowledgeBase, learn_from_headers
from telin.link.knowledge.headers import Header
from telin.link.knowledge.lexicon import Lexicon, can_be_name, entity_words
from telin.link.knowledge.tables import LabelledTable, label_table
from telin.records import EntityType

TableId = tuple[str, int]


class Propagation:
    """The outcome depends on the answers alone, not on their order or on those that were undone."""

    def __init__(self, base: KnowledgeBase) -> None:
        self._base = base
        self._tables = {(table.paper, table.item.number): table for table in (*base.tables, *base.ruled_out)}
        self._with_key: defaultdict[str, set[TableId]] = defaultdict(set)
        self._texts: dict[TableId, str] = {}
        self._labelled: dict[Hashable, LabelledTable] = {}

    def confirmed(self, facts: Facts) -> tuple[KnowledgeBase, dict[str, Hashable]]:
        """Also, for each paper that the answers reach, a value that changes whenever its labels may have."""
        if not (facts.types or facts.papers):
            return self._base, {}
        self._index()
        lexicon, base_types = self._base.lexicon.copy(), self._base.lexicon.types
        for (paper, text), kind in facts.types.items():
            if can_be_name(text):
                lexicon.confirm(paper, text, kind)
        answered = {(name, table) for name, of in facts.papers.items() for table in of.answered}
        touched: dict[TableId, LabelledTable] = {}
        reaching: defaultdict[TableId, set[tuple[str, EntityType]]] = defaultdict(set)
        news = {key for key, kind in lexicon.confirmed.items() if base_types.get(key) is not kind}
        waiting = {table for table in answered if table in self._tables}
        while news or waiting:
            for key in news:
                for table in self._reached_by(key):
                    reaching[table].add((key, lexicon.types[key]))
                    waiting.add(table)
            for table in sorted(waiting):
                touched[table] = self._label(table, facts.of(table[0]), frozenset(reaching[table]), lexicon)
            teaching = [touched[table] for table in sorted(waiting) if touched[table].holds_results]
            news = {
                key for key in learn_from_headers(teaching, lexicon) if base_types.get(key) is not lexicon.types[key]
            }
            waiting = set()
        tables = [
            touched.get(place, table)
            for place, table in sorted(self._tables.items())
            if place in answered or not table.holds_other_content
        ]
        stamps = defaultdict(set)
        for place, labelled in touched.items():
            original = self._tables[place]
            if _labels(labelled) != _labels(original) or (place in answered and original.holds_other_content):
                stamps[place[0]].add((place[1], _labels(labelled)))
        return replace(self._base, lexicon=lexicon, tables=tables), {name: frozenset(of) for name, of in stamps.items()}

    def _index(self) -> None:
        for place, table in self._tables.items() if not self._texts else ():
            cells = [cell.text for header in table.headers for cell in header.header.cells]
            for text in cells:
                self._with_key[self._base.lexicon.key(table.paper, text)].add(place)
            self._texts[place] = "".join(entity_words(table.around.caption))

    def _reached_by(self, key: str) -> set[TableId]:
        return self._with_key.get(key, set()) | {place for place, text in self._texts.items() if key in text}

    def _label(
        self, place: TableId, facts: PaperFacts, reaching: frozenset[tuple[str, EntityType]], lexicon: Lexicon
    ) -> LabelledTable:
        table = self._tables[place]
        typed = {(key.row, key.col): kind for key, kind in facts.header_types.items() if key.table == place[1]}
        marked = tuple((text, kind) for (number, text), kind in facts.in_captions.items() if number == place[1])
        if (stamp := (place, reaching, frozenset(typed.items()), marked)) not in self._labelled:
            headers = [_with_type(one.header, typed) for one in table.headers]
            names = self._base.paper_names[table.paper]
            labelled = label_table(table.paper, table.item, table.around, headers, names, lexicon)
            self._labelled[stamp] = replace(labelled, marked=marked)
        return self._labelled[stamp]


def _with_type(header: Header, typed: Mapping[tuple[int, int], EntityType]) -> Header:
    kinds = [typed[cell.row, cell.col] for cell in header.cells if (cell.row, cell.col) in typed]
    return replace(header, confirmed=kinds[-1]) if 2 * len(kinds) > len(header.cells) else header


def _labels(table: LabelledTable) -> Hashable:
    headers = tuple((one.type, one.header.confirmed, tuple(one.own_types.values())) for one in table.headers)
    return headers, table.in_caption, table.marked
