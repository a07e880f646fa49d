"""Asks for a statement's plan: estimated or measured, with parameters, or as if some indexes existed."""

import json
import re
from typing import Any

from assay_executor.engine import ActionFailed
from assay_executor.postgresql import wire
from assay_executor.postgresql.fetch import fetch
from assay_executor.postgresql.plans import plan_result
from assay_proto.internal.v1.action_pb2 import Explain
from assay_proto.v1 import result_pb2 as kinds
from assay_proto.v1.limits_pb2 import Limits
from assay_proto.v1.result_pb2 import Result
from assay_runtime.limits import MAX_RESULT_BYTES

MAX_HYPOTHETICAL_INDEXES = 10
_PREPARED = "assay_explain"
# For the plan as the server sends it. The call's own limits apply to the compact one.
_WHOLE = Limits(rows=1, result_bytes=MAX_RESULT_BYTES)


async def explain_statement(connection: wire.Connection, explain: Explain, limits: Limits) -> Result:
    may_have_parameters = re.search(r"\$\d", explain.statement)
    if not (may_have_parameters or explain.hypothetical_indexes):
        return plan_result(await plan_of(connection, explain.statement, explain.analyze), limits)
    hypopg = await _find_hypopg(connection, explain) if explain.hypothetical_indexes else None
    try:
        subject, notes = await _prepare(connection, explain) if may_have_parameters else (explain.statement, [])
        plan = await plan_of(connection, subject, explain.analyze)
        if hypopg:
            plan, verdicts = await _with_indexes(connection, hypopg, explain, subject, plan)
            notes += verdicts
        if may_have_parameters:
            await wire.run_script(connection, f"DEALLOCATE {_PREPARED}")
    except BaseException:
        # A prepared statement and a hypothetical index both outlive a rollback. Ending the session is sure.
        await wire.hang_up(connection)
        raise
    return plan_result(plan, limits, notes)


async def plan_of(connection: wire.Connection, statement: str, analyze: bool = False) -> dict[str, Any]:
    options = "ANALYZE, BUFFERS, FORMAT JSON" if analyze else "FORMAT JSON"
    result = await fetch(connection, f"EXPLAIN ({options}) {statement}", _WHOLE)
    try:
        # Numbers stay as the server wrote them. A backslash of ours, before a byte that is not UTF-8, is escaped.
        text = re.sub(r"(\\\\)|\\x", lambda found: found[1] or r"\\x", result.rows[0].cells[0].text)
        plan: dict[str, Any] = json.loads(text, parse_float=str, parse_int=str)[0]
    except RecursionError:
        raise ActionFailed(kinds.FAILURE_KIND_TOO_BIG, "The plan is nested too deeply to show.") from None
    return plan


async def _prepare(connection: wire.Connection, explain: Explain) -> tuple[str, list[str]]:
    """What to explain in the statement's place. Only a generic plan does not treat NULL arguments as constants."""
    await fetch(connection, f"PREPARE {_PREPARED} AS {explain.statement}", _WHOLE)
    cursor = await connection.execute(
        "SELECT pg_catalog.cardinality(parameter_types),"
        " pg_catalog.set_config('plan_cache_mode', 'force_generic_plan', true)"
        " FROM pg_catalog.pg_prepared_statements WHERE name = %s",
        [_PREPARED],
    )
    [(count, _)] = await cursor.fetchall()
    if not count:  # the dollar sign was in a string or a comment
        return explain.statement, []
    if explain.analyze:
        message = "A statement with parameters cannot be measured. Put values in their place, or leave analyze off."
        raise ActionFailed(kinds.FAILURE_KIND_OTHER, message)
    note = "The generic plan, made without values for the parameters. With values, the plan and partitions may differ."
    return f"EXECUTE {_PREPARED}({', '.join(['NULL'] * count)})", [note]


async def _find_hypopg(connection: wire.Connection, explain: Explain) -> str:
    """The extension's schema, quoted for a query that has placeholders."""
    if explain.analyze:
        raise ActionFailed(kinds.FAILURE_KIND_OTHER, "Hypothetical indexes cannot be measured. Leave analyze off.")
    if len(explain.hypothetical_indexes) > MAX_HYPOTHETICAL_INDEXES:
        message = f"At most {MAX_HYPOTHETICAL_INDEXES} hypothetical indexes can be priced at once."
        raise ActionFailed(kinds.FAILURE_KIND_TOO_BIG, message)
    cursor = await connection.execute(
        "SELECT extnamespace::pg_catalog.regnamespace::text FROM pg_catalog.pg_extension WHERE extname = 'hypopg'"
    )
    if not (found := await cursor.fetchone()):
        message = "Pricing an index needs the hypopg extension, which this database does not have."
        raise ActionFailed(kinds.FAILURE_KIND_NOT_AVAILABLE, message)
    return str(found[0]).replace("%", "%%")


async def _with_indexes(
    connection: wire.Connection, hypopg: str, explain: Explain, subject: str, before: dict[str, Any]
) -> tuple[dict[str, Any], list[str]]:
    """The plan with the indexes, and what they change. HypoPG only parses a definition, and never runs it."""
    create = f"SELECT indexname, {hypopg}.hypopg_relation_size(indexrelid) FROM {hypopg}.hypopg_create_index(%s)"
    indexes = []
    for definition in explain.hypothetical_indexes:
        made = await (await connection.execute(create, [definition])).fetchall()
        if len(made) != 1:
            raise ActionFailed(kinds.FAILURE_KIND_SYNTAX, "Each hypothetical index must be one CREATE INDEX statement.")
        indexes.append((definition, *made[0]))
    await wire.run_script(connection, "DISCARD PLANS")  # a prepared statement would keep its earlier plan
    plan = await plan_of(connection, subject)
    await connection.execute(f"SELECT {hypopg}.hypopg_reset()", [])
    costs = before["Plan"]["Total Cost"], plan["Plan"]["Total Cost"]
    notes = ["Estimated cost without the hypothetical indexes: {}. With them: {}. None was built.".format(*costs)]
    for definition, name, size in indexes:
        used = name[: name.index(">") + 1] in str(plan)  # each name starts with its own <oid>
        notes.append(f"{'Used' if used else 'Not used'}, as {name}, about {size:,} bytes: {definition}")
    return plan, notes
