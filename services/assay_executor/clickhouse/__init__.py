"""ClickHouse, over its HTTP interface."""

from assay_proto.v1.connection_pb2 import Traits

TRAITS = Traits(
    engine="ClickHouse",
    language="ClickHouse SQL",
    entity_noun="table",
    inventory_method="read from system.tables and system.columns",
)
