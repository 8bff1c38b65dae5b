"""The review page's server. It answers this machine's own page, and nothing else."""

import io
import socket
import threading
from collections.abc import Awaitable, Callable
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

import msgspec
import uvicorn
from fastapi import BackgroundTasks, FastAPI, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import JSONResponse
from fastapi.staticfiles import StaticFiles
from PIL import Image

from telin.errors import TelinError, UnreadablePaperError
from telin.io.export.pictures import READ_BEFORE, unchanged_file
from telin.link.facts import Kind
from telin.read.pdf import open_pdf
from telin.review.actions import Action
from telin.review.session import Session
from telin.review.views import boards_view, names_view, shown_box, state_view
from telin.store.names import printable

HOST = "127.0.0.1"
_PIXELS_PER_POINT, _MOST_PIXELS = 2.5, 2400
_ENDS_A_TABLE = (Kind.DONE, Kind.SKIP, Kind.NO_RESULTS)
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' blob:; frame-ancestors 'none'; base-uri 'none'",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


@dataclass(frozen=True)
class _Step:
    """The actions to store, or with none the step to undo; and the table that the page shows."""

    actions: tuple[Action, ...] = ()
    undo: int | None = None
    showing: tuple[str, int] | None = None


def listening_socket(port: int) -> socket.socket:
    try:
        return socket.create_server((HOST, port))
    except OSError as error:
        raise TelinError(f"Port {port} cannot be used ({error.strerror}); choose another with --port") from error


def review_server(session: Session, listening: socket.socket) -> uvicorn.Server:
    """Start it with `run([listening])`."""
    return uvicorn.Server(uvicorn.Config(review_app(session, listening.getsockname()[1]), log_level="warning"))


def review_app(session: Session, port: int) -> FastAPI:
    app = FastAPI(openapi_url=None)
    hosts = {f"{name}:{port}" for name in (HOST, "localhost")}
    # PDFium, too, must never run in two threads at once.
    linking, rendering, writing = threading.Lock(), threading.Lock(), threading.Lock()
    write_failure: list[str] = []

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

    @app.get("/api/state")
    def state(paper: str = "", table: int = 0) -> Response:
        with linking:
            return _json(state_view(session, (paper, table) if paper else None))

    @app.get("/api/boards")
    def boards(query: str = "") -> Response:
        with linking:
            return _json(boards_view(session, query))

    @app.get("/api/names")
    def names() -> Response:
        with linking:
            return _json(names_view(session))

    @app.get("/api/picture")
    def picture(paper: str, table: int) -> Response:
        with rendering:
            return Response(_picture(session, paper, table), media_type="image/png")

    def write_files() -> None:
        with writing:
            try:
                session.write()
                write_failure.clear()
            except TelinError as error:
                write_failure[:] = [f"The answers are stored, but the CSV files are behind: {error}"]

    def take(step: _Step) -> Response:
        with linking:
            change = session.answer(step.actions) if step.actions else session.undo(step.undo)
            goes_on = any(action.kind in _ENDS_A_TABLE for action in step.actions)
            return _json(
                state_view(session, None if goes_on else step.showing)
                | {"change": change, "warning": "".join(write_failure)}
            )

    @app.post("/api/step")
    async def step(request: Request, later: BackgroundTasks) -> Response:
        try:
            asked = msgspec.json.decode(await request.body(), type=_Step)
        except msgspec.DecodeError as error:
            raise TelinError(f"This is no answer: {error}") from error
        if not asked.actions and asked.undo is None:
            raise TelinError("This is no answer: it has no actions, and no step to undo.")
        later.add_task(write_files)
        return await run_in_threadpool(take, asked)

    app.mount("/", StaticFiles(directory=Path(__file__).parent / "page", html=True))
    return app


def _json(view: object) -> Response:
    return Response(msgspec.json.encode(view), media_type="application/json")


def _picture(session: Session, paper: str, number: int) -> bytes:
    subject = session.subject(paper, number)
    paths = [file.path for file in session.collection.files if file.sha256 == subject.anchor.sha256]
    if not (path := unchanged_file(paths, subject.anchor.sha256)):
        raise TelinError(
            f"{printable(paths[0])} has been moved or changed, so its page cannot be shown. You can still answer; "
            f"`telin run` on the file's new place, with the same --out, brings the page back."
        )
    box = shown_box(subject.item.table)
    try:
        with open_pdf(path, READ_BEFORE) as document, closing(document.page(subject.item.table.page)) as page:
            box = box._replace(right=min(box.right, page.width), bottom=min(box.bottom, page.height))
            pixels = page.crop(box, min(_PIXELS_PER_POINT, _MOST_PIXELS / max(box.width, box.height)))
    except UnreadablePaperError as error:
        raise TelinError(f"{printable(path)}: {error}") from error
    packed = io.BytesIO()
    Image.fromarray(pixels).save(packed, "PNG", compress_level=1)
    return packed.getvalue()
