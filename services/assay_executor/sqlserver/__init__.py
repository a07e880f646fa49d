"""Microsoft SQL Server, for plans."""

from assay_proto.v1.connection_pb2 import Traits

TRAITS = Traits(
    engine="SQL Server",
    language="Transact-SQL",
    entity_noun="table",
    declares_foreign_keys=True,
    inventory_method="read from the system catalog, through SQLAlchemy's inspector",
)
