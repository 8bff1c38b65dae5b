"""Runs that are killed while they upgrade a released workspace."""

import shutil
import signal
import subprocess
import sys
from itertools import count
from pathlib import Path

from tests.builders import SAMPLES
from tests.store.stored import loaded

RELEASED = Path(__file__).parents[1] / "store" / "version_1" / "telin.db"
# A migration takes milliseconds, so the run kills itself. With so small a cache its changes are in the file by then.
KILLED_RUN = """
import os, signal, sqlite3, sys
from telin.cli import main

connect, statements = sqlite3.connect, []

def trace(statement):
    if statements or statement == "BEGIN IMMEDIATE":
        if statements[-1:] == ["COMMIT"]:
            os._exit(0)
        statements.append(statement)
        if len(statements) == int(sys.argv[1]):
            os.kill(os.getpid(), signal.SIGKILL)

def watched(*arguments, **options):
    connection = connect(*arguments, **options)
    connection.execute("PRAGMA cache_size = 1")
    connection.set_trace_callback(trace)
    return connection

sqlite3.connect = watched
main(sys.argv[2:])
"""


def kill_migrations(folder):
    """Before each statement in turn. The workspace must then open as one whose upgrade was not disturbed."""
    (whole := folder / "out-upgraded").mkdir()
    shutil.copy(RELEASED, whole)
    wanted, faults, half_written = loaded(whole), [], 0
    for statement in count(1):
        (out := folder / f"out-upgrade-{statement}").mkdir()
        database = Path(shutil.copy(RELEASED, out))
        command = [sys.executable, "-c", KILLED_RUN, str(statement), "run", SAMPLES / "pdfs", "--out", out]
        if (status := subprocess.run(command).returncode) != -signal.SIGKILL:
            break
        half_written += database.read_bytes() != RELEASED.read_bytes()
        faults += [f"a kill before statement {statement} of the upgrade lost something"] * (loaded(out) != wanted)
    print(f"{statement - 1} upgrades killed, {half_written} with the file half written")
    return faults + [f"an upgrade ended with {status}"] * bool(status) + ["no upgrade was cut"] * (not half_written)
