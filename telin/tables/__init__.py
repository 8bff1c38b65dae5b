"""From a table's region to its cells, and from a cell to its numbers."""

DEFAULT_SPLITTER = "learned"
NAMED_SPLITTERS = (DEFAULT_SPLITTER, "geometric")
