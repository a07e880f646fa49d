"""Connects to Oracle with python-oracledb, in its thin mode, which needs no client library."""

import math
from typing import Any

import oracledb
from sqlalchemy import Connection

from assay_executor.inspected.engine import Inspected

SCHEMAS = """
SELECT username FROM all_users
WHERE oracle_maintained = 'N' AND username IN (SELECT owner FROM all_tables UNION SELECT owner FROM all_views)
"""


class Oracle(Inspected):
    driver = "oracle+oracledb"

    def connect(self, connect_seconds: float, statement_seconds: float) -> Any:
        options = self.target.options
        connection = oracledb.connect(
            host=options["host"].strip("[]"),
            port=int(options["port"]),
            protocol=options["protocol"],
            service_name=options["path"],
            user=options["user"],
            password=self.target.password,
            program="assay",
            tcp_connect_timeout=connect_seconds,
        )
        connection.call_timeout = math.ceil(statement_seconds * 1000)
        return connection

    def schemas(self, connection: Connection) -> list[str]:
        return [connection.dialect.normalize_name(name) for name in connection.exec_driver_sql(SCHEMAS).scalars()]


ENGINE = Oracle
