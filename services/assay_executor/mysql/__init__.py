"""MySQL and MariaDB, through PyMySQL."""

from assay_proto.v1.connection_pb2 import Traits

TRAITS = Traits(
    engine="MySQL/MariaDB",
    language="MySQL SQL",
    dialect="mysql",
    entity_noun="table",
    runs_statements=True,
    declares_foreign_keys=True,
    inventory_method="read from information_schema",
)
