"""Couchbase, over the REST API of its query service."""

from assay_proto.v1.connection_pb2 import Traits

TRAITS = Traits(
    engine="Couchbase",
    language="SQL++ (N1QL)",
    entity_noun="collection",
    inventory_method="listed in system:keyspaces, with fields inferred from sampled documents",
)
