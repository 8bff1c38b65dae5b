"""The wheel, where only what a default install brings can be imported."""

import os
import subprocess
import sys
import tomllib
import zipfile
from importlib.metadata import packages_distributions, requires
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tests.builders import SAMPLES

pytestmark = pytest.mark.slow
ROOT = Path(__file__).parents[1]
QUILL = SAMPLES / "pdfs" / "quill.pdf"
RUN = """
import sys, telin
from telin.read.runtime.shipped import shipped_catalogue_folder, shipped_model
print(shipped_model("spert"))
print(shipped_catalogue_folder())
print(telin.extract(sys.argv[1], out="out").best.query("dataset == 'HarborNews'").score.tolist())
"""
EXPORTS = """
import telin.review.server
from telin.cli import main
from telin.io.export.formats import Format

for name in Format:
    try:
        main(["export", "out", "--format", name, "--dataset", "HarborNews", "--metric", "F1", "--to", f"as-{name}"])
    except SystemExit as stop:
        assert not stop.code, name
"""


def files_in(folder):
    return {path.relative_to(folder): path.stat().st_size for path in folder.rglob("[!.]*") if path.is_file()}


def brought_by(requirements, found):
    for one in map(Requirement, requirements):
        name = canonicalize_name(one.name)
        if name not in found and (not one.marker or one.marker.evaluate({"extra": ""})):
            found.add(name)
            brought_by(requires(name) or (), found)
    return found


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    build = [sys.executable, "-m", "hatchling", "build", "--target", "wheel", "--directory", folder]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    with zipfile.ZipFile(next(folder.glob("*.whl"))) as wheel:
        wheel.extractall(folder / "site")
    default = brought_by(tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"], {"telin"})
    modules = packages_distributions().items()
    hidden = [module for module, names in modules if default.isdisjoint(map(canonicalize_name, names))]
    assert "torch" in hidden
    # Also in the workers.
    (folder / "site/sitecustomize.py").write_text(f"import sys\nsys.modules.update(dict.fromkeys({hidden}))")
    return folder / "site"


def python(site, *arguments):
    environment = os.environ | {"PYTHONPATH": str(site), "TELIN_CACHE": str(site.parent / "cache")}
    return subprocess.run(
        [sys.executable, *arguments], cwd=site.parent, env=environment, capture_output=True, text=True
    )


def test_it_runs_and_exports_with_its_own_weights_and_catalogue_from_a_script_with_no_main_guard(site):
    for source, packed in (("models", "_models"), ("data/catalogue", "_catalogue")):
        assert files_in(site / "telin" / packed) == files_in(ROOT / source)
    (site.parent / "script.py").write_text(RUN)
    done = python(site, "script.py", QUILL)
    folders = [str(site / "telin" / name) for name in ("_models/spert", "_catalogue")]
    assert (done.stdout.splitlines(), done.stderr) == ([*folders, "[91.8]"], "")
    done = python(site, "-c", EXPORTS)
    assert done.returncode == 0, done.stderr


def test_what_needs_an_extra_names_the_command_that_installs_it(site, tiny_encoder):
    run = "run", QUILL, "--out", "other"
    for arguments in (
        (*run, "--sbert", tiny_encoder),
        (*run, "--layout-weights", tiny_encoder / "model.safetensors"),
        ("train", "graphs", "."),
    ):
        done = python(site, "-m", "telin", *arguments)
        assert (done.returncode, done.stderr.endswith('-m pip install "telin[torch]"\n')) == (2, True), done.stderr
    for arguments in (("layout", "."), ("linker", ".", QUILL, "--work", "work")):
        done = python(site, "-m", "telin", "train", *arguments, "--out", "trained")
        assert done.stderr.endswith('-m pip install "telin[train]"\n'), done.stderr
