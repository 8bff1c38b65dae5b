"""The review page's server. It answers this machine's own page, and nothing else."""

import gc
import logging
import socket
import threading
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path

import msgspec
import uvicorn
from fastapi import BackgroundTasks, FastAPI, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import JSONResponse

from telin.errors import TelinError
from telin.review import views
from telin.review.actions import Action
from telin.review.outcome import remark
from telin.review.prints import print_view
from telin.review.session import Session
from telin.review.table_view import View, table_view

logger = logging.getLogger(__name__)

HOST = "127.0.0.1"
_MEDIA_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
"""Not those of `mimetypes`: on Windows it asks the registry, where scripts are often plain text."""
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; frame-ancestors 'none'; base-uri 'none'",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


@dataclass(frozen=True)
class _Step:
    """The actions to store, or with none the step to undo."""

    actions: tuple[Action, ...] = ()
    undo: int | None = None


def listening_socket(port: int) -> socket.socket:
    try:
        return socket.create_server((HOST, port))
    except OSError as error:
        raise TelinError(f"Port {port} cannot be used ({error.strerror}); choose another with --port") from error


def review_server(session: Session, listening: socket.socket) -> uvicorn.Server:
    """Start it with `run([listening])`."""
    # The papers stay to the end, and a search for garbage among them would add a third of a second to an answer.
    gc.freeze()
    return uvicorn.Server(uvicorn.Config(review_app(session, listening.getsockname()[1]), log_level="warning"))


def review_app(session: Session, port: int) -> FastAPI:
    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        yield
        # No later answer will write the files, or tell of the failure.
        if write_failure:
            write_files()
        if write_failure:
            logger.warning("%s. `telin run` with the same --out writes them.", write_failure[0].rstrip("."))

    app = FastAPI(openapi_url=None, lifespan=lifespan)
    hosts = {f"{name}:{port}" for name in (HOST, "localhost")}
    # PDFium, too, must never run in two threads at once.
    linking, rendering, writing = threading.Lock(), threading.Lock(), threading.Lock()
    write_failure: list[str] = []
    page_files = {path.name: path for path in Path(__file__).with_name("page").iterdir() if path.suffix in _MEDIA_TYPES}

    @app.middleware("http")
    async def guard(request: Request, call_next: Callable[[Request], Awaitable[Response]]) -> Response:
        host, site = request.headers.get("host"), request.headers.get("sec-fetch-site", "none")
        own_page = request.headers.get("origin", f"http://{host}") == f"http://{host}"
        follows_a_link = request.method == "GET" and request.url.path == "/"
        if host not in hosts or not own_page or (site not in ("none", "same-origin") and not follows_a_link):
            return JSONResponse({"error": "Only the review page on this machine may ask this."}, 403)
        response = await call_next(request)
        response.headers.update(_HEADERS)
        return response

    @app.exception_handler(TelinError)
    def refused(_: Request, error: TelinError) -> Response:
        return JSONResponse({"error": str(error)}, 400)

    def shown(view: Callable[..., object], *arguments: object) -> Response:
        with linking:
            return _json({"view": view(session, *arguments), "progress": views.progress_view(session)})

    @app.get("/api/next")
    def next_table() -> Response:
        return shown(views.next_view)

    @app.get("/api/table")
    def table(paper: str, number: int) -> Response:
        return shown(_table_in_its_paper, paper, number)

    @app.get("/api/papers")
    def papers() -> Response:
        return shown(views.papers_view, session.collection.papers)

    @app.get("/api/boards")
    def boards(most: int, query: str = "") -> Response:
        return shown(views.boards_view, query, most)

    @app.get("/api/board")
    def board(task: str = "", dataset: str = "", metric: str = "") -> Response:
        return shown(views.board_view, (task, dataset, metric))

    @app.get("/api/steps")
    def steps() -> Response:
        return shown(views.steps_view)

    @app.get("/api/names")
    def names() -> Response:
        return shown(views.names_view)

    @app.get("/api/print")
    def printed(paper: str, number: int) -> Response:
        with rendering:
            return _json({"view": print_view(session, paper, number)})

    def write_files() -> None:
        with writing:
            try:
                session.write()
                write_failure.clear()
            except TelinError as error:
                write_failure[:] = [f"The answers are stored, but the CSV files are behind: {error}"]

    def take(session: Session, step: _Step) -> View:
        if step.actions:
            change = session.answer(step.actions)
            said = {"remark": remark(step.actions, session.linked, change.results)}
            said |= views.steps_view(session, change.step)[0]
        else:
            change, said = session.undo(step.undo), {}
        return said | {"change": change, "warning": "".join(write_failure)}

    @app.post("/api/step")
    async def step(request: Request, later: BackgroundTasks) -> Response:
        asked = await _step_in(request)
        later.add_task(write_files)
        return await run_in_threadpool(shown, take, asked)

    @app.post("/api/preview")
    async def preview(request: Request) -> Response:
        return await run_in_threadpool(shown, views.preview_view, (await _step_in(request)).actions)

    @app.get("/")
    @app.get("/{name}")
    def page_file(name: str = "index.html") -> Response:
        if not (path := page_files.get(name)):
            return JSONResponse({"error": "The review page has no such file."}, 404)
        return Response(path.read_bytes(), media_type=_MEDIA_TYPES[path.suffix])

    return app


async def _step_in(request: Request) -> _Step:
    try:
        asked = msgspec.json.decode(await request.body(), type=_Step)
    except msgspec.DecodeError as error:
        raise TelinError(f"This is no answer: {error}") from error
    if not asked.actions and asked.undo is None:
        raise TelinError("This is no answer: it has no actions, and no step to undo.")
    return asked


def _table_in_its_paper(session: Session, paper: str, number: int) -> View:
    return table_view(session, paper, number) | {"of": views.papers_view(session, [paper])[0]}


def _json(view: object) -> Response:
    return Response(msgspec.json.encode(view), media_type="application/json")
