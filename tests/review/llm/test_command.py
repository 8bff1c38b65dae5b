"""`telin review` with a mock server, and with files."""

import json
import os
import signal
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from telin.link.facts import Kind
from telin.review.actions import Action
from telin.review.session import Session
from tests.builders import link_models
from tests.review.papers import on_images

pytestmark = pytest.mark.slow

MODELS = ("FooNet", "BarNet", "BazNet")
PAPERS = {
    name: on_images(model, "Top-1 accuracy (%)", f"7{at}.1 7{at}.8 8{at}.3 8{at}.9")
    for at, (name, model) in enumerate(zip("abc", MODELS, strict=True))
}
GOOD = {"table": "comparison", "labels": [{"at": "all", "set": "dataset", "to": "CIFAR-10"}]}
KEY = "sk-the-users-own-key"


def completion(content=GOOD, finish="stop"):
    message = {"role": "assistant", "content": content if isinstance(content, str) else json.dumps(content)}
    usage = {"prompt_tokens": 1000, "completion_tokens": 20}
    return {"model": "tiny", "choices": [{"message": message, "finish_reason": finish}], "usage": usage}


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        about = next(model for model in MODELS if model in body["messages"][1]["content"])
        self.server.requests.append((about, self.path, self.headers, body))
        if said := self.server.respond(about):
            status, content, headers = (*said, {})[:3]
            self.send_response(status)
            for name, value in {"Retry-After-Ms": "1", **headers}.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write((content if isinstance(content, str) else json.dumps(content)).encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def server():
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as mock:
        mock.requests, mock.respond, mock.ended = [], lambda _: (200, completion()), threading.Event()
        mock.url = f"http://127.0.0.1:{mock.server_port}/v1"
        threading.Thread(target=mock.serve_forever, args=(0.01,), daemon=True).start()
        yield mock
        mock.ended.set()
        mock.shutdown()


@pytest.fixture
def out(reviewing, monkeypatch):
    monkeypatch.setattr("telin.run.reuse.load_link_models", lambda *_: link_models())
    monkeypatch.setenv("TELIN_LLM_API_KEY", KEY)
    session = reviewing(PAPERS)
    session.write()
    return session.out


@pytest.fixture
def ask(telin, out, server):
    return lambda *more: telin("review", out, "--llm", server.url, "--model", "tiny", *more)


def relabelled(out):
    rows = (line.split(",") for line in (out / "results.csv").read_text().splitlines() if "CIFAR-10" in line)
    return "".join(sorted({row[0] for row in rows}))


def files(out):
    return {path.name: path.read_bytes() for path in out.iterdir() if path.suffix in (".csv", ".json", ".md")}


def asked_about(server):
    return sorted(about for about, *_ in server.requests)


def test_it_says_what_goes_where_asks_several_at_once_and_nothing_twice(ask, out, server, telin):
    together = threading.Barrier(2, timeout=20)
    server.respond = lambda _: (together.wait() >= 0) and (200, completion())
    status, printed = ask("--budget", 2, "--quiet")
    assert (status, len(relabelled(out))) == (0, 2)
    assert f"Sending to tiny at {server.url} with the key, unencrypted: 2 tables of 2 papers" in printed
    _, path, _, body = server.requests[0]
    assert (path, body["model"], body["response_format"]["type"]) == ("/v1/chat/completions", "tiny", "json_schema")

    server.respond = lambda _: (200, completion({"table": "cannot tell"}))
    assert "1,000 tokens in" in ask()[1]
    assert "No table is waiting" in ask()[1]
    assert asked_about(server) == sorted(MODELS)
    explained = telin("explain", out, relabelled(out)[0])[1]
    assert ("model tiny was asked about it." in explained, explained.count("[answered by tiny]")) == (True, 4)


def test_taking_back_restores_the_files_and_keeps_a_persons_answers(ask, out, telin):
    session = Session(out, link_models())
    session.answer([Action(Kind.OWN, "a", 1, 1, 1)])
    session.write()
    before = files(out)
    ask()
    assert relabelled(out) == "abc"
    assert "some are by tiny" in telin("review", out, "--take-back", "--model", "huge")[1]
    assert "for 3 tables are taken back" in telin("review", out, "--take-back")[1]
    assert files(out) == before


def test_a_rate_limit_is_waited_out(ask, out, server):
    server.respond = lambda about: (429, "slow down") if asked_about(server).count(about) < 3 else (200, completion())
    assert (ask()[0], relabelled(out)) == (0, "abc")


@pytest.mark.parametrize(
    ("failure", "message"),
    [
        ((200, completion(json.dumps(GOOD)[:40], "length")), "cut off"),
        ((200, completion("Sure! The table is fine.")), "not of the form asked for"),
        ((200, completion({"table": "comparison", "labels": [{"score": 99}]})), "not of the form asked for"),
        ((200, "<html>"), "no chat completion"),
        ((200, {"choices": []}), "no chat completion"),
        ((400, "the context is too small"), "400: the context is too small"),
        ((500, "broken"), "500: broken"),
    ],
)
def test_a_failure_costs_only_its_table_which_is_asked_again(ask, out, server, monkeypatch, failure, message):
    monkeypatch.setattr("telin.review.llm.client.RETRIES", 0)
    server.respond = lambda about: failure if about == "BarNet" else (200, completion())
    status, printed = ask()
    assert (status, relabelled(out), message in printed) == (1, "ac", True)

    server.requests, server.respond = (
        [],
        lambda _: (200, completion(f"<think>Hm.</think>```json\n{json.dumps(GOOD)}```")),
    )
    assert (ask()[0], relabelled(out), asked_about(server)) == (0, "abc", ["BarNet"])


@pytest.mark.parametrize(("answer", "status", "asked"), [(400, 1, 3), (500, 2, 2)])
def test_a_servers_failures_in_a_row_stop_the_rest(ask, server, monkeypatch, answer, status, asked):
    monkeypatch.setattr("telin.review.llm.client.RETRIES", 0)
    monkeypatch.setattr("telin.review.llm.client._FAILURES_IN_A_ROW", 2)
    server.respond = lambda _: (answer, "no")
    assert (ask("--parallel", 1)[0], len(server.requests)) == (status, asked)


def test_after_a_time_out_the_tables_still_wait(ask, out, server):
    server.respond = lambda _: not server.ended.wait()
    status, printed = ask("--timeout", 0.05)
    assert (status, printed.count("no reply came within 0.05 s"), relabelled(out)) == (1, 3, "")
    assert len(set(asked_about(server))) == len(server.requests)
    server.respond = lambda _: (200, completion())
    assert (ask()[0], relabelled(out)) == (0, "abc")


@pytest.mark.parametrize(
    "failure", [(401, f"Incorrect key: {KEY}"), (429, "no credit"), (307, "", {"Location": "/elsewhere"}), None]
)
def test_a_failure_that_every_table_would_meet_stops_the_rest(ask, out, server, monkeypatch, failure):
    monkeypatch.setattr("telin.review.llm.client.RETRIES", 0)
    server.respond = lambda _: failure if server.requests[1:] else (200, completion())
    status, printed = ask("--parallel", 1, "--verbose")
    assert (status, len(relabelled(out)), len(server.requests)) == (2, 1, 2)
    assert KEY not in printed


def test_ctrl_c_keeps_and_writes_what_has_come(ask, out, server):
    def respond(_):
        if not server.requests[1:]:
            return 200, completion()
        os.kill(os.getpid(), signal.SIGINT)
        server.ended.wait()

    server.respond = respond
    assert (ask("--parallel", 1)[0], len(relabelled(out))) == (130, 1)

    server.requests, server.respond = [], lambda _: (200, completion())
    assert (ask()[0], relabelled(out), len(server.requests)) == (0, "abc", 2)


@pytest.mark.parametrize("key", [KEY, ""])
def test_only_the_key_meant_for_this_server_is_sent_and_it_is_never_stored(ask, out, server, monkeypatch, key):
    monkeypatch.setenv("TELIN_LLM_API_KEY", key)
    for name in ("API_KEY", "ADMIN_KEY", "ORG_ID", "PROJECT_ID"):
        monkeypatch.setenv(f"OPENAI_{name}", "foreign")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Token: foreign")
    monkeypatch.setenv("OPENAI_BASE_URL", f"{server.url}/foreign")
    # Through a proxy, the request's path would be a whole address.
    monkeypatch.setenv("http_proxy", server.url.removesuffix("/v1"))
    monkeypatch.setenv("no_proxy", "")
    assert ask("--budget", 1)[0] == 0
    ((_, path, headers, _),) = server.requests
    assert (path, headers["Authorization"]) == ("/v1/chat/completions", f"Bearer {key}" if key else None)
    assert "foreign" not in str(headers)
    assert not any(KEY.encode() in path.read_bytes() for path in out.rglob("*") if path.is_file())


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--model", "tiny"], "no default address"),
        (["--llm", "URL"], "needs --model"),
        (["--llm", "server/v1", "--model", "tiny"], "the server's address"),
        (["--llm", "URL?key=secret", "--model", "tiny"], "no password and no query"),
        (["--llm", "URL", "--model", "tiny", "--take-back"], "only one of"),
    ],
)
def test_a_wrong_call_sends_nothing(telin, out, server, arguments, message):
    status, printed = telin("review", out, *(one.replace("URL", server.url) for one in arguments))
    assert (status, message in printed, "secret" in printed, server.requests) == (2, True, False, [])


