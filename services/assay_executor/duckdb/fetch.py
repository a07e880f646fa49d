"""Runs one read exactly as it is written, and keeps DuckDB's own text for as many rows as fit."""

from duckdb import DuckDBPyConnection, Statement, StatementType

from assay_executor.engine import ActionFailed
from assay_executor.rows import collect
from assay_proto.v1.limits_pb2 import Limits
from assay_proto.v1.result_pb2 import FAILURE_KIND_READ_ONLY, FAILURE_KIND_SYNTAX, Column, Result


def one_read(connection: DuckDBPyConnection, text: str, *others: StatementType) -> Statement:
    """The text as DuckDB parses it, if that is one query, or one statement of the other types."""
    statements = connection.extract_statements(text)
    if len(statements) != 1:
        raise ActionFailed(FAILURE_KIND_SYNTAX, "Expected exactly one statement.")
    if statements[0].type not in (StatementType.SELECT, *others):
        raise ActionFailed(FAILURE_KIND_READ_ONLY, "This connection runs only queries.")
    return statements[0]


def fetch(connection: DuckDBPyConnection, text: str, limits: Limits) -> Result:
    statement = one_read(connection, text, StatementType.EXPLAIN)
    if statement.type == StatementType.EXPLAIN:  # its values are text already
        connection.execute(statement)
        columns = [Column(name=name, type="varchar") for name, *_ in connection.description]
    else:
        shape = connection.sql(statement)  # bound, and not run
        columns = [Column(name=n, type=str(t).lower()) for n, t in zip(shape.columns, shape.types, strict=True)]
        # Python's types would lose nanoseconds and infinite dates. A value longer than a result cannot be kept.
        cells = ", ".join(
            f"system.main.left(CAST(#{n + 1} AS VARCHAR), {limits.result_bytes + 1})" for n in range(len(columns))
        )
        connection.execute(f"SELECT {cells} FROM system.main.query($1) LIMIT {limits.rows + 1}", [text])
    return collect(columns, iter(connection.fetchone, None), limits)
