"""The browser table's HTTP server, for this computer alone."""

import inspect
import os
import re
import socket
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any

import uvicorn
from pydantic import BaseModel, ConfigDict, Field, create_model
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
from meeplegym.play.jobs import reported
from meeplegym.play.room import POSTED, Room, Stale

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


def _file(route: str, path: Path, media_type: str) -> Route:
    return Route(route, lambda request: FileResponse(path, media_type=media_type))


def _request_type(method: Callable[..., object]) -> type[BaseModel]:
    """With a field for each parameter."""
    fields: dict[str, Any] = {
        name: (one.annotation, Field() if one.default is one.empty else one.default)
        for name, one in inspect.signature(method).parameters.items()
    }
    return create_model(method.__name__, __config__=ConfigDict(extra="forbid"), **fields)


def make_app(room: Room) -> Starlette:
    lock = threading.Lock()

    def answer(work: Callable[[], Response]) -> Response:
        try:
            with lock:
                return work()
        except Exception as error:
            status = 409 if isinstance(error, Stale) else 400 if isinstance(error, BadInput) else 500
            return _error(status, reported(error))

    def get(name: str, work: Callable[[], Response]) -> Route:
        return Route(f"/api/{name}", lambda request: answer(work))  # which Starlette runs on a thread

    def post(name: str, method: Callable[..., object]) -> Route:
        kind = _request_type(method)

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
                return JSONResponse(method(**dict(validated(kind, given, "field"))))

            return await run_in_threadpool(answer, work)

        return Route(f"/api/{name}", endpoint, methods=["POST"])

    def download() -> Response:
        replay = room.table.replay()
        name = re.sub(r"\W", "_", snake_case(replay.game), flags=re.ASCII)
        headers = {"Content-Disposition": f'attachment; filename="{name}-replay.json"'}
        return Response(replay.to_json(), headers=headers, media_type="application/json")

    routes = [
        _file("/", _STATIC / "table.html", "text/html"),
        *(_file(f"/{name}.css", _STATIC / f"{name}.css", "text/css") for name in ("style", "table")),
        *(_file(f"/{name}.js", _STATIC / f"{name}.js", "text/javascript") for name in _SCRIPTS),
        *(_file(f"/{face}.ttf", fonts.font_file(face), "font/ttf") for face in fonts.FILES),
        get("state", lambda: JSONResponse(room.state())),
        get("rules", lambda: JSONResponse(room.rules())),
        get("job", lambda: JSONResponse(room.job())),
        get("replay", download),
        *(post(name, getattr(room, name)) for name in POSTED),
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
