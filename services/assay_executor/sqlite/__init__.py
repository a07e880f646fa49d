"""SQLite, in worker processes that can be killed."""

from assay_proto.v1.connection_pb2 import Traits

TRAITS = Traits(
    engine="SQLite",
    language="SQLite SQL",
    dialect="sqlite",
    entity_noun="table",
    runs_statements=True,
    declares_foreign_keys=True,
    inventory_method="read from the schema table",
)