def written_questions(telin, out):
    assert telin("review", out, "--questions", out.parent / "questions.jsonl")[0] == 0
    lines = [json.loads(line) for line in (out.parent / "questions.jsonl").read_text().splitlines()]
    return {line["custom_id"][0]: line for line in lines}


def test_replies_come_from_a_batch_service_or_an_agent_and_a_bad_line_costs_only_itself(telin, out):
    questions, path = written_questions(telin, out), out.parent / "replies.jsonl"
    ids = {paper: line["custom_id"] for paper, line in questions.items()}
    assert ids["a"] in questions["a"]["body"]["messages"][0]["content"]
    lines = [
        json.dumps({"custom_id": ids["a"], "response": {"status_code": 200, "body": completion()}, "error": None}),
        json.dumps({"custom_id": ids["c"], "reply": GOOD})[:-9],
        json.dumps({"custom_id": ids["c"], "response": None, "error": {"message": "expired"}}),
        json.dumps({"custom_id": "c-1-0000", "reply": GOOD}),
        json.dumps({"custom_id": ids["b"], "reply": GOOD}, indent=2),
        json.dumps({"custom_id": ids["b"], "reply": {"table": "no results"}}),
    ]
    path.write_text("\r\n".join(lines), encoding="utf-16")
    status, printed = telin("review", out, "--replies", path)
    assert (status, relabelled(out)) == (1, "ab")
    assert all(part in printed for part in ("line 2: it is no whole JSON", "expired", "line 4: no table has this"))
    assert [Session(out, link_models()).facts.of(name).asked for name in "ab"] == [{1: "tiny"}, {1: "unnamed model"}]
    assert "3 already answered" in telin("review", out, "--replies", path)[1]
    assert [*written_questions(telin, out)] == ["c"]


