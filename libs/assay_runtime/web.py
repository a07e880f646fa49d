"""Serves an ASGI application beside other work, for the console and for MCP."""

import asyncio
import socket
import ssl
from collections.abc import AsyncIterator, Callable
from contextlib import AbstractContextManager, asynccontextmanager, nullcontext
from functools import lru_cache
from pathlib import Path

import structlog
import uvicorn
from starlette.types import ASGIApp

from assay.addresses import is_loopback
from assay.tls import Certificates, Pem
from assay_runtime.errors import SetupError

log = structlog.get_logger()


class _Server(uvicorn.Server):
    def capture_signals(self) -> AbstractContextManager[None]:  # type: ignore[override]
        """Signals belong to the command, which may be running other services too."""
        return nullcontext()


@asynccontextmanager
async def serving_http(
    app: ASGIApp, listen: str, *, certificate: Path | None, key: Path | None, grace: float
) -> AsyncIterator[None]:
    """Serve while the block runs, then give open requests the grace period. Beyond loopback it must be HTTPS."""
    config = uvicorn.Config(
        app,
        ssl_certfile=certificate,
        ssl_keyfile=key,
        ws="none",
        log_config=None,
        access_log=False,
        proxy_headers=False,
        server_header=False,
        timeout_graceful_shutdown=round(grace) or 1,
    )
    try:
        config.load()
        if config.ssl and certificate:
            config.ssl.sni_callback = _renewing(certificate, key or certificate)
    except (OSError, ssl.SSLError) as error:
        raise SetupError(f"Cannot use the certificate {certificate} and its key: {error}") from None
    with _listener(listen, secure=certificate is not None) as listener:
        server = _Server(config)
        serving = asyncio.create_task(server.serve([listener]))
        try:
            yield
        finally:
            server.should_exit = True
            await serving


def _renewing(certificate: Path, key: Path) -> Callable[..., None]:
    """Gives each handshake the certificate that is in the files now, or while they are unfit, the last good one."""
    # No caller's certificate is checked here, so the server's own stands in for an authority.
    files = Certificates(
        lambda: (certificate, key, certificate), lambda problem: log.error("certificate not reloaded", problem=problem)
    )

    @lru_cache(maxsize=1)
    def context(_: Pem) -> ssl.SSLContext:
        fresh = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        fresh.load_cert_chain(certificate, key)
        return fresh

    def choose(connection: ssl.SSLObject, *_: object) -> None:
        connection.context = context(files.current)

    context(files.current)
    return choose


def host_of(listen: str) -> str:
    return listen.rpartition(":")[0].strip("[]")


def _listener(listen: str, *, secure: bool) -> socket.socket:
    host, port = host_of(listen), listen.rpartition(":")[2]
    if not (host and port.isdecimal()):
        raise SetupError(f"Cannot listen on {listen}: expected HOST:PORT.")
    if not (secure or is_loopback(host)):
        raise SetupError(f"Will not listen on {listen}: off loopback it needs a TLS certificate.")
    try:
        return socket.create_server((host, int(port)), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, OverflowError) as error:
        raise SetupError(f"Cannot listen on {listen}: {error}") from None
