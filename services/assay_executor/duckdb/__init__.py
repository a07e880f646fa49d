"""DuckDB, in worker processes that can be killed."""

from assay_proto.v1.connection_pb2 import Traits

TRAITS = Traits(
    engine="DuckDB",
    language="DuckDB SQL",
    dialect="duckdb",
    entity_noun="table",
    runs_statements=True,
    declares_foreign_keys=True,
    inventory_method="read from the system catalog",
)
