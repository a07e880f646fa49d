"""SQLite has no roles, so there are only the file's permissions to check. docs/doctor.md lists the kinds of row."""

from sqlite3 import Connection

from assay_executor.database_files import file_privileges
from assay_proto.v1.limits_pb2 import Limits
from assay_proto.v1.result_pb2 import Result


def read_privileges(connection: Connection, limits: Limits) -> Result:
    (path,) = connection.execute("SELECT file FROM pragma_database_list WHERE name = 'main'").fetchone()
    return file_privileges(path, limits)
