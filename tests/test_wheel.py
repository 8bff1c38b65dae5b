import os
import subprocess
import sys
import zipfile
from pathlib import Path

from tests.builders import SAMPLES

ROOT = Path(__file__).parents[1]
RUN = """
import sys, telin
from telin.read.runtime.shipped import shipped_catalogue_folder, shipped_model
print(shipped_model("spert"))
print(shipped_catalogue_folder())
print(telin.extract(sys.argv[1]).best.score.tolist())
"""


def files_in(folder):
    return {path.relative_to(folder): path.stat().st_size for path in folder.rglob("[!.]*") if path.is_file()}


def test_the_wheel_runs_with_its_own_weights_and_catalogue_from_a_script_with_no_main_guard(tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "--target", "wheel", "--directory", tmp_path]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    site = tmp_path / "site"
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(site)
    for source, packed in (("models", "_models"), ("data/catalogue", "_catalogue")):
        assert files_in(site / "telin" / packed) == files_in(ROOT / source)
    (tmp_path / "script.py").write_text(RUN)
    done = subprocess.run(
        [sys.executable, "script.py", SAMPLES / "pdfs" / "tern.pdf"],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(site)},
        capture_output=True,
        text=True,
    )
    folders = [str(site / "telin" / name) for name in ("_models/spert", "_catalogue")]
    assert (done.stdout.splitlines(), done.stderr) == ([*folders, "[58.3, 92.7]"], "")
