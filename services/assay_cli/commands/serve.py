"""assay serve"""

import asyncio
import gc
import os
import signal
import socket
from contextlib import AsyncExitStack
from dataclasses import replace
from typing import Annotated, Literal

import structlog
from typer import Argument, Option

from assay_cli.command import UsageError, application, command
from assay_cli.embedded import all_services, service
from assay_cli.place import ConfigFile, Db, ModelFlags, Place
from assay_runtime import logs, telemetry
from assay_runtime.errors import SetupError
from assay_runtime.settings import Config
from assay_runtime.site import Site

app = application()
log = structlog.get_logger()

Name = Literal["orchestrator", "gate", "context", "executor", "console"]


@command(app)
async def serve(
    name: Annotated[Name | None, Argument(help="One service. Without it, all of them.")] = None,
    *,
    listen: Annotated[str, Option(metavar="ADDRESS", help="HOST:PORT or unix:PATH, if not the configured one.")] = "",
    health: Annotated[str, Option(metavar="HOST:PORT", help="Also answer gRPC health checks here, without TLS.")] = "",
    metrics: Annotated[str, Option(metavar="HOST:PORT", help="Serve Prometheus metrics here.")] = "",
    config: ConfigFile = "",
    db: Db = "",
    model: ModelFlags,
) -> None:
    """Run the services until SIGTERM or Ctrl-C, and then let them finish or hand over their work.

    When all run together, only the orchestrator and the console can be reached. Logs are JSON, on standard error.
    """
    os.environ.pop("ASSAY_SERVER", None)  # it tells clients where to go, and means nothing here
    if health and name == "console":
        raise UsageError("The console has no --health port. It answers GET /healthz.")
    settings = Place(db, config).settings(model)
    logs.configure()
    address = listen or getattr(settings.current.addresses, name or "orchestrator")
    stop = asyncio.Event()
    loop = asyncio.get_running_loop()
    for number in (signal.SIGTERM, signal.SIGINT):
        loop.add_signal_handler(number, stop.set)
    with telemetry.configured(name or "", metrics):
        async with AsyncExitStack() as stack:
            ready = f"Assay{f' {name}' if name else ''} is ready on {address}"
            if name:
                await stack.enter_async_context(service(Site(name, settings, address, health=health)))
            else:
                addresses = await stack.enter_async_context(all_services(settings, address, health))
                if settings.current.console.enabled:
                    ready += f"\nConsole: {await _start_console(stack, settings, dict(addresses))}"
            gc.freeze()  # what was made in starting up stays, so no collection need look at it again
            log.info("ready", service=name or "all", address=address)
            print(ready, flush=True)
            await stop.wait()
            loop.remove_signal_handler(signal.SIGINT)
            signal.signal(signal.SIGINT, signal.SIG_DFL)  # another Ctrl-C does not wait
            log.info("draining")
    log.info("stopped")


async def _start_console(stack: AsyncExitStack, config: Config, neighbours: dict[str, str]) -> str:
    """Gives its URL. Where nobody chose its address and the usual one is taken, any free port will do."""
    from assay_console import service as console

    addresses = config.current.addresses
    site = Site("console", config, addresses.console, neighbours)
    try:
        await stack.enter_async_context(console.serve(site))
    except SetupError:
        if "console" in addresses.model_fields_set or config.current.console.url:
            raise
        with socket.create_server(("127.0.0.1", 0)) as free:
            site = replace(site, listen=f"127.0.0.1:{free.getsockname()[1]}")
        await stack.enter_async_context(console.serve(site))
    return console.url(site)
