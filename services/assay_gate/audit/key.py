"""The audit key, and the two things that it signs: a chain's links, and its head."""

import hmac
import os
import secrets
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import Self

from assay_proto.internal.v1.grant_pb2 import ChainHead
from assay_runtime.errors import SetupError
from assay_runtime.settings import data_folder
from assay_runtime.settings.audit import AuditSettings

MIN_BYTES = 32
MAX_BYTES = 4096


class Key:
    def __init__(self, secret: bytes) -> None:
        self._secret = secret
        self.id = self._sign(b"id")[:12]

    @classmethod
    def load(cls, settings: AuditSettings) -> Self:
        path = settings.key_file or data_folder() / "audit.key"
        try:
            if not settings.key_file and not path.exists():
                _create(path)
            with path.open("rb") as file:
                secret = file.read(MAX_BYTES + 1)
        except OSError as error:
            raise SetupError(f"audit.key_file: cannot use {path}: {error.strerror}.") from None
        if len(secret) > MAX_BYTES or len(secret.strip()) < MIN_BYTES:
            raise SetupError(
                f"audit.key_file: expected {MIN_BYTES} to {MAX_BYTES} bytes in {path}, "
                "such as the output of `openssl rand -hex 32`."
            )
        return cls(secret.strip())

    def link(self, previous: str, body: bytes) -> str:
        """The mac of a record, given that of the one before; the first has none before it."""
        return self._sign(f"link:{previous}:".encode() + body)

    def head(self, grant_id: str, length: int, mac: str) -> ChainHead:
        return ChainHead(length=length, mac=mac, tag=self._sign(f"head:{length}:{mac}:{grant_id}".encode()))

    def _sign(self, message: bytes) -> str:
        return hmac.digest(self._secret, message, "sha256").hex()


def _create(path: Path) -> None:
    """Of gates that start together, one links its whole file into place and the others read that."""
    with tempfile.NamedTemporaryFile("w", dir=path.parent) as draft:  # readable by its owner alone
        draft.write(secrets.token_hex(32))
        draft.flush()
        os.fsync(draft.fileno())
        with suppress(FileExistsError):
            os.link(draft.name, path)
