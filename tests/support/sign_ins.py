"""The two endpoints of an OIDC provider that a sign-in uses. Whoever comes is Ana, and PKCE is checked."""

import hashlib
import secrets
from base64 import b64encode, urlsafe_b64encode
from contextlib import asynccontextmanager
from urllib.parse import parse_qsl, urlencode

from starlette.applications import Starlette
from starlette.responses import HTMLResponse, JSONResponse
from starlette.routing import Route

from assay_runtime.web import serving_http
from tests.support.issuers import Issuer
from tests.support.programs import free_port

CLIENT, SECRET = "assay-console", "between-us"


@asynccontextmanager
async def providing():
    """Gives the issuer."""
    asked = {}

    async def authorize(request):
        asked[code := secrets.token_hex()] = query = request.query_params
        back = f"{query['redirect_uri']}?{urlencode({'code': code, 'state': query['state']})}"
        return HTMLResponse(f'<a href="{back}">Allow</a>', headers={"link": f"<{back}>; rel=next"})

    async def token(request):
        form = dict(parse_qsl((await request.body()).decode()))
        query = asked.pop(form["code"], {})
        challenge = urlsafe_b64encode(hashlib.sha256(form["code_verifier"].encode()).digest()).decode().rstrip("=")
        expected = [query.get(name) for name in ("code_challenge", "code_challenge_method", "redirect_uri")]
        known = request.headers.get("authorization") == "Basic " + b64encode(f"{CLIENT}:{SECRET}".encode()).decode()
        if not known or expected != [challenge, "S256", form["redirect_uri"]]:
            return JSONResponse({"error": "invalid_grant"}, 400)
        return JSONResponse({"token_type": "Bearer", "access_token": "opaque", "id_token": issuer.token(aud=CLIENT)})

    app = Starlette(routes=[Route("/authorize", authorize), Route("/token", token, methods=["POST"])])
    listen = f"127.0.0.1:{free_port()}"
    with Issuer() as issuer:
        issuer.discovery = {
            "authorization_endpoint": f"http://{listen}/authorize",
            "token_endpoint": f"http://{listen}/token",
        }
        async with serving_http(app, listen, certificate=None, key=None, grace=1):
            yield issuer


def provider_settings(issuer, folder):
    """`identity.oidc`, and the `console:` section."""
    (secret := folder / "client-secret").write_text(f"{SECRET}\n")
    trusted = [{"issuer": issuer.url, "audience": CLIENT, "prefix": "sso:"}]
    return trusted, {"oidc": {"issuer": issuer.url, "client_id": CLIENT, "client_secret_file": str(secret)}}
