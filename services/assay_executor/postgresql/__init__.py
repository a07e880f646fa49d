"""PostgreSQL, through psycopg."""

from assay_proto.v1.connection_pb2 import Traits

TRAITS = Traits(
    engine="PostgreSQL",
    language="PostgreSQL SQL",
    dialect="postgres",
    entity_noun="table",
    runs_statements=True,
    declares_foreign_keys=True,
    inventory_method="read from the system catalog",
)
