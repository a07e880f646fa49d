from pydantic import Field

from assay_orchestrator.tools.call import Answer, Call
from assay_orchestrator.tools.tool import Arguments, Tool
from assay_proto.internal.v1.action_pb2 import Action, Explain
from assay_runtime.operations import Operation


class Explanation(Arguments):
    statement: str
    analyze: bool = False
    hypothetical_indexes: list[str] = Field([], max_length=10, description="CREATE INDEX statements to plan with")


async def handle(call: Call, arguments: Explanation) -> Answer:
    return await call.execute(Action(explain=Explain(**arguments.model_dump())), arguments.statement)


TOOL = Tool(
    "query_explain",
    Operation.QUERY_EXPLAIN,
    "The estimated plan of a read, which may have $1 parameters. With analyze, run it and measure.",
    Explanation,
    handle,
    suits=lambda traits: traits.runs_statements,
)
