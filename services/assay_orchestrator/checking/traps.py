"""Warns of two mistakes that give a wrong answer whose figures are nevertheless in the evidence."""

import json
import re
from collections.abc import Sequence

from assay_orchestrator.checking.claims import PARSE_SECONDS, provenance_of
from assay_orchestrator.checking.sheet import is_read
from assay_proto.v1.result_pb2 import Artifact, Result
from assay_proto.v1.schema_pb2 import Entity
from assay_runtime.isolation import WorkerDied, parsed
from assay_sql.fanout import fan_outs
from assay_sql.parsing import Unparsed

_AGGREGATE = re.compile(r"\b(?:sum|count|avg|total)\s*\((?!\s*distinct\b)", re.IGNORECASE)
_JOIN = re.compile(r"\bjoin\b|\bfrom\s+[\w.\"]++(?:\s+as)?(?:\s+\w++)?\s*,", re.IGNORECASE)
_NOTHING = re.compile(r"(?:0+(?:\.0*)?)?")
_MAX_GUESSES = 3


def needs_entities(statement: str) -> bool:
    """Whether `traps` could use the statement's entities. Cheap, so that most reads need not fetch them."""
    return bool(_AGGREGATE.search(statement) and _JOIN.search(statement))


async def traps(artifact: Artifact, entities: Sequence[Entity], dialect: str) -> list[str]:
    """Warnings for the model. `entities` are those that the statement mentions."""
    if not dialect or not is_read(artifact):
        return []
    if _is_nothing(artifact.result):
        return await _guessed_values(artifact, dialect) if "'" in artifact.statement else []
    if not entities or not needs_entities(artifact.statement):
        return []
    try:
        found = await parsed(fan_outs, artifact.statement, dialect, list(entities), cpu_seconds=PARSE_SECONDS)
    except Unparsed, WorkerDied, RecursionError:
        return []
    aggregates: dict[tuple[str, str], list[str]] = {}
    for each in found:
        aggregates.setdefault((each.repeated, each.by), []).append(each.aggregate)
    return [
        f"{' and '.join(calls)} may be too high or skewed: by the keys, one row of {repeated} can join several rows of "
        f"{by}, and then counts once for each. Aggregate before the join, or filter with EXISTS, or say in a "
        "caveat why this is intended."
        for (repeated, by), calls in aggregates.items()
    ]


def _is_nothing(result: Result) -> bool:
    """No rows, or one row of zeros and NULLs."""
    rows = result.rows
    return (
        not result.truncated and len(rows) <= 1 and all(_NOTHING.fullmatch(c.text) for row in rows for c in row.cells)
    )


async def _guessed_values(artifact: Artifact, dialect: str) -> list[str]:
    filters = (await provenance_of(artifact, dialect)).filters
    guesses = [
        f"{column} {json.dumps(text[:80], ensure_ascii=False)}"
        for text, column, operator in filters
        if operator == "=" and column and re.search(r"[^\W\d_]", text) and not re.match(r"\d{4}-\d\d|[-+]\d|now$", text)
    ]
    if not guesses:
        return []
    return [
        f"Nothing matched, and the filter has text that the data may spell differently "
        f"({', '.join(list(dict.fromkeys(guesses))[:_MAX_GUESSES])}). Unless you have seen these values in a result, "
        "look at the column's distinct values before you report that there are none."
    ]
