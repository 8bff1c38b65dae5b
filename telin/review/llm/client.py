"""Questions to a server that speaks the OpenAI-compatible chat protocol."""

import asyncio
import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from http import HTTPStatus
from urllib.parse import urlsplit

import msgspec
import openai

from telin.errors import TelinError
from telin.review.llm.protocol import Completion, NoReplyError
from telin.review.llm.questions import Question, one_line

KEY_VARIABLE = "TELIN_LLM_API_KEY"
RETRIES = 4
_LONGEST_MESSAGE = 300
_OF_ONE_QUESTION = (HTTPStatus.BAD_REQUEST, HTTPStatus.REQUEST_ENTITY_TOO_LARGE, HTTPStatus.UNPROCESSABLE_ENTITY)
_FAILURES_IN_A_ROW, _SECONDS_TO_CONNECT = 8, 10

Receiver = Callable[[Question, Completion | NoReplyError], None]


class _UnfitQuestionError(NoReplyError):
    """It is too long, say. That is no sign of a failing server, and must not block the questions behind it."""


@dataclass(frozen=True)
class Server:
    url: str
    model: str
    parallel: int
    timeout: float
    reply_tokens: int
    key: str = field(default_factory=lambda: os.environ.get(KEY_VARIABLE, "").strip(), repr=False)

    def __post_init__(self) -> None:
        try:
            parts = urlsplit(self.url)
            is_address = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
        except ValueError:
            is_address = False
        if not (is_address and self.url.isprintable()):
            raise TelinError("--llm takes the server's address, such as http://localhost:8080/v1")
        if "@" in parts.netloc or parts.query:
            raise TelinError(f"--llm takes an address with no password and no query; a key goes in {KEY_VARIABLE}")
        if not (self.key.isascii() and self.key.isprintable()):
            raise TelinError(f"{KEY_VARIABLE} holds a line break or another character that no key has")

    def without_key(self, text: str) -> str:
        """Servers quote the key that they refuse."""
        return text.replace(self.key, "[key]") if self.key else text

    def ask(self, questions: Sequence[Question], receive: Receiver) -> None:
        """Each outcome is passed on as it comes. A failure that the next question would meet too ends them all."""
        asyncio.run(_Asking(self, questions, receive).run())


class _Asking:
    def __init__(self, server: Server, questions: Sequence[Question], receive: Receiver) -> None:
        self._server, self._waiting, self._receive = server, iter(questions), receive
        self._stopped, self._failures = "", 0

    async def run(self) -> None:
        server = self._server
        # A proxy from the environment could read plain HTTP, and a redirect leads where the user did not choose.
        transport = openai.DefaultAsyncHttpxClient(follow_redirects=False, trust_env=server.url.startswith("https"))
        with _without_openai_variables():
            client = openai.AsyncOpenAI(
                base_url=server.url.rstrip("/").removesuffix("/chat/completions"),
                api_key=server.key or "none",
                # The client would send a question again after its own time-out, and both would be paid for.
                timeout=openai.Timeout(None, connect=_SECONDS_TO_CONNECT),
                max_retries=RETRIES,
                http_client=transport,
            )
        async with client:
            await asyncio.gather(*(self._work(client) for _ in range(server.parallel)))
        if self._stopped:
            raise TelinError(f"{server.url}: {self._stopped}")

    async def _work(self, client: openai.AsyncOpenAI) -> None:
        while not self._stopped and (question := next(self._waiting, None)):
            outcome: Completion | NoReplyError
            try:
                outcome, self._failures = await self._completion(client, question), 0
            except _UnfitQuestionError as error:
                outcome = error
            except NoReplyError as error:
                outcome, self._failures = error, self._failures + 1
                if self._failures >= _FAILURES_IN_A_ROW:
                    self._stopped = f"{self._failures} requests in a row have failed"
            except TelinError as error:
                self._stopped = str(error)
                return
            self._receive(question, outcome)

    async def _completion(self, client: openai.AsyncOpenAI, question: Question) -> Completion:
        server = self._server
        try:
            async with asyncio.timeout(server.timeout):
                response = await client.chat.completions.with_raw_response.create(
                    model=server.model,
                    max_completion_tokens=server.reply_tokens,
                    extra_headers={} if server.key else {"Authorization": openai.omit},
                    **question.request(),
                )
            return msgspec.json.decode(response.content, type=Completion)
        except TimeoutError as error:
            raise NoReplyError(f"no reply came within {server.timeout:g} s (--timeout)") from error
        except openai.APIConnectionError as error:
            raise TelinError(f"the connection failed: {self._quoted(str(error.__cause__) or str(error))}") from None
        except openai.APIStatusError as error:
            status, said = error.status_code, f"the server answered {error.status_code}"
            said += f": {self._quoted(error.response.text)}" * bool(error.response.text)
            if status in _OF_ONE_QUESTION:
                raise _UnfitQuestionError(said) from None
            if status >= HTTPStatus.INTERNAL_SERVER_ERROR:
                raise NoReplyError(said) from None
            hints: dict[int, str] = {
                HTTPStatus.UNAUTHORIZED: f" (the key is read from {KEY_VARIABLE})",
                HTTPStatus.NOT_FOUND: " (check --model, and whether the address should end in /v1)",
            }
            # With no cause, since --verbose prints the causes, and these may quote the key.
            raise TelinError(said + hints.get(status, "")) from None
        except (msgspec.DecodeError, UnicodeError) as error:
            raise NoReplyError(f"the server sent no chat completion: {error}") from error

    def _quoted(self, text: str) -> str:
        return one_line(self._server.without_key(text))[:_LONGEST_MESSAGE]


@contextmanager
def _without_openai_variables() -> Iterator[None]:
    """From these the client would take keys, an organisation and headers that are meant for another service."""
    hidden = {name: os.environ.pop(name) for name in [*os.environ] if name.startswith("OPENAI_")}
    try:
        yield
    finally:
        os.environ.update(hidden)
