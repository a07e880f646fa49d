"""Redis, through redis-py."""

from assay_proto.v1.connection_pb2 import Traits

TRAITS = Traits(
    engine="Redis",
    language="Redis commands",
    entity_noun="key pattern",
    derived_entities=True,
    inventory_method="derived by grouping the keys that a bounded scan reached",
)
