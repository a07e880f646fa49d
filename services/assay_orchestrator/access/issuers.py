"""Checks JWTs against the keys that their issuers publish."""

import asyncio
import math
import ssl
import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import grpc
import httpx
import jwt
import structlog

from assay_orchestrator.access.caller import unauthenticated
from assay_runtime.errors import Refusal
from assay_runtime.settings.console import private_url
from assay_runtime.settings.identity import IssuerSettings, subject_name

log = structlog.get_logger()

# With a shared secret, anyone who could check a token could make one.
_ALGORITHMS = ["RS256", "RS384", "RS512", "PS256", "PS384", "PS512", "ES256", "ES384", "ES512", "EdDSA"]
# Keys are fetched again after the first; an unknown key id brings that forward, but to no less than the second.
FRESH_SECONDS = 300.0
RETRY_SECONDS = 10.0
# How long keys serve while their issuer cannot be reached.
STALE_SECONDS = 86400.0
_FETCH_SECONDS = 5
# For an issuer whose clock is ahead. Expiry gets none.
_LEEWAY_SECONDS = 60


@dataclass(frozen=True)
class Claims:
    subject: str
    groups: tuple[str, ...]


class Issuers:
    def __init__(self) -> None:
        self._keys: dict[IssuerSettings, _Keys] = {}

    async def check(self, token: str, trusted: Sequence[IssuerSettings]) -> Claims:
        try:
            unchecked = jwt.decode_complete(token, options={"verify_signature": False})
            issuer = next((each for each in trusted if each.issuer == unchecked["payload"].get("iss")), None)
            if issuer is None:
                raise unauthenticated("The token's issuer is not one of identity.oidc.")
            key = await self._keys.setdefault(issuer, _Keys(issuer)).named(unchecked["header"].get("kid"))
            claims = jwt.decode(
                token,
                key,
                _ALGORITHMS,
                {"require": ["iss", "aud", "exp"]},
                audience=issuer.audience,
                issuer=issuer.issuer,
                leeway=_LEEWAY_SECONDS,
            )
        except jwt.PyJWTError as error:
            raise unauthenticated(f"The token was refused: {str(error).rstrip('.')}.") from None
        if float(claims["exp"]) <= time.time():
            raise unauthenticated("The token has expired.")
        return _named(claims, issuer)


def _named(claims: dict[str, Any], issuer: IssuerSettings) -> Claims:
    subject, groups = claims.get(issuer.subject_claim), claims.get(issuer.groups_claim) or []
    groups = [groups] if isinstance(groups, str) else groups
    if not (subject and isinstance(subject, str)):
        raise unauthenticated(f"The token has no text in its {issuer.subject_claim} claim.")
    if issuer.subject_claim == "email" and claims.get("email_verified", True) not in (True, "true"):
        raise unauthenticated("The token's email address is not verified.")
    if not (isinstance(groups, list) and all(isinstance(group, str) and group.isprintable() for group in groups)):
        raise unauthenticated(f"The token's {issuer.groups_claim} claim is not a list of names.")
    try:
        return Claims(subject_name(issuer.namespace + subject), tuple(issuer.namespace + group for group in groups))
    except ValueError as error:
        raise unauthenticated(f"The token's subject, with its prefix, is unfit: {error}.") from None


class _Keys:
    """One issuer's public keys, by their ids."""

    def __init__(self, issuer: IssuerSettings) -> None:
        self._issuer = issuer
        self._keys: dict[str | None, jwt.PyJWK] = {}
        self._asked = self._fetched = -math.inf
        self._fetch: asyncio.Task[None] | None = None

    async def named(self, key_id: str | None) -> jwt.PyJWK:
        known = key_id in self._keys and time.monotonic() - self._fetched < STALE_SECONDS
        if time.monotonic() - self._asked >= (FRESH_SECONDS if known else RETRY_SECONDS):
            if self._fetch is None or self._fetch.done():
                self._fetch = asyncio.create_task(self._refresh())
            await asyncio.shield(self._fetch)
        if time.monotonic() - self._fetched >= STALE_SECONDS:
            message = f"The keys of {self._issuer.issuer} could not be fetched; the orchestrator's log has the cause."
            raise Refusal(grpc.StatusCode.UNAVAILABLE, "ISSUER_UNAVAILABLE", message)
        if key_id not in self._keys:
            raise unauthenticated("The token's key is not one that its issuer publishes.")
        return self._keys[key_id]

    async def _refresh(self) -> None:
        try:
            self._keys = await asyncio.to_thread(_fetch_keys, self._issuer)
            self._fetched = time.monotonic()
        except Exception as error:  # whatever an issuer answers, the keys from before still serve
            log.warning("keys not fetched", issuer=self._issuer.issuer, problem=_problem(error))
        self._asked = time.monotonic()


def _problem(error: Exception) -> str:
    """An error about a malformed request would quote the bearer token."""
    return type(error).__name__ if isinstance(error, httpx.ProtocolError | UnicodeError) else str(error)


def _fetch_keys(issuer: IssuerSettings) -> dict[str | None, jwt.PyJWK]:
    headers = {"authorization": f"Bearer {issuer.bearer_file.read_text().strip()}"} if issuer.bearer_file else {}
    trust = ssl.create_default_context(cafile=issuer.authority)
    with httpx.Client(verify=trust, headers=headers, timeout=_FETCH_SECONDS) as client:
        if (url := issuer.jwks_url) is None:
            discovery = f"{issuer.issuer.rstrip('/')}/.well-known/openid-configuration"
            found = client.get(discovery).raise_for_status().json()
            if found["issuer"] != issuer.issuer:
                raise ValueError(f"its discovery document names another issuer, {found['issuer']}")
            url = private_url(found["jwks_uri"])
        published = jwt.PyJWKSet.from_dict(client.get(url).raise_for_status().json())
    signing = [key for key in published.keys if key.key_type != "oct" and key.public_key_use in (None, "sig")]
    keys = {key.key_id: key for key in signing}
    # A token need not name the key where there is only one.
    return keys | {None: signing[0]} if len(signing) == 1 else keys
