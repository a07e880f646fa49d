"""assay serve"""

import asyncio
import os
import signal
from typing import Annotated, Literal

import structlog
from typer import Argument, Option

from assay_cli.command import application, command
from assay_cli.embedded import all_services, service
from assay_cli.place import ConfigFile, Db, ModelFlags, Place
from assay_runtime import logs
from assay_runtime.site import Site

app = application()
log = structlog.get_logger()

Name = Literal["orchestrator", "gate", "context", "executor"]


@command(app)
async def serve(
    name: Annotated[Name | None, Argument(help="One service. Without it, all of them.")] = None,
    *,
    listen: Annotated[str, Option(metavar="ADDRESS", help="HOST:PORT or unix:PATH, if not the configured one.")] = "",
    config: ConfigFile = "",
    db: Db = "",
    model: ModelFlags,
) -> None:
    """Run the services until SIGTERM or Ctrl-C, and then let them finish or hand over their work.

    When all run together, only the orchestrator can be reached from outside. Logs are JSON, on standard error.
    """
    os.environ.pop("ASSAY_SERVER", None)  # it tells clients where to go, and means nothing here
    settings = Place(db, config).settings(model)
    logs.configure()
    address = listen or getattr(settings.current.addresses, name or "orchestrator")
    stop = asyncio.Event()
    loop = asyncio.get_running_loop()
    for number in (signal.SIGTERM, signal.SIGINT):
        loop.add_signal_handler(number, stop.set)
    async with service(Site(name, settings, address)) if name else all_services(settings, address):
        log.info("ready", service=name or "all", address=address)
        print(f"Assay{f' {name}' if name else ''} is ready on {address}", flush=True)
        await stop.wait()
        loop.remove_signal_handler(signal.SIGINT)
        signal.signal(signal.SIGINT, signal.SIG_DFL)  # another Ctrl-C does not wait
        log.info("draining")
    log.info("stopped")
