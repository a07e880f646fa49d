"""Apache Druid, over its SQL API."""

from assay_proto.v1.connection_pb2 import Traits

TRAITS = Traits(
    engine="Apache Druid",
    language="Druid SQL",
    entity_noun="datasource",
    inventory_method="read from INFORMATION_SCHEMA",
)
