"""The console's routes, and what a failed request looks like."""

import asyncio
from pathlib import Path

import grpc
import structlog
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import PlainTextResponse, RedirectResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp

from assay import AssayError, Client
from assay_console import rendering
from assay_console.shield import HEALTH_PATH, Shield
from assay_console.views import audit, downloads, history, runs, sign_in, stream, workspace
from assay_console.visit import route
from assay_runtime.site import Site

log = structlog.get_logger()

# Room for the longest statement that the gate takes, with every byte percent-encoded.
_MAX_BODY_BYTES = 2**19
_STATUSES = {
    grpc.StatusCode.INVALID_ARGUMENT: 400,
    grpc.StatusCode.UNAUTHENTICATED: 401,
    grpc.StatusCode.PERMISSION_DENIED: 403,
    grpc.StatusCode.NOT_FOUND: 404,
    grpc.StatusCode.FAILED_PRECONDITION: 409,
    grpc.StatusCode.RESOURCE_EXHAUSTED: 429,
    grpc.StatusCode.UNAVAILABLE: 503,
}


def application(site: Site, client: Client, stopping: asyncio.Event) -> ASGIApp:
    routes = [
        route("GET /", workspace.page),
        route("GET /schema", workspace.schema),
        route("GET /modes", workspace.modes),
        route("POST /query", workspace.query),
        route("POST /explain", workspace.explain),
        route("GET /runs", history.page),
        route("POST /runs", runs.start),
        route("GET /runs/{run}", workspace.page),
        route("GET /runs/{run}/rail", runs.rail),
        route("GET /runs/{run}/events", stream.events),
        route("POST /runs/{run}/control", runs.control),
        route("GET /runs/{run}/evidence/{evidence}", runs.evidence),
        route("GET /runs/{run}/charts", runs.charts),
        route("GET /runs/{run}/charts/{number:int}.{format}", downloads.chart),
        route("GET /runs/{run}/report.{format}", downloads.report),
        route("GET /audit", audit.page),
        route("POST /audit", audit.verify),
        route("GET /audit.jsonl", audit.download),
        route("GET /sign-in", sign_in.page, signed_in=False),
        route("POST /sign-in", sign_in.with_token, signed_in=False),
        route("GET /sign-in/provider", sign_in.to_provider, signed_in=False),
        route("GET /sign-in/callback", sign_in.from_provider, signed_in=False),
        route("POST /sign-out", sign_in.out, signed_in=False),
        Route(HEALTH_PATH, PlainTextResponse("ok")),
        Mount("/static", StaticFiles(directory=Path(__file__).with_name("static"))),
    ]
    handlers = dict.fromkeys((AssayError, HTTPException, Exception), _failed)
    app = Starlette(routes=routes, exception_handlers=handlers, max_body_size=_MAX_BODY_BYTES)
    app.state.site, app.state.client, app.state.stopping = site, client, stopping
    return Shield(app, site)


async def _failed(request: Request, error: Exception) -> Response:
    if isinstance(error, AssayError):
        status, message = _STATUSES.get(error.code, 502), error.message
    elif isinstance(error, HTTPException):
        status, message = error.status_code, error.detail
    else:
        log.error("request failed", exc_info=error)
        status, message = 500, "The console failed; its log has the cause."
    if "text/html" not in request.headers.get("accept", ""):  # a script asked, and shows the text itself
        return PlainTextResponse(message, status)
    if status == 401:
        return RedirectResponse(sign_in.link(request), 303)
    return rendering.page("problem", status, message=message, caller=None)
