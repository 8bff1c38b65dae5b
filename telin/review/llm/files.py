"""Questions and replies as JSON lines, in the form of OpenAI's batch files."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from telin.errors import TelinError
from telin.io.export.csv_files import holds_other_than, replacing
from telin.io.files.datafiles import read_text
from telin.options import Limits
from telin.review.llm.protocol import Completion, NoReplyError, Reply, parsed
from telin.review.llm.questions import Question

_START = b'{"method": "POST", "url": "/v1/chat/completions"'
_IN_A_FILE = """

If you write replies to a file yourself, give each one line: {{"custom_id": "{}", "reply": YOUR_JSON}}"""


class _Response(msgspec.Struct):
    body: Any = None


class _Line(msgspec.Struct):
    custom_id: str
    reply: Any = None
    model: str | None = None
    response: _Response | None = None
    error: Any = None
    body: Any = None


class FiledReply(NamedTuple):
    line: int
    id: str
    model: str
    reply: Reply | NoReplyError


def write_questions(path: Path, questions: Sequence[Question], model: str) -> None:
    if holds_other_than(path, _START):
        raise TelinError(f"{path}: would be overwritten, and it is no file of questions; move it, or name another")
    with replacing(path) as file:
        for one in questions:
            body = ({"model": model} if model else {}) | one.request(_IN_A_FILE.format(one.id))
            line = {"method": "POST", "url": "/v1/chat/completions", "custom_id": one.id, "body": body}
            file.write(json.dumps(line, ensure_ascii=False) + "\n")


def read_questions(path: Path, limits: Limits) -> dict[str, str]:
    """All the text of each one's messages, by its id."""
    try:
        lines = [json.loads(line) for line in read_text(path, limits).split("\n") if line.strip()]
        return {one["custom_id"]: "\n".join(said["content"] for said in one["body"]["messages"]) for one in lines}
    except (ValueError, KeyError, TypeError) as error:
        raise TelinError(f"{path}: this is no file that `telin review --questions` wrote") from error


def read_replies(path: Path, limits: Limits) -> list[FiledReply]:
    """A line that cannot be read costs only itself."""
    return [_filed(number, value) for number, value in _values(read_text(path, limits))]


def _values(text: str) -> Iterator[tuple[int, Any]]:
    """Each with its line, or else why it is no JSON. Agents also write a list, or a reply over several lines."""
    decoder, start = json.JSONDecoder(), 0
    for number, line in enumerate(lines := text.replace("\r\n", "\n").replace("\r", "\n").split("\n"), 1):
        if number > start and line.strip() and not line.lstrip().startswith("```"):
            rest = "\n".join(lines[number - 1 :]).lstrip()
            try:
                value, end = decoder.raw_decode(rest)
            except (ValueError, RecursionError):
                yield number, NoReplyError("it is no whole JSON value")
                continue
            start = number + rest.count("\n", 0, end)
            yield from ((number, one) for one in (value if isinstance(value, list) else [value]))
            if rest[end:].partition("\n")[0].strip(" \t,"):
                yield start, NoReplyError("more follows its reply; give each a line of its own")


def _filed(number: int, value: Any) -> FiledReply:
    if isinstance(value, NoReplyError):
        return FiledReply(number, "", "", value)
    try:
        line = msgspec.convert(value, _Line)
    except msgspec.ValidationError as error:
        return FiledReply(number, "", "", NoReplyError(f"it is no reply to a question: {error}"))
    try:
        return FiledReply(number, line.custom_id, *_reply(line, value))
    except NoReplyError as error:
        return FiledReply(number, line.custom_id, "", error)


def _reply(line: _Line, whole: Any) -> tuple[str, Reply]:
    """With the model that gave it, if the line says."""
    if line.body:
        raise NoReplyError("it is a question, not a reply")
    if not (line.response or line.error):
        said = whole if line.reply is None else line.reply
        return line.model or "", parsed(said if isinstance(said, str) else json.dumps(said))
    body = line.response.body if line.response else None
    try:
        completion = msgspec.convert(body, Completion)
    except msgspec.ValidationError as error:
        raise NoReplyError(f"the service gave no completion: {json.dumps(line.error or body)[:300]}") from error
    return completion.model or "", completion.reply()
