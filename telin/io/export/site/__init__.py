"""A static site that opens from disk, with no network."""

import json
from collections.abc import Iterator
from importlib.resources import files

from telin.io.export.findings import Findings
from telin.io.export.site.data import site_data
from telin.io.export.site.tables import shown_tables
from telin.io.export.site.views import with_column_leaders

_SCRIPTS = (
    *("records", "dom", "words", "wording", "address", "search", "table", "columns", "print", "proof"),
    *("axes", "scatter", "plot", "lists", "board", "paper", "model", "picker", "matrix", "app"),
)
"""A page that is opened from disk cannot load modules, so these are joined, in this order, and share one scope."""


def site(findings: Findings) -> Iterator[tuple[str, bytes]]:
    """Pictures are named by their content and come first, so that a site that is being replaced never mixes two."""
    findings = with_column_leaders(findings)
    tables = shown_tables(findings)
    yield from {one.file: one.picture.png for one in tables.values() if one.picture}.items()
    # A page that is opened from disk may load scripts, but not JSON. Nothing in this one can pass for a tag.
    data = json.dumps(site_data(findings, tables), separators=(",", ":")).replace("<", "\\u003c")
    yield "data.js", f"const DATA = {data};\n".encode()
    page = files(__name__) / "page"
    yield "app.js", b"\n".join([b'"use strict";', *((page / f"{name}.js").read_bytes() for name in _SCRIPTS)])
    yield from ((name, (page / name).read_bytes()) for name in ("style.css", "index.html"))
