"""Gives a statement's plan, estimated or measured, one row for each step."""

import json
from collections.abc import Iterator
from typing import Any

from duckdb import DuckDBPyConnection

from assay_executor.duckdb.fetch import one_read
from assay_executor.engine import ActionFailed, lacking
from assay_executor.rows import collect
from assay_proto.internal.v1.action_pb2 import Explain
from assay_proto.v1.limits_pb2 import Limits
from assay_proto.v1.result_pb2 import FAILURE_KIND_OTHER, Column, Result

_ESTIMATES = [
    Column(name="step", type="text"),
    Column(name="details", type="text"),
    Column(name="estimated_rows", type="bigint"),
]
_MEASURES = [Column(name="actual_rows", type="bigint"), Column(name="milliseconds", type="double")]
_MEASURING_STEPS = ("RESULT_COLLECTOR", "EXPLAIN_ANALYZE")


def explain(connection: DuckDBPyConnection, request: Explain, limits: Limits) -> Result:
    if request.hypothetical_indexes:
        raise lacking("price hypothetical indexes")
    if one_read(connection, request.statement).named_parameters:
        message = (
            "DuckDB plans by a statement's values, so it cannot plan one with parameters. Put values in their place."
        )
        raise ActionFailed(FAILURE_KIND_OTHER, message)
    options = "ANALYZE, FORMAT JSON" if request.analyze else "FORMAT JSON"
    [(_, text)] = connection.execute(f"EXPLAIN ({options}) {request.statement}").fetchall()
    plan = json.loads(text)
    if not request.analyze:
        return collect(_ESTIMATES, _rows(plan), limits, ["The statement was not run. DuckDB gives no costs."])
    total = ["Execution Time", None, None, None, _milliseconds(plan["query"]["total_time"])]
    note = "Measured by running the statement. A step's time is its own, summed over threads."
    return collect(_ESTIMATES + _MEASURES, [total, *_rows(plan["operator"])], limits, [note])


def _rows(steps: list[dict[str, Any]], depth: int = 0) -> Iterator[list[str | None]]:
    for step in steps:
        if shown := step["name"] not in _MEASURING_STEPS:
            facts = step["extra_info"]
            estimate = facts.pop("Estimated Cardinality", None)
            details = (f"{key}: {', '.join(fact) if isinstance(fact, list) else fact}" for key, fact in facts.items())
            measures = [str(step["intermediate_rows"]), _milliseconds(step["timing"])] if "timing" in step else []
            yield ["  " * depth + step["name"], "; ".join(details), estimate, *measures]
        yield from _rows(step.get("children", []), depth + shown)


def _milliseconds(seconds: float) -> str:
    return f"{seconds * 1000:.3f}"
