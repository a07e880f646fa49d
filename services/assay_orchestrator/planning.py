"""Turns what a planning run's model said into a plan, and checks its statement without running it."""

import re

from assay_orchestrator.snapshot import PARSE_CPU_SECONDS, Snapshot
from assay_proto.v1.report_pb2 import NameCheck, Plan, StatementKind
from assay_runtime.isolation import WorkerDied, isolated
from assay_runtime.limits import MAX_STATEMENT_BYTES
from assay_sql.plans import check_plan

_FENCED = re.compile(r"```(?:(?!select|with)[\w-]*[ \t]*\r?\n|sql )?(.*?)```", re.DOTALL | re.IGNORECASE)
_MISSING = re.compile(r"^[ *_#>]{0,8}MISSING[*_]{0,2}:[*_]{0,2}(.+)", re.DOTALL | re.MULTILINE)
_BARE_STATEMENT = re.compile(r"\s*(SELECT|WITH)\s")
_NOT_UNDERSTOOD = "It could not be understood as exactly one statement."


def read_plan(text: str) -> Plan | None:
    """None where the text holds neither one statement nor what is missing."""
    blocks = [block.strip() for block in _FENCED.findall(text) if block.strip()]
    if len(blocks) == 1:
        explanation = "\n".join(part.strip() for part in _FENCED.split(text)[::2] if part.strip())
        return Plan(statement=blocks[0], explanation=explanation)
    if missing := _MISSING.search(text):
        return Plan(missing=missing[1].strip())
    if not blocks and _BARE_STATEMENT.match(text):
        return Plan(statement=text.strip())
    return None


async def check(plan: Plan, snapshot: Snapshot) -> None:
    """Fill in whether the statement is a read, and whether its names exist."""
    dialect = snapshot.connection.traits.dialect
    plan.kind = StatementKind.STATEMENT_KIND_NOT_UNDERSTOOD if dialect else StatementKind.STATEMENT_KIND_NOT_APPLICABLE
    plan.names = NameCheck.NAME_CHECK_NOT_APPLICABLE
    unknown: tuple[str, ...] = ()
    if dialect and len(plan.statement.encode()) <= MAX_STATEMENT_BYTES:
        entities = await snapshot.entities_in(plan.statement)
        try:
            found = await isolated(check_plan, plan.statement, dialect, entities, cpu_seconds=PARSE_CPU_SECONDS)
            plan.kind, unknown = found.kind, found.unknown
        except WorkerDied:
            pass
    if plan.kind == StatementKind.STATEMENT_KIND_NOT_UNDERSTOOD:
        plan.problems.append(_NOT_UNDERSTOOD)
    elif dialect and snapshot.exists:
        plan.names = NameCheck.NAME_CHECK_NOT_FOUND if unknown else NameCheck.NAME_CHECK_FOUND
        if unknown:
            plan.problems.append(f"Not in the schema: {', '.join(unknown)}.")
            if near := await snapshot.nearest_names(plan.statement):
                plan.problems.append(f"The nearest real names: {', '.join(near)}.")
