"""Turns a bearer token into a caller, by the settings as they stand now."""

import hashlib
import hmac
from typing import TYPE_CHECKING

from assay_orchestrator.access.caller import Caller, unauthenticated
from assay_runtime.errors import SetupError
from assay_runtime.settings.identity import IdentitySettings, TokenSettings

if TYPE_CHECKING:
    from assay_orchestrator.access.issuers import Issuers


class Tokens:
    def __init__(self, identity: IdentitySettings) -> None:
        self._issuers: Issuers | None = None
        for token in identity.tokens:
            if not _digest(token):
                raise SetupError(f"identity.tokens: {token.file}, of {token.subject}, is empty or cannot be read.")

    async def caller(self, token: str, identity: IdentitySettings) -> Caller:
        if not token:
            raise unauthenticated("This server needs a token. Set ASSAY_TOKEN, or give --token-file.")
        digest = hashlib.sha256(token.encode()).hexdigest()
        for known in identity.tokens:
            if hmac.compare_digest(digest, _digest(known)):
                return Caller.under(identity.rules, known.subject, known.groups)
        if not (identity.oidc and token.count(".") == 2):
            raise unauthenticated("The token is not one that this server knows.")
        from assay_orchestrator.access.issuers import Issuers  # cryptography is slow to import

        self._issuers = self._issuers or Issuers()
        claims = await self._issuers.check(token, identity.oidc)
        return Caller.under(identity.rules, claims.subject, claims.groups)


def _digest(token: TokenSettings) -> str:
    """Empty where the file is empty or gone, which revokes the token."""
    try:
        secret = token.file and token.file.read_bytes().strip()
    except OSError:
        return ""
    return hashlib.sha256(secret).hexdigest() if secret else token.sha256 or ""
