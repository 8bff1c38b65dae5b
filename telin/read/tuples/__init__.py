"""Each number of a table with the cells that describe it."""

from pathlib import Path
from typing import TYPE_CHECKING, Protocol

from telin.options import DEFAULT_TUPLE_MODEL
from telin.read.runtime.shipped import shipped_model
from telin.records import PaperTable, Table

if TYPE_CHECKING:
    from telin.read.pdf import Page

HEADER_PATHS = "header-paths"
ROLES_FILE = "roles.safetensors"
"""The role head, in a TableLM's folder."""
NAMED_TUPLE_MODELS = (DEFAULT_TUPLE_MODEL, HEADER_PATHS)


def tablelm_folder(name: str) -> Path:
    return shipped_model("tablelm") if name == DEFAULT_TUPLE_MODEL else Path(name)


class TupleExtractor(Protocol):
    def extract(self, number: int, table: Table, page: "Page | None") -> PaperTable:
        """With its tuples, by row and column. Without `page`, a model that looks at the table draws its grid."""
        ...
