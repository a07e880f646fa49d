"""One row of data for each engine's SQL."""

from assay_sql.dialects.dialect import Dialect
from assay_sql.dialects.duckdb import DUCKDB
from assay_sql.dialects.mysql import MYSQL
from assay_sql.dialects.postgresql import POSTGRESQL
from assay_sql.dialects.sqlite import SQLITE

__all__ = ["DIALECTS", "Dialect"]

DIALECTS = {dialect.name: dialect for dialect in (DUCKDB, MYSQL, POSTGRESQL, SQLITE)}
