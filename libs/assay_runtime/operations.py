"""Everything that the gate can admit. R0 reads metadata and R1 is a bounded read; nothing riskier is registered."""

from enum import StrEnum


class Operation(StrEnum):
    SCHEMA_READ = "db.schema.read"  # R0, heavy
    CATALOG_READ = "db.catalog.read"  # R0: the facts that the gate judges a statement by
    PRIVILEGES_READ = "db.privileges.read"  # R0
    SCHEMA_SEARCH = "schema.search"  # R0
    SCHEMA_DESCRIBE = "schema.describe"  # R0
    MONITOR_SNAPSHOT = "monitor.snapshot"  # R0
    QUERY_READ = "query.read"  # R1
    QUERY_EXPLAIN = "query.explain"  # R1
    QUERY_ANALYZE = "query.analyze"  # R1
    PROFILE_TABLE = "profile.table"  # R1, heavy
    ARTIFACT_CHART = "artifact.chart"  # R0
    REPORT_COMPOSE = "report.compose"  # R0
