"""From a table's region to its cells, and from a cell to its numbers."""
