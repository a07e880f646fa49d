"""The two tools that read the run's snapshot, and never the database."""

from collections.abc import Sequence

from pydantic import Field

from assay_orchestrator.prompts import render, untrusted
from assay_orchestrator.tools.call import Answer, Call
from assay_orchestrator.tools.tool import Arguments, Tool
from assay_proto.v1.event_pb2 import CallSettled, SchemaFacts
from assay_proto.v1.result_pb2 import Failure, FailureKind, Outcome
from assay_runtime.operations import Operation


class Search(Arguments):
    text: str = Field(min_length=1, max_length=2000)


class Describe(Arguments):
    names: list[str] = Field(min_length=1, max_length=20)


async def search(call: Call, arguments: Search) -> Answer:
    if refused := await _admit(call, Operation.SCHEMA_SEARCH, arguments.text):
        return refused
    found = await call.snapshot.search(arguments.text)
    return _facts(found.text, found.entities)


async def describe(call: Call, arguments: Describe) -> Answer:
    if refused := await _admit(call, Operation.SCHEMA_DESCRIBE, ", ".join(arguments.names)):
        return refused
    found = await call.snapshot.describe(arguments.names)
    return _facts(found.text, [f"{entity.schema}.{entity.name}" for entity in found.entities])


async def _admit(call: Call, operation: Operation, subject: str) -> Answer | None:
    if (refused := await call.admit(operation, subject)) or call.snapshot.exists:
        return refused
    text = render("no_snapshot")
    failure = Failure(outcome=Outcome.OUTCOME_UNAVAILABLE, kind=FailureKind.FAILURE_KIND_NOT_AVAILABLE, message=text)
    return Answer(CallSettled(outcome=failure.outcome, summary="no snapshot", failure=failure), text)


def _facts(text: str, entities: Sequence[str]) -> Answer:
    summary = ", ".join(entities[:3]) + (f" and {len(entities) - 3} more" if len(entities) > 3 else "")
    facts = SchemaFacts(entities=entities)
    return Answer(
        CallSettled(outcome=Outcome.OUTCOME_OK, summary=summary or "none found", schema=facts), untrusted(text)
    )


SEARCH = Tool("schema_search", Operation.SCHEMA_SEARCH, "Find more of the schema, by topic.", Search, search)
DESCRIBE = Tool(
    "schema_describe",
    Operation.SCHEMA_DESCRIBE,
    "All columns, keys and indexes of the named tables.",
    Describe,
    describe,
)
