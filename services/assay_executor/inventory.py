"""Builds the answer to a schema read.

An engine with no cheap way to tell what has changed calls `whole_inventory` and needs nothing else here.
One that can stamp its entities without reading them sends its own listing, then `entity_parts`.
"""

from collections.abc import Iterable, Iterator
from hashlib import sha256

from assay_proto.internal.v1.inventory_pb2 import InventoryPart, Listing, SchemaRead
from assay_proto.v1.schema_pb2 import Entity, Server

UNKNOWN_ROWS = -1
_PART_BYTES = 2**20


def whole_inventory(read: SchemaRead, server: Server, entities: Iterable[Entity]) -> Iterator[InventoryPart]:
    """The answer, given every entity that there is. Only those that have changed are sent on.

    Leave `estimated_rows` unset where it is unknown, and give each entity's fields, keys and indexes in a stable order.
    """
    known = set(read.known_stamps)
    listing = Listing()

    def unknown() -> Iterator[tuple[int, Entity]]:
        for given in entities:
            entity = Entity()
            entity.CopyFrom(given)
            entity.ClearField("estimated_rows")
            stamp = stamp_of(entity.SerializeToString())
            listing.stamps.append(stamp)
            listing.estimated_rows.append(given.estimated_rows if given.HasField("estimated_rows") else UNKNOWN_ROWS)
            if stamp not in known:
                yield stamp, entity

    yield from entity_parts(unknown())
    listing.version = sha256(listing.SerializeToString()).hexdigest()
    yield InventoryPart(server=server, listing=None if listing.version == read.version else listing)


def entity_parts(stamped: Iterable[tuple[int, Entity]]) -> Iterator[InventoryPart]:
    """Fingerprint entities, which must carry no row estimate, and gather them into parts."""
    part, size = InventoryPart(), 0
    for stamp, entity in stamped:
        structure = entity.SerializeToString()
        entity.fingerprint = sha256(structure).hexdigest()[:32]
        part.entities.add(stamp=stamp, entity=entity)
        size += len(structure)
        if size >= _PART_BYTES:
            yield part
            part, size = InventoryPart(), 0
    if part.entities:
        yield part


def stamp_of(content: bytes) -> int:
    return int.from_bytes(sha256(content).digest()[:8])
