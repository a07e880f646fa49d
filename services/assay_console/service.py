"""Serves the console over HTTP, or HTTPS where the settings have a certificate."""

import asyncio
import socket
import ssl
from collections.abc import AsyncIterator
from contextlib import AbstractContextManager, asynccontextmanager, nullcontext

import uvicorn

from assay import Client
from assay_console.app import application
from assay_runtime.errors import SetupError
from assay_runtime.settings.console import is_loopback
from assay_runtime.site import Site

# A page should say soon that the API is down. Its event stream comes back by itself.
_PATIENCE_SECONDS = 3


class _Server(uvicorn.Server):
    def capture_signals(self) -> AbstractContextManager[None]:  # type: ignore[override]
        """Signals belong to the command, which may be running other services too."""
        return nullcontext()


def url(site: Site) -> str:
    """Where to point a browser."""
    settings = site.config.current
    return settings.console.url or f"{'https' if settings.tls else 'http'}://{site.listen}"


@asynccontextmanager
async def serve(site: Site) -> AsyncIterator[None]:
    settings = site.config.current
    tls = settings.tls
    address = site.neighbours.get("orchestrator") or settings.addresses.orchestrator
    with _listener(site) as listener:
        async with Client(address, patience=_PATIENCE_SECONDS) as client:
            stopping = asyncio.Event()
            config = uvicorn.Config(
                application(site, client, stopping),
                ssl_certfile=tls and tls.certificate,
                ssl_keyfile=tls and tls.key,
                lifespan="off",
                ws="none",
                log_config=None,
                access_log=False,
                proxy_headers=False,
                server_header=False,
                timeout_graceful_shutdown=round(settings.grace) or 1,
            )
            try:
                config.load()
            except (OSError, ssl.SSLError) as error:
                raise SetupError(f"The console cannot use tls.certificate and tls.key: {error}") from None
            server = _Server(config)
            serving = asyncio.create_task(server.serve([listener]))
            try:
                yield
            finally:
                stopping.set()
                server.should_exit = True
                await serving


def _listener(site: Site) -> socket.socket:
    settings = site.config.current
    host, _, port = site.listen.rpartition(":")
    host = host.strip("[]")
    if not (host and port.isdecimal()):
        raise SetupError(f"The console listens on HOST:PORT, and cannot on {site.listen}.")
    if not (is_loopback(host) or (settings.tls and settings.console.url)):
        raise SetupError(f"The console will not listen on {site.listen}: off loopback it needs `tls` and `console.url`.")
    try:
        return socket.create_server((host, int(port)), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, OverflowError) as error:
        raise SetupError(f"The console cannot listen on {site.listen} (addresses.console): {error}") from None
