from pydantic import Field

from assay_orchestrator.tools.call import Answer, Call
from assay_orchestrator.tools.tool import Arguments, Tool
from assay_proto.internal.v1.action_pb2 import Action, Profile
from assay_runtime.operations import Operation
from assay_sql.identifiers import split_name


class Table(Arguments):
    table: str = Field(min_length=1, max_length=500)


async def handle(call: Call, arguments: Table) -> Answer:
    dialect = call.state.connection.traits.dialect  # with none, the call goes to the gate only to be denied
    schema, name = split_name(arguments.table, dialect) if dialect else ("", arguments.table)
    if call.snapshot.exists and len(found := (await call.snapshot.describe([arguments.table])).entities) == 1:
        schema, name = found[0].schema, found[0].name
    return await call.execute(Action(profile=Profile(schema=schema, name=name)), f"SELECT * FROM {arguments.table}")


TOOL = Tool(
    "profile_table",
    Operation.PROFILE_TABLE,
    "Counts of rows, nulls and distinct values for each column.",
    Table,
    handle,
    suits=lambda traits: traits.runs_statements,
)
