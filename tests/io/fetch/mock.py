"""arXiv on this machine. The clock is a stand-in, so that no test waits."""

import threading
from collections import defaultdict
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer
from types import SimpleNamespace

from telin.io.fetch import arxiv
from tests.builders import SAMPLES

PDF = (SAMPLES / "pdfs" / "tern.pdf").read_bytes()


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        mock, asked = self.server.mock, self.path.removeprefix("/pdf/")
        mock.asked.append(asked)
        mock.times.append(mock.now)
        mock.agent = self.headers["User-Agent"]
        status, headers, body = mock.answers[asked].pop(0) if mock.answers[asked] else (200, {}, PDF)
        self.send_response(status)
        for name, value in ({"Content-Length": len(body)} | headers).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@contextmanager
def mock_arxiv(monkeypatch):
    """It answers with a sample paper, unless `answers` holds another status, headers and body for that id."""
    mock = SimpleNamespace(now=0.0, asked=[], times=[], answers=defaultdict(list))
    clock = SimpleNamespace(monotonic=lambda: mock.now, sleep=lambda wait: setattr(mock, "now", mock.now + wait))
    monkeypatch.setattr(arxiv, "time", clock)
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.mock = mock
        monkeypatch.setenv(arxiv.SERVER_VARIABLE, f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("no_proxy", "*")
        thread = threading.Thread(target=server.serve_forever, args=(0.01,))
        thread.start()
        try:
            yield mock
        finally:
            server.shutdown()
            thread.join()
