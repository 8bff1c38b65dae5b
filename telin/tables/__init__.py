"""From a table's region to its cells, and from a cell to its numbers.

The reader is imported when it is first asked for, so that light commands can use `numbers` at no cost.
"""

from typing import TYPE_CHECKING

from telin.tables.continued import join_continued

if TYPE_CHECKING:
    from telin.tables.reader import TableReader, load_table_reader

DEFAULT_SPLITTER = "learned"

__all__ = ["DEFAULT_SPLITTER", "TableReader", "join_continued", "load_table_reader"]


def __getattr__(name: str) -> object:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from telin.tables import reader

    return getattr(reader, name)
