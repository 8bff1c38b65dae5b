"""Exports of a user's own models, in the user's cache folder. An export is there whole or not at all."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable
from contextlib import suppress
from importlib import import_module
from pathlib import Path

from telin.errors import TelinError, cause
from telin.read.runtime.digests import PACKAGE, digest
from telin.read.runtime.extras import require

CACHE_VARIABLE = "TELIN_CACHE"
_SIZES_FILE = "sizes.json"
_PARTIAL = ".partial"
_UNUSED_SECONDS = 30 * 24 * 3600


def exported(exporter: str, source: Path, depends_on: Iterable[Path]) -> Path:
    """The folder that `export(source, folder)` of the module `exporter` fills.

    It is filled once for each content of `depends_on`: the weights, and the code that shapes the graphs.
    """
    key = digest(exporter, [*depends_on, PACKAGE / "read/runtime/graphs.py"])
    folder = _exports_folder() / key[:32]
    if not _is_whole(folder):
        require(f"{source}: a model of your own", "torch", "transformers", "sentence_transformers", "onnx")
        try:
            _fill(folder, exporter, source)
        except OSError as error:
            raise TelinError(
                f"{folder.parent}: exported models cannot be kept here: {error.strerror}. "
                f"Set {CACHE_VARIABLE} to a folder that can be written to."
            ) from error
    with suppress(OSError):  # A cache that was filled beforehand may be read-only.
        os.utime(folder)
    return folder


def _exports_folder() -> Path:
    from platformdirs import user_cache_dir

    return Path(os.environ.get(CACHE_VARIABLE) or user_cache_dir("telin", appauthor=False)).absolute() / "exports"


def _is_whole(folder: Path) -> bool:
    """A cleaner of caches, or a power cut, may have taken a part."""
    try:
        sizes = json.loads((folder / _SIZES_FILE).read_bytes())
        return all((folder / name).stat().st_size == size for name, size in sizes.items())
    except (OSError, ValueError):
        return False


def _fill(folder: Path, exporter: str, source: Path) -> None:
    from filelock import FileLock

    folder.parent.mkdir(parents=True, exist_ok=True)
    # One lock for all models: two exports at once would take twice torch's memory. It ends with its process.
    with FileLock(folder.parent / "lock"):
        if _is_whole(folder):
            return
        for other in folder.parent.iterdir():
            if other == folder or other.suffix == _PARTIAL or (other.is_dir() and _is_unused(other)):
                shutil.rmtree(other, ignore_errors=True)
        with tempfile.TemporaryDirectory(_PARTIAL, dir=folder.parent, ignore_cleanup_errors=True) as partial:
            filled = Path(partial) / "export"
            filled.mkdir()
            # Torch's memory cannot be given back, so a process that has done without it leaves the work to a child.
            (_export if "torch" in sys.modules else _export_in_child)(exporter, source, filled)
            sizes = {path.name: path.stat().st_size for path in filled.iterdir()}
            (filled / _SIZES_FILE).write_text(json.dumps(sizes))
            filled.rename(folder)


def _is_unused(folder: Path) -> bool:
    return time.time() - folder.stat().st_mtime > _UNUSED_SECONDS


def _export(exporter: str, source: Path, folder: Path) -> None:
    try:
        import_module(exporter).export(source, folder)
    except TelinError:
        raise
    except Exception as error:  # A user's model may fail anywhere in torch or ONNX.
        raise TelinError(f"{source}: the model cannot be exported to ONNX: {cause(error)}") from error


def _export_in_child(exporter: str, source: Path, folder: Path) -> None:
    command = [sys.executable, "-P", "-m", __name__, exporter, str(source), str(folder)]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, [*sys.path, str(PACKAGE.parent)]))}
    done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, env=environment, check=False)
    if (refusal := folder / "refusal").is_file():
        raise TelinError(os.fsdecode(refusal.read_bytes()))
    if done.returncode:
        last_words = "".join(done.stderr.decode(errors="replace").strip().splitlines()[-1:])
        raise TelinError(f"{source}: its export to ONNX ended with status {done.returncode}. {last_words}".strip())


if __name__ == "__main__":
    try:
        _export(sys.argv[1], Path(sys.argv[2]), Path(sys.argv[3]))
    except TelinError as refused:
        Path(sys.argv[3], "refusal").write_bytes(os.fsencode(str(refused)))
