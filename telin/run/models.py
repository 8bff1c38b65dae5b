"""Which models a run reads its papers with."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from telin.errors import TelinError
from telin.options import DEFAULT_SPLITTER, DEFAULT_TUPLE_MODEL, Options
from telin.read.runtime.digests import PACKAGE, digest
from telin.read.runtime.runtime import DEVICES, Runtime
from telin.read.runtime.shipped import shipped_model
from telin.read.tables import NAMED_SPLITTERS
from telin.read.tuples import HEADER_PATHS, NAMED_TUPLE_MODELS, ROLES_FILE, tablelm_folder
from telin.records import RegionKind

_READ_PHASE_CODE = (
    *("records.py", "read/pdf", "read/layout", "read/tables", "read/tuples", "read/entities/spert"),
    *("read/entities/tagger.py", "read/entities/selection.py", "read/entities/citations.py", "read/runtime/graphs.py"),
    *("read/runtime/hub.py", "read/runtime/weights.py", "read/runtime/bundle.py", "read/runtime/runtime.py"),
    *("read/arxiv_ids.py", "run/pages.py", "run/problems.py", "run/reader.py"),
)


@dataclass(frozen=True)
class Models:
    """An empty path means the shipped model. Paths are strings, as they travel to the workers as JSON."""

    layout_weights: str = ""
    layout_classes: Mapping[str, RegionKind] = field(default_factory=dict)
    spert: str = ""
    splitter: str = DEFAULT_SPLITTER
    tuple_model: str = DEFAULT_TUPLE_MODEL
    device: str = "auto"
    reference: bool = False
    """In fp32, on every sentence and on every page: what the tuned path is measured against."""

    def __post_init__(self) -> None:
        if self.device not in DEVICES:
            raise TelinError(f"'{self.device}' is no device; the devices are {', '.join(DEVICES)}")
        for path in self._own_paths:
            if not path.exists():
                raise TelinError(f"{path}: there is no model at this path")

    @property
    def _own_paths(self) -> list[Path]:
        splitter = "" if self.splitter in NAMED_SPLITTERS else self.splitter
        tuple_model = "" if self.tuple_model in NAMED_TUPLE_MODELS else self.tuple_model
        return [Path(path) for path in (self.layout_weights, self.spert, splitter, tuple_model) if path]

    @property
    def runtime(self) -> Runtime:
        return Runtime(self.device, self.reference)

    @property
    def spert_folder(self) -> Path:
        return Path(self.spert) if self.spert else shipped_model("spert")

    def fingerprint(self) -> str:
        """Changes whenever the same PDF might be read differently: with other weights, or other code."""
        from telin.read.entities.spert.config import spert_sources
        from telin.read.tuples.tablelm.config import tablelm_sources

        shipped = map(shipped_model, ("layout", "splitter", "spert", "tablelm"))
        sources = [*shipped, *self._own_paths, *spert_sources(self.spert_folder)]
        if self.tuple_model != HEADER_PATHS:
            sources += [*tablelm_sources(folder := tablelm_folder(self.tuple_model)), folder / ROLES_FILE]
        setting = sorted(self.layout_classes.items()), self.splitter, self.tuple_model, self.reference
        return digest((setting, self.runtime.precision), [*sources, *(PACKAGE / name for name in _READ_PHASE_CODE)])


def chosen_models(options: Options) -> Models:
    return Models(
        str(options.layout_weights or ""),
        region_kinds(options.layout_classes),
        str(options.spert or ""),
        options.splitter,
        options.tuple_model,
        options.device,
        options.reference,
    )


def region_kinds(classes: Mapping[str, str]) -> dict[str, RegionKind]:
    if unknown := sorted(set(classes.values()).difference(RegionKind)):
        raise TelinError(f"'{unknown[0]}' is no kind of region; a class maps to one of {', '.join(RegionKind)}")
    return {name: RegionKind(kind) for name, kind in classes.items()}
