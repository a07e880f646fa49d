"""LibreDB, by reading its file. Its lock is never taken, and a torn tail is never repaired."""

from assay_proto.v1.connection_pb2 import Traits

TRAITS = Traits(
    engine="LibreDB",
    language="TypeScript (with LibreDB's kv, doc and table lenses)",
    entity_noun="namespace",
    inventory_method="read from the file's catalog, with documents' fields inferred from a sample",
)
