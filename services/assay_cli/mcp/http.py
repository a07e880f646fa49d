"""MCP over streamable HTTP. Every request needs a bearer token, even on loopback."""

import hmac
import os
import secrets
from contextlib import AbstractAsyncContextManager
from pathlib import Path

import grpc
from mcp.server.auth.middleware.bearer_auth import BearerAuthBackend
from mcp.server.auth.provider import AccessToken
from mcp.server.transport_security import TransportSecuritySettings
from starlette.middleware.authentication import AuthenticationMiddleware

from assay import AssayError, Client
from assay_cli.mcp.server import Context, Tools
from assay_runtime.web import serving_http

TOKEN_VARIABLE = "ASSAY_MCP_TOKEN"
_GRACE_SECONDS = 10


class Door:
    """Where Assay checks identity, each caller's own token is passed on. Otherwise there is one shared token."""

    def __init__(self, client: Client, shared_token: str | None) -> None:
        self._client = client
        self.shared_token = shared_token

    @classmethod
    async def before(cls, client: Client) -> Door:
        anonymous = client.with_token("")  # or every caller would act as whoever started this server
        if await _subject(anonymous) is None:
            return cls(anonymous, None)
        return cls(anonymous, os.environ.get(TOKEN_VARIABLE) or secrets.token_urlsafe(32))

    async def verify_token(self, token: str) -> AccessToken | None:
        if self.shared_token is not None:
            subject = "local" if hmac.compare_digest(token.encode(), self.shared_token.encode()) else None
        else:
            subject = await _subject(self._client.with_token(token)) if token.isascii() else None
        return None if subject is None else AccessToken(token=token, client_id=subject, scopes=[])

    def caller(self, context: Context) -> tuple[str, Client]:
        assert context.request is not None
        access: AccessToken = context.request.user.access_token
        return access.client_id, self._client if self.shared_token else self._client.with_token(access.token)


def listening(
    tools: Tools, door: Door, listen: str, certificate: Path | None, key: Path | None
) -> AbstractAsyncContextManager[None]:
    # With TLS any name may lead here, and the certificate proves it. No web page's origin is ever let in.
    checks = TransportSecuritySettings(validate_host=certificate is None, allowed_hosts=[listen, "localhost:*"])
    app = tools.server.streamable_http_app(stateless_http=True, token_verifier=door, transport_security=checks)
    app.add_middleware(AuthenticationMiddleware, backend=BearerAuthBackend(door))
    return serving_http(app, listen, certificate=certificate, key=key, grace=_GRACE_SECONDS)


async def _subject(client: Client) -> str | None:
    try:
        return (await client.whoami()).subject
    except AssayError as error:
        if error.code in (grpc.StatusCode.UNAUTHENTICATED, grpc.StatusCode.PERMISSION_DENIED):
            return None
        raise