def test_a_file_of_another_kind_is_neither_read_nor_overwritten(telin, out):
    before = files(out)
    assert "no file of questions" in telin("review", out, "--questions", out / "results.csv")[1]
    assert "no file of replies" in telin("review", out, "--replies", out / "results.csv")[1]
    written_questions(telin, out)
    assert "it is a question, not a reply" in telin("review", out, "--replies", out.parent / "questions.jsonl")[1]
    assert files(out) == before


def test_the_gain_is_reported_for_all_papers_and_for_those_not_shown(telin, out):
    """The labels put every number on CIFAR-10, and one paper of three is shown."""
    folder, before = out.parent, files(out)
    heads = "paper,page,table,row,col,kind,task,dataset,subset,split,setting,metric,model,own,higher_is_better,score"
    rows = (
        f"{one.paper},1,1,{one.row},1,main,,CIFAR-10,,,,Accuracy,{one.model},{one.own},true,{one.score}"
        for one in Session(out, link_models()).linked.results
    )
    (folder / "gold.csv").write_text("\n".join([heads, *rows]))
    (folder / "pages.csv").write_text("paper,last_page\na,1\nb,1\nc,1")
    question = written_questions(telin, out)["a"]
    (folder / "questions.jsonl").write_text(json.dumps(question))
    (folder / "replies.jsonl").write_text(json.dumps({"custom_id": question["custom_id"], "reply": GOOD}))
    status, printed = telin("evaluate", "replies", out, folder, folder / "questions.jsonl", folder / "replies.jsonl")
    assert (status, files(out)) == (0, before)
    assert "results 0.0 -> 33.3 33% 0.0 -> 0.0" in " ".join(printed.split())
    assert not Session(out, link_models()).facts.given
