"""Serves the console over HTTP, or HTTPS where the settings have a certificate."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from assay import Client
from assay.addresses import is_loopback
from assay_console.app import application
from assay_runtime.errors import SetupError
from assay_runtime.site import Site
from assay_runtime.web import host_of, serving_http

# A page should say soon that the API is down. Its event stream comes back by itself.
_PATIENCE_SECONDS = 3


def url(site: Site) -> str:
    """Where to point a browser."""
    settings = site.config.current
    return settings.console.url or f"{'https' if settings.tls else 'http'}://{site.listen}"


@asynccontextmanager
async def serve(site: Site) -> AsyncIterator[None]:
    settings = site.config.current
    tls, stopping = settings.tls, asyncio.Event()
    if not (is_loopback(host_of(site.listen)) or (tls and settings.console.url)):
        raise SetupError(f"The console will not listen on {site.listen}: off loopback it needs tls and console.url.")
    certificate, key, authority = (tls.certificate, tls.key, tls.authority) if tls else (None, None, None)
    address = site.neighbours.get("orchestrator") or settings.addresses.orchestrator
    async with Client(address, authority=authority, patience=_PATIENCE_SECONDS) as client:
        app = application(site, client, stopping)
        async with serving_http(app, site.listen, certificate=certificate, key=key, grace=settings.grace):
            try:
                yield
            finally:
                stopping.set()  # event streams would never end by themselves
