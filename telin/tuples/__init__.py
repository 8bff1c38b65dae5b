"""Each number of a table with the cells that describe it."""

from typing import TYPE_CHECKING, Protocol

from telin.records import NumericTuple, Table

if TYPE_CHECKING:
    from telin.pdf import Page


class TupleExtractor(Protocol):
    def extract(self, table: Table, page: "Page") -> tuple[NumericTuple, ...]:
        """The table's tuples, by row and column. `page` is there for a model that looks at the table."""
        ...
