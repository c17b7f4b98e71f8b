"""The browser table's HTTP server, for this computer alone."""

import os
import re
import socket
import threading
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import Any

import uvicorn
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.middleware import Middleware
from starlette.middleware.base import BaseHTTPMiddleware, RequestResponseEndpoint
from starlette.requests import Request
from starlette.responses import FileResponse, JSONResponse, Response
from starlette.routing import Route

from meeplegym.envs.io.errors import BadInput, snake_case, validated
from meeplegym.envs.io.files import parse_json
from meeplegym.envs.render import fonts
from meeplegym.play import room as asks
from meeplegym.play.jobs import reported
from meeplegym.play.room import Room, Stale

ADDRESS, USUAL_PORT = "127.0.0.1", 8642
MOST_BODY_BYTES = 2**16
_STATIC = Path(__file__).parent / "static"
_SCRIPTS = ("api", "board", "chart", "coach", "setup", "table")
_LOCAL_HOST = re.compile(r"(127\.0\.0\.1|localhost)(:\d+)?")  # any port, so that an SSH tunnel works
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; base-uri 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}
Endpoint = Callable[[Request], Awaitable[Response]]


def _error(status: int, message: str) -> Response:
    return JSONResponse({"error": message}, status)


async def _guard(request: Request, call_next: RequestResponseEndpoint) -> Response:
    """Another site may reach this port through the user's browser, or point a name of its own at it."""
    host = request.headers.get("host", "")
    foreign = request.headers.get("origin", f"http://{host}") != f"http://{host}"
    linked = request.headers.get("sec-fetch-site", "none") not in ("none", "same-origin") and request.url.path != "/"
    if not _LOCAL_HOST.fullmatch(host):
        response = _error(403, f"this table answers only as {ADDRESS} or localhost")
    elif foreign or linked:
        response = _error(403, "this table answers only its own page")
    else:
        response = await call_next(request)
    response.headers.update(_HEADERS)
    return response


def _file(path: Path, media_type: str) -> Endpoint:
    async def endpoint(request: Request) -> Response:
        return FileResponse(path, media_type=media_type)

    return endpoint


def make_app(room: Room) -> Starlette:
    lock = threading.Lock()

    def answer(work: Callable[[], Response]) -> Response:
        try:
            with lock:
                return work()
        except Exception as error:
            status = 409 if isinstance(error, Stale) else 400 if isinstance(error, BadInput) else 500
            return _error(status, reported(error))

    def get(work: Callable[[], Response]) -> Endpoint:
        async def endpoint(request: Request) -> Response:
            return await run_in_threadpool(answer, work)

        return endpoint

    def post(name: str, kind: type[asks.Request], method: Callable[[Any], object]) -> Route:
        async def endpoint(request: Request) -> Response:
            if request.headers.get("content-type", "").partition(";")[0].strip().lower() != "application/json":
                return _error(415, "send the request as application/json")
            body = b""
            async for chunk in request.stream():
                body += chunk
                if len(body) > MOST_BODY_BYTES:
                    return _error(413, f"a request is at most {MOST_BODY_BYTES:,} bytes")

            def work() -> Response:
                given = parse_json(body.decode(errors="replace"), "the request")
                return JSONResponse(method(validated(kind, given, "field")))

            return await run_in_threadpool(answer, work)

        return Route(f"/api/{name}", endpoint, methods=["POST"])

    def download() -> Response:
        replay = room.table.replay()
        name = re.sub(r"\W", "_", snake_case(replay.game), flags=re.ASCII)
        headers = {"Content-Disposition": f'attachment; filename="{name}-replay.json"'}
        return Response(replay.to_json(), headers=headers, media_type="application/json")

    routes = [
        Route("/", _file(_STATIC / "table.html", "text/html")),
        *(Route(f"/{name}.css", _file(_STATIC / f"{name}.css", "text/css")) for name in ("style", "table")),
        *(Route(f"/{name}.js", _file(_STATIC / f"{name}.js", "text/javascript")) for name in _SCRIPTS),
        *(Route(f"/{face}.ttf", _file(fonts.font_file(face), "font/ttf")) for face in fonts.FILES),
        Route("/api/state", get(lambda: JSONResponse(room.state()))),
        Route("/api/rules", get(lambda: JSONResponse(room.rules()))),
        Route("/api/job", get(lambda: JSONResponse(room.job()))),
        Route("/api/replay", get(download)),
        post("describe", asks.Choice, room.describe),
        post("new", asks.NewGame, room.new),
        post("act", asks.Act, room.act),
        post("advance", asks.Advance, room.advance),
        post("undo", asks.Turn, room.undo),
        post("uncover", asks.Turn, room.uncover),
        post("hint", asks.Hint, room.hint),
        post("review", asks.Review, room.review),
        post("look", asks.Look, room.look),
        post("cancel", asks.Request, room.cancel),
    ]
    return Starlette(routes=routes, middleware=[Middleware(BaseHTTPMiddleware, dispatch=_guard)])


def listen(port: int | None) -> socket.socket:
    """With no port, the usual one, or any that is free."""
    try:
        return socket.create_server((ADDRESS, USUAL_PORT if port is None else port))
    except OSError as error:
        if port is None:
            return listen(0)
        reason = os.strerror(error.errno) if error.errno else error
        raise BadInput(f"cannot listen on port {port}: {reason}") from None


def make_server(room: Room) -> uvicorn.Server:
    config = uvicorn.Config(
        make_app(room), log_level="warning", ws="none", lifespan="off", proxy_headers=False, timeout_graceful_shutdown=1
    )
    return uvicorn.Server(config)
