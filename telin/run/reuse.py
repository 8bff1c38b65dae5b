"""What a workspace spares a run, and the versions by which it is known to be current."""

import hashlib
from collections.abc import Mapping
from pathlib import Path

from telin.read.runtime.hub import encoder_folder
from telin.read.runtime.shipped import shipped_catalogue_folder, shipped_model
from telin.records import Paper
from telin.run.collection import code_version
from telin.run.helpers import VECTORS, LocalHelpers
from telin.run.link import Linking, LinkOptions, load_link_models
from telin.run.proposing import Kept
from telin.store.memo import Memo


def kept_linking(
    out: Path,
    papers: Mapping[str, Paper],
    setting: LinkOptions,
    workers: int = 1,
) -> Linking:
    """It keeps its work in the workspace in `out`."""
    models, encoder = load_link_models(setting), encoder_folder(setting.sbert)
    vectors = Memo(out, VECTORS, _version(encoder))
    steps = Memo(
        out, "step", _version(encoder, Path(setting.linker or shipped_model("linker")), shipped_catalogue_folder())
    )
    return Linking(papers, setting, *models, Kept(steps, vectors, LocalHelpers(out, vectors, workers)))


def _version(*folders: Path) -> str:
    """Of telin's code, and of models by their files' sizes and times: an encoder can take seconds to hash."""
    digest = hashlib.sha256(code_version().encode())
    for path in (path for folder in folders for path in sorted(folder.rglob("*")) if path.is_file()):
        digest.update(ascii((str(path), path.stat().st_size, path.stat().st_mtime_ns)).encode())
    return digest.hexdigest()[:16]
