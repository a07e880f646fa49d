"""assay checkup"""

from assay_cli.command import Exit, application, command
from assay_cli.flags import Json, StatementLimits
from assay_cli.following import attend
from assay_cli.place import Place
from assay_proto.v1.run_pb2 import Mode

app = application()


@command(app)
async def checkup(place: Place, limits: StatementLimits, as_json: Json = False) -> Exit:
    """Take every reading of the database, and report findings by severity, with fixes to copy. Needs no model."""
    lowered = limits.message()
    async with place.open() as client:
        run = await client.start(
            "", connection=place.connection_name, mode=Mode.MODE_AGENT, workflow="checkup", limits=lowered
        )
        return await attend(client, run, place.resume_command(run.id), as_json=as_json)
