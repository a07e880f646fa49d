"""OpenID Connect's authorization code flow, with PKCE. It fetches a token; whether that is good is the API's to say."""

import secrets
import ssl
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import TYPE_CHECKING, NamedTuple

from pydantic import BaseModel
from starlette.exceptions import HTTPException

from assay_runtime.settings.console import PrivateUrl, SignIn

if TYPE_CHECKING:
    from authlib.integrations.httpx_client import AsyncOAuth2Client

_SECONDS = 10


class Attempt(NamedTuple):
    """What ties the provider's answer to the browser that asked."""

    state: str
    verifier: str


class _Metadata(BaseModel):
    issuer: str
    authorization_endpoint: PrivateUrl
    token_endpoint: PrivateUrl


async def begin(settings: SignIn, callback: str) -> tuple[str, Attempt]:
    """Where to send the browser."""
    attempt = Attempt(secrets.token_urlsafe(), secrets.token_urlsafe(48))
    async with _session(settings, callback) as (session, metadata):
        url, _ = session.create_authorization_url(metadata.authorization_endpoint, attempt.state, attempt.verifier)
    return str(url), attempt


async def finish(settings: SignIn, callback: str, code: str, attempt: Attempt) -> str:
    async with _session(settings, callback) as (session, metadata):
        tokens = await session.fetch_token(metadata.token_endpoint, code=code, code_verifier=attempt.verifier)
        if not isinstance(token := tokens.get(settings.token), str):
            raise ValueError(f"it gave no {settings.token}")
    return token


@asynccontextmanager
async def _session(settings: SignIn, callback: str) -> AsyncIterator[tuple[AsyncOAuth2Client, _Metadata]]:
    import httpx2
    from authlib.common.errors import AuthlibBaseError
    from authlib.integrations.httpx_client import AsyncOAuth2Client

    try:
        async with AsyncOAuth2Client(
            settings.client_id,
            settings.client_secret_file and settings.client_secret_file.read_text().strip(),
            scope=" ".join(settings.scopes),
            redirect_uri=callback,
            code_challenge_method="S256",
            verify=ssl.create_default_context(cafile=settings.authority),
            timeout=_SECONDS,
        ) as session:
            discovery = f"{settings.issuer.rstrip('/')}/.well-known/openid-configuration"
            response = await session.request("GET", discovery, withhold_token=True)
            metadata = _Metadata.model_validate_json(response.raise_for_status().content)
            if metadata.issuer != settings.issuer:
                raise ValueError(f"it calls itself {metadata.issuer}")
            yield session, metadata
    except (httpx2.HTTPError, AuthlibBaseError, OSError, ValueError) as error:
        raise HTTPException(502, f"Signing in at {settings.issuer} failed: {error}") from None
