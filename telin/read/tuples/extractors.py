"""The choice between TableLM and header paths."""

from pathlib import Path

from telin.errors import TelinError
from telin.options import DEFAULT_TUPLE_MODEL
from telin.read.runtime.runtime import DEFAULT_RUNTIME, Runtime
from telin.read.tuples import HEADER_PATHS, TupleExtractor, tablelm_folder
from telin.read.tuples.header_paths import HeaderPaths


def load_tuple_extractor(name: str = DEFAULT_TUPLE_MODEL, runtime: Runtime = DEFAULT_RUNTIME) -> TupleExtractor:
    """`name` is "tablelm", "header-paths", or a folder that `telin train tablelm` wrote."""
    if name == HEADER_PATHS:
        return HeaderPaths()
    if name != DEFAULT_TUPLE_MODEL and not (name and Path(name).is_dir()):
        raise TelinError(f"{name}: a tuple model is 'tablelm', 'header-paths' or a folder of trained weights")
    from telin.read.tuples.tablelm.extractor import load_extractor

    return load_extractor(tablelm_folder(name), runtime)
