"""Signing in, which is only finding a token that the API takes and leaving it with the browser."""

import hmac
import re
from urllib.parse import parse_qsl, urlencode

import grpc
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response

from assay import AssayError
from assay_console import provider
from assay_console.visit import Visit
from assay_runtime.settings.console import SignIn

_ATTEMPT_SECONDS = 600
# Browsers read //host and /\host as another site.
_OWN_PATH = re.compile(r"/(?![/\\])[!-~]{0,1000}")


def link(request: Request) -> str:
    """To the sign-in page, and from there back to this one."""
    query = request.url.query
    return "/sign-in?" + urlencode({"next": request.url.path + (f"?{query}" if query else "")})


async def page(visit: Visit, problem: str = "") -> Response:
    offered = visit.site.config.current.console.oidc
    return visit.page("sign_in", 401 if problem else 200, provider=offered, problem=problem, next=_next(visit))


async def with_token(visit: Visit) -> Response:
    return await _admit(visit, visit["token"].strip())


async def to_provider(visit: Visit) -> Response:
    url, attempt = await provider.begin(_provider(visit), _callback(visit))
    visit.cookies.set("attempt", urlencode({**attempt._asdict(), "next": _next(visit)}), _ATTEMPT_SECONDS)
    return RedirectResponse(url, 303)


async def from_provider(visit: Visit) -> Response:
    kept = dict(parse_qsl(visit.cookies.get("attempt")))
    attempt = provider.Attempt(kept.get("state", ""), kept.get("verifier", ""))
    visit.cookies.forget("attempt")
    visit.fields["next"] = kept.get("next", "")
    if not (attempt.state and hmac.compare_digest(attempt.state.encode(), visit["state"].encode())):
        return await page(visit, "That sign-in has expired, or was not begun in this browser.")
    if not visit["code"]:
        return await page(visit, f"The provider refused: {visit['error_description'] or visit['error']}")
    return await _admit(visit, await provider.finish(_provider(visit), _callback(visit), visit["code"], attempt))


async def out(visit: Visit) -> Response:
    visit.cookies.forget("token")
    return RedirectResponse("/sign-in", 303, headers={"clear-site-data": '"storage"'})  # the editor's draft


async def _admit(visit: Visit, token: str) -> Response:
    try:
        await visit.act_as(token)
    except HTTPException as error:
        return await page(visit, error.detail)
    except AssayError as error:
        if error.code not in (grpc.StatusCode.UNAUTHENTICATED, grpc.StatusCode.PERMISSION_DENIED):
            raise
        return await page(visit, error.message)
    visit.cookies.set("token", token)
    return RedirectResponse(_next(visit), 303)


def _next(visit: Visit) -> str:
    return visit["next"] if _OWN_PATH.fullmatch(visit["next"]) else "/"


def _provider(visit: Visit) -> SignIn:
    if (settings := visit.site.config.current.console.oidc) is None:
        raise HTTPException(404, "No provider is set: see `console.oidc`.")
    return settings


def _callback(visit: Visit) -> str:
    return f"{visit.request.state.origin}/sign-in/callback"
