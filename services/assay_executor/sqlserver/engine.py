"""Connects to SQL Server with pymssql."""

import math
from typing import Any

import pymssql
from sqlalchemy import Connection, quoted_name

from assay_executor.inspected.engine import Inspected

SCHEMAS = """
SELECT DISTINCT TABLE_SCHEMA FROM INFORMATION_SCHEMA.TABLES WHERE TABLE_SCHEMA NOT IN ('sys', 'INFORMATION_SCHEMA')
"""


class SqlServer(Inspected):
    driver = "mssql+pymssql"

    def connect(self, connect_seconds: float, statement_seconds: float) -> Any:
        options = self.target.options
        return pymssql.connect(
            server=options["host"],
            port=options["port"],
            user=options["user"],
            password=self.target.password,
            database=options["path"],
            encryption=options["encryption"],
            appname="assay",
            login_timeout=math.ceil(connect_seconds),
            timeout=math.ceil(statement_seconds),
        )

    def schemas(self, connection: Connection) -> list[str]:
        # Unquoted, a name with a dot would be taken for database.schema.
        return [quoted_name(name, True) for name in connection.exec_driver_sql(SCHEMAS).scalars()]


ENGINE = SqlServer
