import os
import secrets
import shutil
import socket
import subprocess
import sys
from contextlib import closing, suppress
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil
import pytest

from telin.read.runtime.shipped import shipped_model
from tests.builders import SAMPLES
from tests.run.helpers import eventually, outputs

pytestmark = [pytest.mark.slow, pytest.mark.skipif(not find_spec("ray"), reason='needs pip install ".[ray]"')]

NO_FIRST_PROPOSALS_HERE = """
from telin.cli import main
from telin.link.propose import Hints, Proposer

def only_with_hints(self, name, paper, hints, propose=Proposer.propose):
    assert hints != Hints(), f"{name} was not proposed on the cluster"
    return propose(self, name, paper, hints)

Proposer.propose = only_with_hints
main()
"""


@pytest.fixture
def cluster():
    """Its address, its process, and the environment that keeps it on loopback and in a folder of its own."""
    with TemporaryDirectory(prefix="ray") as folder:  # Pytest's own are too long for a socket's path.
        environment = os.environ | {
            **dict.fromkeys(("RAY_TMPDIR", "TMPDIR"), folder),
            **dict.fromkeys(("RAY_USAGE_STATS_ENABLED", "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"), "0"),
            "RAY_AUTH_MODE": "token",
            "RAY_AUTH_TOKEN": secrets.token_hex(),
        }
        command = [sys.executable, "-P", Path(__file__).with_name("ray_cluster.py")]
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment) as process:
            yield process.stdout.readline().decode().strip(), psutil.Process(process.pid), environment


def actors(cluster_process):
    """Those that hold a worker process."""
    found = []
    for process in cluster_process.children(recursive=True):
        with suppress(psutil.Error):
            found += [process.parent()] if "telin.run.worker" in " ".join(process.cmdline()) else []
    return found


def test_two_nodes_give_the_local_files_though_workers_are_killed(cluster, first_run, tmp_path):
    address, process, environment = cluster
    splitter = shutil.copytree(shipped_model("splitter"), tmp_path / "splitter")
    command = ["run", SAMPLES / "pdfs", "--out", tmp_path / "out", "--ray", address, "--splitter", splitter]
    command += ["--linker", shutil.copytree(shipped_model("linker"), tmp_path / "linker")]
    with subprocess.Popen([sys.executable, "-c", NO_FIRST_PROPOSALS_HERE, *command], env=environment) as run:
        try:
            assert eventually(lambda: len(busy := actors(process)) == 2 and busy[0].ppid() != busy[1].ppid())
            # The nodes must have been sent this model.
            shutil.rmtree(splitter)
            killed = actors(process)
            assert eventually(lambda: any(Path(environment["TMPDIR"]).glob("telin-*/paper.pdf")))
            for actor in killed:
                actor.kill()
            assert eventually(lambda: set(actors(process)) - set(killed))
            assert run.wait(300) == 0
        finally:
            run.kill()
    assert outputs(tmp_path / "out") == outputs(first_run[0])


def test_a_node_with_another_version_reads_nothing():
    from telin.run.cluster import _Node

    with closing(_Node()) as node:
        answer, lives = node.load({}, {}, "another fingerprint")
    assert (b"has another version of telin" in answer, lives) == (True, False)


def test_an_address_with_no_cluster_is_refused_at_once(telin, tmp_path):
    with socket.socket() as unanswered:
        unanswered.bind(("127.0.0.1", 0))
        for address in (f"127.0.0.1:{unanswered.getsockname()[1]}", "local"):
            status, printed = telin("run", SAMPLES / "pdfs", "--out", tmp_path / "out", "--ray", address)
            assert (status, "no Ray cluster can be reached" in printed) == (2, True)
    assert not (tmp_path / "out").exists()
