"""Turns away what another site may have sent, before any route sees it, and sets every response's policy.

This holds on loopback too: any page can post to 127.0.0.1, and can point a name of its own there.
"""

import re
import secrets

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from assay_console.cookies import Cookies
from assay_runtime.site import Site

HEALTH_PATH = "/healthz"

_LOOPBACK = re.compile(r"(localhost|127(\.[0-9]{1,3}){3}|\[::1\])(:[0-9]{1,5})?")
_HEADERS = {
    "content-security-policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
        "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "cache-control": "no-store",
    "cross-origin-opener-policy": "same-origin",
    "cross-origin-resource-policy": "same-origin",
    "referrer-policy": "same-origin",
    "x-content-type-options": "nosniff",
}


class Shield:
    """Leaves `origin`, `cookies` and `csrf` in the request's state. A route checks the token, which is in the body."""

    def __init__(self, app: ASGIApp, site: Site) -> None:
        self._app = app
        self._site = site

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self._app(scope, receive, send)
            return
        request = HTTPConnection(scope)
        origin = self._origin(request)
        cookies = Cookies(request, secure=origin.startswith("https:"))
        refusal, csrf = _refusal(request, origin), cookies.get("csrf")
        if not (csrf or refusal):
            cookies.set("csrf", csrf := secrets.token_urlsafe())
        scope["state"] = {"origin": origin, "cookies": cookies, "csrf": csrf}

        async def send_with_policy(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(_HEADERS)
                for cookie in cookies.changes():
                    headers.append("set-cookie", cookie)
            await send(message)

        await (refusal or self._app)(scope, receive, send_with_policy)

    def _origin(self, request: HTTPConnection) -> str:
        """The console's own origin, as this request names it. Empty where the host is not the console's."""
        host, public = request.headers.get("host", "").lower(), self._site.config.current.console.url
        if public and public.partition("://")[2] == host:
            return public
        return f"{request.scope['scheme']}://{host}" if _LOOPBACK.fullmatch(host) else ""


def _refusal(request: HTTPConnection, origin: str) -> PlainTextResponse | None:
    headers, reads = request.headers, request.scope["method"] in ("GET", "HEAD")
    if not origin and request.scope["path"] != HEALTH_PATH:
        return PlainTextResponse("The console does not answer to this host name. Its name is `console.url`.", 421)
    # Another site may link to the console, and do nothing else.
    embedded = (
        headers.get("sec-fetch-site") in ("cross-site", "same-site") and headers.get("sec-fetch-dest") != "document"
    )
    if embedded or headers.get("origin", origin if reads else None) != origin:
        return PlainTextResponse("This request did not come from the console's own pages.", 403)
    return None
