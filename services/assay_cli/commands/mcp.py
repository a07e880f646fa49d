"""assay mcp"""

import asyncio
import os
import signal
from contextlib import aclosing
from pathlib import Path
from typing import Annotated

from mcp.server.stdio import stdio_server
from typer import Option

from assay import Client
from assay_cli import terminal
from assay_cli.command import UsageError, application, command
from assay_cli.mcp.http import TOKEN_VARIABLE, Door, listening
from assay_cli.mcp.server import Tools
from assay_cli.place import ModelFlags, Place

app = application()


@command(app)
async def mcp(
    place: Place,
    model: ModelFlags,
    workflow: Annotated[str, Option(metavar="NAME", help="Whose tools to offer. The default has them all.")] = "",
    listen: Annotated[str, Option(metavar="HOST:PORT", help="Serve streamable HTTP here, in place of stdio.")] = "",
    certificate: Annotated[Path | None, Option(metavar="FILE", help="For HTTPS, which is needed off loopback.")] = None,
    key: Annotated[Path | None, Option(metavar="FILE", help="The certificate's key.")] = None,
) -> None:
    """Give a coding agent Assay's tools, behind the same gate and audit. It needs no model of Assay's own."""
    if (certificate or key) and not (certificate and key and listen):
        raise UsageError("--certificate and --key go together, with --listen.")
    async with place.open(model) as client:
        if listen:
            await _over_http(client, place.connection_name, workflow, listen, certificate, key)
        else:
            await _over_stdio(client, place.connection_name, workflow)


async def _check(client: Client, connection: str, workflow: str) -> None:
    """What is wrong is said now, and not at each of the agent's calls."""
    await client.tools(connection=connection, workflow=workflow)
    for each in await client.connections():
        if connection in ("", each.name) and not each.agent:
            terminal.remark(f"Agent mode is off for {each.name}. Without `agent: true`, it can only draft plans.")


async def _over_stdio(client: Client, connection: str, workflow: str) -> None:
    await _check(client, connection, workflow)
    async with (
        aclosing(Tools(lambda _: ("", client), connection, workflow)) as tools,
        stdio_server() as (requests, replies),
    ):
        await tools.server.run(requests, replies, tools.server.create_initialization_options())


async def _over_http(
    client: Client, connection: str, workflow: str, listen: str, certificate: Path | None, key: Path | None
) -> None:
    door, stop = await Door.before(client), asyncio.Event()
    if door.shared_token:
        await _check(client, connection, workflow)
    asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, stop.set)
    async with (
        aclosing(Tools(door.caller, connection, workflow)) as tools,
        listening(tools, door, listen, certificate, key),
    ):
        if door.shared_token and not os.environ.get(TOKEN_VARIABLE):
            terminal.remark(f"Clients must send the header `Authorization: Bearer {door.shared_token}`.")
        terminal.remark(f"MCP is ready on {'https' if certificate else 'http'}://{listen}/mcp")
        await stop.wait()
