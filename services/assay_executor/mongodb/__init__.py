"""MongoDB, through PyMongo."""

from assay_proto.v1.connection_pb2 import Traits

TRAITS = Traits(
    engine="MongoDB",
    language="the MongoDB query language (as mongosh takes it)",
    entity_noun="collection",
    inventory_method="listed by the server, with fields inferred from sampled documents",
)
