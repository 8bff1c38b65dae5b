"""On the PYTHONPATH of a run, this stops each of its Python processes from going online, and notes what they tried."""

import os
import socket
import sys
from pathlib import Path

_LOOKUPS = ("socket.getaddrinfo", "socket.gethostbyname", "socket.gethostbyaddr", "socket.getnameinfo")


def _note(line):
    with Path(os.environ["CONNECTIONS_LOG"]).open("a") as file:
        print(line, file=file)


def _watch(event, arguments):
    sends = event in ("socket.connect", "socket.sendto", "socket.sendmsg") and arguments[0].family != socket.AF_UNIX
    # ONNX Runtime's own reports are sent by native code, which no hook sees.
    reports = event == "import" and arguments[0] == "onnxruntime" and os.environ.get("ORT_DISABLE_TELEMETRY") != "1"
    if sends or reports or event in _LOOKUPS:
        _note(f"{event} {arguments[:2]}")
        raise OSError("this run must stay offline")


_note("watched")
sys.addaudithook(_watch)
