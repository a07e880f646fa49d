"""SQLite has no roles, so there are only the file's permissions to check. docs/doctor.md lists the kinds of row."""

import os
from sqlite3 import Connection

from assay_executor.rows import collect
from assay_proto.v1.limits_pb2 import Limits
from assay_proto.v1.result_pb2 import Column, Result

WRITABLE = (
    "warning",
    "The executor's user may write to the file. Assay opens it read-only, and needs no more than that.",
)
READ_ONLY = ("ok", "The executor's user can only read the file.")


def read_privileges(connection: Connection, limits: Limits) -> Result:
    (path,) = connection.execute("SELECT file FROM pragma_database_list WHERE name = 'main'").fetchone()
    return file_privileges(path, limits)


def file_privileges(path: str, limits: Limits) -> Result:
    finding = WRITABLE if os.access(path, os.W_OK) else READ_ONLY
    return collect([Column(name="kind"), Column(name="text")], [finding], limits)
