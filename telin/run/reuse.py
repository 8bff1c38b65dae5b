"""What a workspace spares the link phase: no string is embedded twice."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from telin.link.scorer import Scorer
from telin.read.entities.embedding import Embedder
from telin.read.runtime.hub import encoder_folder
from telin.read.runtime.shipped import shipped_catalogue_folder, shipped_model
from telin.run.link import LinkOptions, load_link_models
from telin.store import open_workspace


@dataclass(frozen=True)
class KeptEmbedder:
    """Asks the workspace in `out` first. A string's vector must not depend on what is embedded with it."""

    embedder: Embedder
    out: Path
    fingerprint: str

    def embed(self, texts: Sequence[str]) -> NDArray[np.float32]:
        with open_workspace(self.out) as workspace:
            with workspace.unchanging():
                vectors = workspace.vectors.load(self.fingerprint, texts)
            if new := sorted(set(texts) - vectors.keys()):
                made = dict(zip(new, map(np.ndarray.tobytes, self.embedder.embed(new).astype("<f4")), strict=True))
                workspace.vectors.save(self.fingerprint, made)
                vectors |= made
        return np.array([np.frombuffer(vectors[text], "<f4") for text in texts], dtype=np.float32)


def kept_link_models(out: Path, setting: LinkOptions) -> tuple[Embedder, Scorer]:
    embedder, linker = load_link_models(setting)
    return KeptEmbedder(embedder, out, _fingerprint(encoder_folder(setting.sbert))), linker


def link_fingerprint(setting: LinkOptions) -> str:
    """Changes whenever the same papers might be linked differently: with other weights, or other code."""
    linker = Path(setting.linker or shipped_model("linker"))
    return _fingerprint(encoder_folder(setting.sbert), linker, shipped_catalogue_folder())


def _fingerprint(*folders: Path) -> str:
    """Of telin's code, and of models by their files' sizes and times: an encoder can take seconds to hash."""
    digest = hashlib.sha256()
    for path in sorted(Path(__file__).parents[1].rglob("*.py")):
        digest.update(path.read_bytes())
    for path in (path for folder in folders for path in sorted(folder.rglob("*")) if path.is_file()):
        digest.update(ascii((str(path), path.stat().st_size, path.stat().st_mtime_ns)).encode())
    return digest.hexdigest()[:16]
