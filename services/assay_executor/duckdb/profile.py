"""Profiles a table: all of a small one, and a random sample of a large one."""

from collections.abc import Collection

from duckdb import DuckDBPyConnection

from assay_executor.duckdb.catalog import Definitions
from assay_executor.profile import Field, Tally, no_such_table
from assay_proto.internal.v1.action_pb2 import Profile
from assay_proto.v1.limits_pb2 import Limits
from assay_proto.v1.result_pb2 import Result
from assay_sql.identifiers import qualified, quote


def profile_table(
    connection: DuckDBPyConnection, table: Profile, hidden_columns: Collection[str], limits: Limits
) -> Result:
    definitions = Definitions(connection)
    if not (found := definitions.find(table.schema, table.name)):
        raise no_such_table(table)
    fields = [Field(name, type_, quote(name, "duckdb")) for name, type_, _ in found.columns]
    tally = Tally(fields, hidden_columns)
    source = f"{quote(definitions.database, 'duckdb')}.{qualified(found.schema, found.name, 'duckdb')}"
    sample = ""
    if not found.view:
        [(count,)] = connection.execute(f"SELECT count(*) FROM {source}").fetchall()
        if count > tally.rows:
            # Short of the limit, which would cut off the end of the table.
            source += f" TABLESAMPLE {90 * tally.rows / count:.12f} PERCENT (bernoulli, 1)"
            sample = f"drawn at random from a table of {count:,}"
    [counts] = connection.execute(tally.statement(source)).fetchall()
    return tally.result(counts, limits, sample)
