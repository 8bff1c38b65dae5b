import socket
import subprocess
import sys

from tests.conftest import CONNECTIONS_LOG, offline


def test_a_run_opens_no_connection_once_it_has_its_encoder(first_run):
    noted = (first_run[0].parent / CONNECTIONS_LOG).read_text().splitlines()
    assert set(noted) == {"watched"}
    assert len(noted) >= 3, "the run and its two workers"


def test_a_connection_would_have_been_seen(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as server:
        script = f"import socket; socket.socket().connect({server.getsockname()})"
        subprocess.run([sys.executable, "-c", script], env=offline(tmp_path), capture_output=True)
    assert "socket.connect" in (tmp_path / CONNECTIONS_LOG).read_text()
