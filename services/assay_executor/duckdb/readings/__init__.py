"""Readings of a DuckDB file: one .sql file each, with the worst rows first. docs/checkup.md lists their columns.

A column store is rightly used without keys or indexes, so it has none of the readings that look for those.
"""

from importlib.resources import files

from duckdb import DuckDBPyConnection

from assay_executor.duckdb.fetch import fetch
from assay_proto.v1.limits_pb2 import Limits
from assay_proto.v1.result_pb2 import Result

KINDS = ("vacuum", "duplicate_indexes", "sizes")


def take(connection: DuckDBPyConnection, kind: str, limits: Limits) -> Result:
    return fetch(connection, files(__name__).joinpath(f"{kind}.sql").read_text("utf-8"), limits)
