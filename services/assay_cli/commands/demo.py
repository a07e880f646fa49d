"""assay demo"""

import asyncio
import logging
import os
import signal
import socket
import sys
import tempfile
from typing import Annotated

import typer

from assay import Client
from assay_cli import terminal
from assay_cli.command import Exit, UsageError, application, command
from assay_cli.demo import Sample, sample
from assay_cli.embedded import all_services
from assay_cli.flags import Json
from assay_cli.following import follow
from assay_cli.place import quietly_embedded
from assay_proto.v1.run_pb2 import Mode
from assay_runtime import logs
from assay_runtime.settings import Config
from assay_runtime.site import Site

app = application()

_BEFORE = """\
The model in this demo is scripted, and the shop is generated.
The services, the SQL and the checks on the report are real.
"""
_AFTER = """
Now with a database of your own:
  assay checkup --db URL_OR_FILE
  assay ask "your question" --db URL_OR_FILE --model openai/gpt-5"""


@command(app)
async def demo(
    as_json: Json = False,
    console: Annotated[bool, typer.Option("--console", help="Show it in a browser, until Ctrl-C.")] = False,
) -> Exit:
    """Investigate a generated shop with a scripted model. Needs no key, and keeps nothing."""
    if as_json and console:
        raise UsageError("Give --json or --console, not both.")
    say = terminal.remark if as_json else terminal.show
    say(_BEFORE)
    # The user's own settings, store and audit key play no part.
    for variable in [name for name in os.environ if name.startswith("ASSAY_")]:
        del os.environ[variable]
    with tempfile.TemporaryDirectory(prefix="assay-") as home, sample() as shop:
        os.environ["ASSAY_HOME"] = home
        code = await (_in_console(shop) if console else _in_terminal(shop, as_json))
    say(_AFTER)
    return code


async def _in_terminal(shop: Sample, as_json: bool) -> Exit:
    async with quietly_embedded(Config(overrides=shop.overrides)) as client:
        return await follow(client, await client.start(shop.question, mode=Mode.MODE_AGENT), as_json=as_json)


async def _in_console(shop: Sample) -> Exit:
    from assay_console import service as console

    logs.configure(logging.ERROR)
    config, stop = Config(overrides=shop.overrides), asyncio.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        asyncio.get_running_loop().add_signal_handler(number, stop.set)
    async with all_services(config) as addresses, Client(addresses["orchestrator"]) as client:
        with socket.create_server(("127.0.0.1", 0)) as free:
            site = Site("console", config, f"127.0.0.1:{free.getsockname()[1]}", dict(addresses))
        async with console.serve(site):
            run = await client.start(shop.question, mode=Mode.MODE_AGENT)
            link = f"{console.url(site)}/runs/{run.id}"
            print(f"Console: {link}\nCtrl-C stops it.", flush=True)
            if sys.stdout.isatty():
                typer.launch(link)
            await stop.wait()
    return Exit.OK
