"""What the connection's role may do beyond reading, and what it takes to write a narrower one.

The rows are of `kind` and `text`; docs/doctor.md lists the kinds.
"""

from importlib.resources import files

from assay_executor.postgresql.readings import CATALOG_SETTINGS
from assay_executor.postgresql.wire import Connection
from assay_executor.rows import collect
from assay_proto.v1.limits_pb2 import Limits
from assay_proto.v1.result_pb2 import Column, Result


async def read_privileges(connection: Connection, limits: Limits) -> Result:
    await connection.execute(CATALOG_SETTINGS)
    rows = []
    # Findings come first, so that they survive the limit on bytes.
    for name in ("findings", "patterns", "relations"):
        statement = files(__package__).joinpath(f"privileges_sql/{name}.sql").read_text("utf-8")
        rows += await (await connection.execute(statement)).fetchall()
    return collect([Column(name="kind"), Column(name="text")], rows, limits)
