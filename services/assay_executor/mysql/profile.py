"""Profiles a table: all of a small one, and the first rows of a large one, since MySQL cannot sample pages."""

from collections.abc import Collection

from assay_executor.mysql.link import Link
from assay_executor.profile import Field, Tally, no_such_table
from assay_proto.internal.v1.action_pb2 import Profile
from assay_proto.v1.result_pb2 import Result
from assay_sql.identifiers import qualified, quote

_COLUMNS = (
    "SELECT column_name, column_type FROM information_schema.columns"
    " WHERE table_schema = %s AND table_name = %s ORDER BY ordinal_position"
)


def profile_table(link: Link, table: Profile, hidden_columns: Collection[str]) -> Result:
    schema = table.schema or link.database
    if not (columns := link.query(_COLUMNS, schema, table.name)):
        raise no_such_table(table)
    tally = Tally([Field(name, kind, quote(name, "mysql")) for name, kind in columns], hidden_columns)
    [counts] = link.query(tally.statement(qualified(schema, table.name, "mysql")))
    return tally.result([int(count) for count in counts], link.limits)
