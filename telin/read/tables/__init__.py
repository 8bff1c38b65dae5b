"""From a table's region to its cells, and from a cell to its numbers."""

from telin.options import DEFAULT_SPLITTER

NAMED_SPLITTERS = (DEFAULT_SPLITTER, "geometric")
