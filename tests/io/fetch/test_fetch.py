import os
import socket
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime
from itertools import pairwise

import pytest

from telin.io.fetch import arxiv
from tests.io.fetch.mock import PDF, mock_arxiv

ONE, TWO, THREE = "1801.00001", "1801.00002", "1801.00003"


@pytest.fixture
def mock(monkeypatch):
    with mock_arxiv(monkeypatch) as server:
        yield server


@pytest.fixture
def fetch(telin, mock, tmp_path):
    def call(*ids):
        status, printed = telin("fetch", *ids, "--to", tmp_path / "pdfs")
        return status, printed, {path.name: path.read_bytes() for path in (tmp_path / "pdfs").iterdir()}

    return call


def gaps(mock):
    return [later - earlier for earlier, later in pairwise(mock.times)]


def test_without_the_mock_no_test_has_a_server(telin, tmp_path):
    assert "://" not in os.environ[arxiv.SERVER_VARIABLE]
    status, printed = telin("fetch", ONE, "--to", tmp_path / "pdfs")
    assert (status, arxiv.SERVER_VARIABLE in printed, list(tmp_path.iterdir())) == (2, True, [])


def test_papers_come_three_seconds_apart_also_after_a_redirect(fetch, mock):
    mock.answers[ONE] = [(301, {"Location": f"/pdf/{ONE}v3"}, b"")]
    status, printed, files = fetch(ONE, f"https://arxiv.org/abs/{TWO}v2", "arXiv:cs.CL/0108005v1", ONE, "--verbose")
    assert (status, "3 fetched now" in printed, "Fetching: 2 of 3" in printed) == (0, True, True)
    assert files == dict.fromkeys([f"{ONE}.pdf", f"{TWO}v2.pdf", "cs_0108005v1.pdf"], PDF)
    assert (mock.asked, gaps(mock)) == ([ONE, f"{ONE}v3", f"{TWO}v2", "cs/0108005v1"], [3, 3, 3])
    assert mock.agent.startswith("telin/")


def test_a_403_stops_all_and_the_next_call_goes_on(fetch, mock):
    mock.answers[TWO] = [(403, {}, b"")]
    status, printed, files = fetch(ONE, TWO, THREE)
    assert (status, mock.asked, list(files)) == (1, [ONE, TWO], [f"{ONE}.pdf"])
    assert "1 failed, 1 not tried" in printed
    assert (fetch(ONE, TWO, THREE)[0], mock.asked[2:]) == (0, [TWO, THREE])


def test_any_version_serves_an_id_without_one_and_a_broken_file_serves_none(fetch, mock, tmp_path):
    fetch(f"{ONE}v1", "cs/0108005")
    (tmp_path / "pdfs" / f"{TWO}.pdf").write_bytes(PDF[:5000])
    _, printed, files = fetch(ONE, TWO, "cs/0108005")
    assert (mock.asked[2:], files[f"{TWO}.pdf"], "is replaced" in printed) == ([TWO], PDF, True)
    fetch(f"{ONE}v2")
    assert mock.asked[3:] == [f"{ONE}v2"]


def test_retry_after_is_honoured_as_seconds_and_as_a_date(fetch, mock):
    later = format_datetime(datetime.now(UTC) + timedelta(seconds=600), usegmt=True)
    mock.answers[ONE] = [(status, {"Retry-After": wait}, b"") for status, wait in ((429, 42), (503, later), (429, 0))]
    assert fetch(ONE)[::2] == (0, {f"{ONE}.pdf": PDF})
    assert gaps(mock) == [42, pytest.approx(570, abs=30), 3]


def test_a_406_is_throttling_too(fetch, mock):
    mock.answers[ONE] = [(406, {}, b"")] * 3
    assert (fetch(ONE)[::2], gaps(mock)) == ((0, {f"{ONE}.pdf": PDF}), [5, 20, 60])


@pytest.mark.parametrize(
    ("answers", "asked"),
    [([(429, {"Retry-After": 7200}, b"")], 1), ([(429, {}, b"")] * 4, 4), ([(406, {}, b"")] * 4, 4)],
)
def test_a_server_that_stays_busy_is_left_alone(fetch, mock, answers, asked):
    mock.answers[ONE] = list(answers)
    status, printed, _ = fetch(ONE, TWO)
    assert (status, "arXiv is busy" in printed, mock.asked) == (1, True, [ONE] * asked)


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        ((404, {}, b""), "has no PDF of this id"),
        ((500, {}, b""), "has a fault (500)"),
        ((200, {"Content-Type": "application/pdf"}, b"<html>withdrawn</html>"), "a web page, not a PDF"),
        ((200, {}, PDF[:5000]), "a PDF whose end is missing"),
        ((200, {"Content-Length": len(PDF)}, PDF[:5000]), "the download broke off"),
        ((200, {}, PDF * 2), "(--max-file-mb)"),
    ],
    ids=range(6),
)
def test_a_bad_answer_leaves_no_file_and_costs_no_other_paper(fetch, mock, answer, cause):
    mock.answers[ONE] = [answer] * 4
    status, printed, files = fetch(ONE, TWO, "--quiet", "--max-file-mb", 1.5 * len(PDF) / 1e6)
    assert (status, cause in printed, files) == (1, True, {f"{TWO}.pdf": PDF})
    assert min(gaps(mock)) >= 3


def test_a_bad_id_is_refused_before_any_request(telin, mock, tmp_path):
    status, printed = telin("fetch", ONE, "1810.0480", "--to", tmp_path / "pdfs")
    assert (status, "did you mean 1810.04800?" in printed, mock.asked, list(tmp_path.iterdir())) == (2, True, [], [])


def test_with_no_connection_it_does_not_try_every_paper(fetch, monkeypatch):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        monkeypatch.setenv(arxiv.SERVER_VARIABLE, f"http://127.0.0.1:{deaf.getsockname()[1]}")
        status, printed, files = fetch(ONE, TWO)
    assert (status, "cannot be reached" in printed, "1 not tried" in printed, files) == (1, True, True, {})
