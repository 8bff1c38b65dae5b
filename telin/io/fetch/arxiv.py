"""Downloads by arXiv's rules: from its export host, one request in three seconds, and no more after a refusal."""

import logging
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from importlib.metadata import version

import httpx

from telin.errors import TelinError
from telin.options import MB, Limits

logger = logging.getLogger(__name__)

SERVER_VARIABLE = "TELIN_ARXIV_URL"
_SERVER = "https://export.arxiv.org"
_SECONDS_APART = 3.0
_SECONDS_BEFORE_RETRIES = (5.0, 20.0, 60.0)
_LONGEST_WAIT_SECONDS = 900.0
_SILENCE_SECONDS = 60.0
_MARKER_REACH_BYTES = 2048
_THROTTLED = (httpx.codes.NOT_ACCEPTABLE, httpx.codes.TOO_MANY_REQUESTS, httpx.codes.SERVICE_UNAVAILABLE)


class NotFetchedError(Exception):
    """This paper cannot be had; the others may."""


class RefusedError(NotFetchedError):
    """No more requests may be sent, or none gets through."""


class _PassingError(Exception):
    """Worth another try. If it lasts, it is the `lasting` kind of error."""

    def __init__(self, cause: str, lasting: type[NotFetchedError], wait: float | None = None) -> None:
        super().__init__(cause)
        self.lasting, self.wait = lasting, wait


def pdf_fault(head: bytes, tail: bytes) -> str:
    """Why a file that starts and ends so is no whole PDF; empty if it is one."""
    if b"%PDF-" not in head[:_MARKER_REACH_BYTES]:
        return "a web page, not a PDF" if b"<html" in head[:_MARKER_REACH_BYTES].lower() else "not a PDF"
    return "" if b"%%EOF" in tail[-_MARKER_REACH_BYTES:] else "a PDF whose end is missing"


class Arxiv:
    def __init__(self, client: httpx.Client, limits: Limits) -> None:
        self._client, self._limits = client, limits
        self._not_before = time.monotonic()
        # The hook also spaces the requests that follow a redirect.
        client.event_hooks = {"request": [self._wait_for_turn], "response": [lambda _: self._hold(_SECONDS_APART)]}

    def pdf(self, arxiv_id: str) -> bytes:
        waits = iter(_SECONDS_BEFORE_RETRIES)
        while True:
            try:
                return self._download(arxiv_id)
            except _PassingError as error:
                if error.wait is not None and error.wait > _LONGEST_WAIT_SECONDS:
                    raise RefusedError(f"{error}, and asks for a pause of {error.wait / 60:.0f} minutes") from error
                self._hold(error.wait or 0.0)
                if (usual := next(waits, None)) is None:
                    raise error.lasting(f"{error}, in {len(_SECONDS_BEFORE_RETRIES) + 1} tries") from error
                self._hold(wait := max(_SECONDS_APART, usual if error.wait is None else error.wait))
                logger.warning("%s: %s; trying again in %.0f s", arxiv_id, error, wait)

    def _download(self, arxiv_id: str) -> bytes:
        content = bytearray()
        try:
            with self._client.stream("GET", f"/pdf/{arxiv_id}") as response:
                _check_status(response)
                for chunk in response.iter_bytes():
                    content += chunk
                    if len(content) > self._limits.file_mb * MB:
                        raise NotFetchedError(f"it is larger than {self._limits.file_mb:g} MB (--max-file-mb)")
        except (httpx.ConnectError, httpx.ConnectTimeout, httpx.ProxyError) as error:
            raise _PassingError(f"{self._client.base_url.host} cannot be reached ({error})", RefusedError) from error
        except httpx.TransportError as error:
            raise _PassingError(f"the download broke off ({error})", NotFetchedError) from error
        except httpx.RequestError as error:
            raise NotFetchedError(f"the answer cannot be used ({error})") from error
        if fault := pdf_fault(whole := bytes(content), whole):
            # arXiv also answers with a page while it builds a PDF.
            raise _PassingError(f"arXiv sent {fault}", NotFetchedError)
        return whole

    def _hold(self, seconds: float) -> None:
        self._not_before = max(self._not_before, time.monotonic() + seconds)

    def _wait_for_turn(self, request: httpx.Request) -> None:
        time.sleep(max(0.0, self._not_before - time.monotonic()))
        logger.info("GET %s", request.url)


@contextmanager
def connect(limits: Limits) -> Iterator[Arxiv]:
    server = os.environ.get(SERVER_VARIABLE, _SERVER)
    if not server.startswith(("http://", "https://")):
        raise TelinError(f"{SERVER_VARIABLE} is '{server}'; it must start with https:// or http://")
    agent = {"User-Agent": f"telin/{version('telin')} (leaderboards from papers)"}
    try:
        client = httpx.Client(
            base_url=server, headers=agent, timeout=_SILENCE_SECONDS, follow_redirects=True, max_redirects=4
        )
    except (httpx.InvalidURL, ImportError, ValueError) as error:
        raise TelinError(f"{server} cannot be used with this machine's proxy settings: {error}") from error
    with client:
        yield Arxiv(client, limits)


def _check_status(response: httpx.Response) -> None:
    status = response.status_code
    if status == httpx.codes.FORBIDDEN:
        raise RefusedError("arXiv refuses this machine (403), and asks that robots then stop")
    if status in _THROTTLED:
        raise _PassingError(f"arXiv is busy ({status})", RefusedError, _retry_after(response))
    if response.is_server_error:
        raise _PassingError(f"arXiv has a fault ({status})", NotFetchedError, _retry_after(response))
    if status == httpx.codes.NOT_FOUND:
        raise NotFetchedError("arXiv has no PDF of this id or version (404)")
    if status != httpx.codes.OK:
        raise NotFetchedError(f"arXiv answers {status} {response.reason_phrase}")


def _retry_after(response: httpx.Response) -> float | None:
    """The header holds seconds or a date."""
    said = response.headers.get("Retry-After", "").strip()
    if said.isdecimal():
        return float(said)
    try:
        then = parsedate_to_datetime(said)
    except ValueError:
        return None
    return (then.replace(tzinfo=then.tzinfo or UTC) - datetime.now(UTC)).total_seconds()
