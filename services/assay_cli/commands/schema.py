"""assay schema"""

from typing import Annotated

from typer import Option

from assay import Client
from assay_cli import terminal
from assay_cli.command import Exit, application, command
from assay_cli.flags import Json
from assay_cli.place import Place
from assay_cli.views import schema as views
from assay_proto.v1.schema_pb2 import Freshness, Grounding

app = application()


@command(app)
async def schema(
    place: Place,
    question: Annotated[str, Option("--for", metavar="QUESTION", help="Show what a model would be given.")] = "",
    as_json: Json = False,
) -> Exit:
    """Show the schema, and what has changed since it was last read."""
    async with place.open() as client:
        if question:
            return await _packed(client, place.connection_name, question, as_json)
        return await _whole(client, place.connection_name, as_json)


async def _packed(client: Client, connection: str, question: str, as_json: bool) -> Exit:
    pack = await client.pack(question, connection=connection)
    if not _grounded(pack.grounding):
        return Exit.ERROR
    if as_json:
        terminal.emit(pack)
    else:
        terminal.show(pack.text)
    return Exit.OK


async def _whole(client: Client, connection: str, as_json: bool) -> Exit:
    snapshot = await client.snapshot(connection=connection)
    if not _grounded(snapshot.grounding):
        return Exit.ERROR
    entities = [entity async for entity in client.entities(connection=connection, page_size=1000)]
    if as_json:
        terminal.emit({**terminal.as_data(snapshot), "entities": [terminal.as_data(entity) for entity in entities]})
    else:
        traits = next(each.traits for each in await client.connections() if connection in ("", each.name))
        width = terminal.width()
        terminal.show(
            *views.entities(entities, traits, width),
            *views.origin(entities, traits, width),
            *views.summary(snapshot, width),
        )
    return Exit.OK


def _grounded(grounding: Grounding) -> bool:
    if grounding.freshness == Freshness.FRESHNESS_STALE:
        terminal.complain(grounding.reason, "This is an older snapshot")
    elif grounding.freshness == Freshness.FRESHNESS_UNGROUNDED:
        terminal.complain(grounding.reason, "The schema could not be read")
    return grounding.freshness != Freshness.FRESHNESS_UNGROUNDED
