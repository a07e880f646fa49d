"""Profiles a table: all of a small one, and pages drawn from across a large one."""

from collections.abc import Collection
from importlib.resources import files

from assay_executor.postgresql import wire
from assay_executor.postgresql.explain import plan_of
from assay_executor.postgresql.fetch import fetch
from assay_executor.profile import Field, Tally, no_such_table
from assay_proto.internal.v1.action_pb2 import Profile
from assay_proto.v1.limits_pb2 import Limits
from assay_proto.v1.result_pb2 import Result

_COLUMNS = files(__package__).joinpath("profile_columns.sql").read_text()
_COUNTS = Limits(rows=1, result_bytes=2**20)


async def profile_table(
    connection: wire.Connection, table: Profile, hidden_columns: Collection[str], limits: Limits
) -> Result:
    cursor = await connection.execute(_COLUMNS, {"schema": table.schema, "name": table.name})
    if not (columns := await cursor.fetchall()):
        raise no_such_table(table)
    source, can_sample = columns[0][:2]
    tally = Tally([Field(*column[2:]) for column in columns if column[2]], hidden_columns)
    # The planner has an estimate even for a partitioned table, or one that was never analyzed.
    estimate = int((await plan_of(connection, f"SELECT FROM {source}"))["Plan"]["Plan Rows"]) if can_sample else 0
    sample = ""
    if estimate > tally.rows:
        # Aim below the cap, which would cut off the table's last pages.
        source += f" TABLESAMPLE SYSTEM ({80 * tally.rows / estimate:.6g}) REPEATABLE (0)"
        sample = f"pages drawn at random, from an estimated {estimate:,} rows"
    counts = await fetch(connection, tally.statement(source), _COUNTS)
    return tally.result([int(cell.text) for cell in counts.rows[0].cells], limits, sample)
