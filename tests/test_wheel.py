import os
import subprocess
import sys
import zipfile
from pathlib import Path

from tests.builders import SAMPLES

RUN = """
import sys, telin
from telin.read.runtime.shipped import shipped_model
print(shipped_model("spert"))
print(telin.extract(sys.argv[1]).best.score.tolist())
"""


def test_the_wheel_runs_with_its_own_weights_from_a_script_with_no_main_guard(tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "--target", "wheel", "--directory", tmp_path]
    subprocess.run(build, cwd=Path(__file__).parents[1], check=True, capture_output=True)
    site = tmp_path / "site"
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(site)
    (tmp_path / "script.py").write_text(RUN)
    done = subprocess.run(
        [sys.executable, "script.py", SAMPLES / "pdfs" / "tern.pdf"],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(site)},
        capture_output=True,
        text=True,
    )
    assert (done.stdout.splitlines(), done.stderr) == ([str(site / "telin/_models/spert"), "[58.3, 92.7]"], "")
