from assay_orchestrator.checking import needs_entities, traps
from assay_orchestrator.tools.call import Answer, Call
from assay_orchestrator.tools.tool import Arguments, Tool
from assay_proto.internal.v1.action_pb2 import Action, Read
from assay_runtime.operations import Operation


class Query(Arguments):
    statement: str


async def handle(call: Call, arguments: Query) -> Answer:
    statement = arguments.statement
    answer = await call.execute(Action(read=Read(statement=statement)), statement)
    if answer.settled.HasField("evidence"):
        evidence = answer.settled.evidence
        [artifact] = (await call.artifacts.of([evidence])).values()
        entities = await call.snapshot.entities_in(statement) if needs_entities(statement) else []
        evidence.warnings.extend(await traps(artifact, entities, call.state.connection.traits.dialect))
    return answer


TOOL = Tool(
    "query_read",
    Operation.QUERY_READ,
    "Run one read-only statement. You are shown up to 50 rows.",
    Query,
    handle,
    suits=lambda traits: traits.runs_statements,
)
