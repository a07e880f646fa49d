"""Starts services in this process. They still call each other over gRPC, on sockets that only this user can reach."""

import importlib
import re
import tempfile
from collections.abc import AsyncIterator, Mapping
from contextlib import AbstractAsyncContextManager, AsyncExitStack, asynccontextmanager

from assay import Client
from assay_runtime import telemetry
from assay_runtime.peers import PUBLIC
from assay_runtime.settings import Config
from assay_runtime.site import Site

# Each calls only those before it, so they start in this order and drain in the reverse.
SERVICES = ("executor", "gate", "context", "orchestrator")


def service(site: Site) -> AbstractAsyncContextManager[None]:
    running: AbstractAsyncContextManager[None] = importlib.import_module(f"assay_{site.name}.service").serve(site)
    return running


@asynccontextmanager
async def all_services(config: Config, listen: str = "", health: str = "") -> AsyncIterator[Mapping[str, str]]:
    """Run all four, and give their addresses. With nowhere to listen for other callers, they are embedded."""
    async with AsyncExitStack() as stack:
        folder = stack.enter_context(tempfile.TemporaryDirectory(prefix="assay-", dir=_socket_parent()))
        addresses = {name: f"unix:{folder}/{name}" for name in SERVICES}
        if listen:
            addresses[PUBLIC] = listen
        for name in SERVICES:
            site = Site(name, config, addresses[name], addresses, not listen, health if name == PUBLIC else "")
            await stack.enter_async_context(service(site))
        yield addresses


@asynccontextmanager
async def embedded(config: Config) -> AsyncIterator[Client]:
    """A client of private services, which work only on what it asks for."""
    with telemetry.configured(""):
        async with all_services(config) as addresses, Client(addresses[PUBLIC]) as client:
            yield client


def _socket_parent() -> str:
    """A socket's path may have about 100 bytes, and gRPC reads it as a URI."""
    usual = tempfile.gettempdir()
    return usual if re.fullmatch(r"[\w/.-]{1,70}", usual, re.ASCII) else "/tmp"
