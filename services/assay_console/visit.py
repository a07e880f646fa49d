"""One request, with its form and a client that acts as its caller. Views are given no other client."""

import hmac
import re
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from urllib.parse import parse_qsl, urlsplit

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import Route

from assay import Client
from assay.addresses import is_loopback
from assay_console import rendering
from assay_console.cookies import MAX_VALUE_BYTES, Cookies
from assay_proto.v1.access_service_pb2 import GetCallerResponse
from assay_proto.v1.run_pb2 import Run
from assay_runtime.settings.identity import LOCAL
from assay_runtime.site import Site

_TOKEN = re.compile(rf"[A-Za-z0-9._~+/=-]{{1,{MAX_VALUE_BYTES}}}")


@dataclass
class Visit:
    request: Request
    site: Site
    cookies: Cookies
    client: Client
    # The query's parameters, and over them the form's.
    fields: dict[str, str]
    caller: GetCallerResponse | None = None

    def __getitem__(self, name: str) -> str:
        """A part of the path or a field. One that is absent is empty."""
        return str(self.request.path_params.get(name, self.fields.get(name, "")))

    async def act_as(self, token: str) -> None:
        """The API alone decides whether a token is good."""
        if token and not _TOKEN.fullmatch(token):
            raise HTTPException(401, f"That is not a bearer token of at most {MAX_VALUE_BYTES:,} characters.")
        client = self.client.with_token(token)
        caller = await client.whoami()
        if caller.subject == LOCAL and _exposed(self.site):
            raise HTTPException(503, "This console can be reached from other machines, so the API needs `identity`.")
        self.client, self.caller = client, caller

    async def run(self) -> Run:
        return await self.client.get(self["run"])

    def page(self, template: str, status: int = 200, /, **values: object) -> HTMLResponse:
        signed_in = self.caller is not None and self.caller.subject != LOCAL
        shared = {"caller": self.caller, "signed_in": signed_in, "csrf": self.request.state.csrf, "visit": self}
        return rendering.page(template, status, **shared, **values)


def route(target: str, view: Callable[[Visit], Awaitable[Response]], *, signed_in: bool = True) -> Route:
    method, path = target.split()

    async def endpoint(request: Request) -> Response:
        state = request.app.state
        visit = Visit(request, state.site, request.state.cookies, state.client, dict(request.query_params))
        if method == "POST":
            form = dict(parse_qsl((await request.body()).decode(errors="replace")))
            if not hmac.compare_digest(form.pop("csrf", "").encode(), request.state.csrf.encode()):
                raise HTTPException(403, "This page is out of date. Reload it, and try again.")
            visit.fields |= form
        if signed_in:
            await visit.act_as(visit.cookies.get("token"))
        return await view(visit)

    return Route(path, endpoint, methods=[method])


def _exposed(site: Site) -> bool:
    addresses = (f"//{site.listen}", site.config.current.console.url)
    return not all(is_loopback(urlsplit(address).hostname or "") for address in addresses if address)
