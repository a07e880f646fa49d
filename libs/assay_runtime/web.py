"""Serves an ASGI application beside other work, for the console and for MCP."""

import asyncio
import socket
import ssl
from collections.abc import AsyncIterator
from contextlib import AbstractContextManager, asynccontextmanager, nullcontext
from pathlib import Path

import uvicorn
from starlette.types import ASGIApp

from assay.addresses import is_loopback
from assay_runtime.errors import SetupError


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
