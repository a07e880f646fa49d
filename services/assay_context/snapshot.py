"""Snapshots, and how a schema read turns one into the next. Nothing here does I/O.

Entities are dealt by name into pages. Snapshots share the pages that they have in common, in memory and in the store.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from hashlib import sha256
from typing import NamedTuple, Self
from zlib import crc32

from assay_proto.internal.v1 import inventory_pb2
from assay_proto.internal.v1.inventory_pb2 import InventoryPart, Listing, SchemaRead
from assay_proto.v1.connection_pb2 import Traits
from assay_proto.v1.schema_pb2 import Entity, Server

# More makes one change cheaper to store, and a full capture dearer.
PAGES = 128

# An entity's schema and name.
type Name = tuple[str, str]


def dotted(name: Name) -> str:
    return ".".join(name) if name[0] else name[1]


class Source(NamedTuple):
    """What is captured. Pointed at another database or role, a connection is another source."""

    connection: str
    identity: str


class Entry(NamedTuple):
    """An entity kept serialised, in a fifth of the memory."""

    fingerprint: str
    body: bytes

    def entity(self) -> Entity:
        return Entity.FromString(self.body)


@dataclass(frozen=True)
class Page:
    entries: Mapping[Name, Entry]

    @cached_property
    def digest(self) -> str:
        return _digest(sorted(entry.fingerprint for entry in self.entries.values()))

    def serialised(self) -> bytes:
        return inventory_pb2.Page(entities=[entry.body for entry in self.entries.values()]).SerializeToString()

    @classmethod
    def parse(cls, data: bytes) -> Self:
        entities = ((Entity.FromString(body), body) for body in inventory_pb2.Page.FromString(data).entities)
        return cls({(entity.schema, entity.name): Entry(entity.fingerprint, body) for entity, body in entities})


EMPTY_PAGE = Page({})


@dataclass(frozen=True)
class Snapshot:
    id: str
    source: Source
    pages: Sequence[Page]
    # Those of the snapshot before, if there was one.
    earlier_pages: Sequence[Page] = ()
    capture_time: float = 0

    @cached_property
    def fingerprint(self) -> str:
        return _digest(page.digest for page in self.pages)

    @cached_property
    def entries(self) -> dict[Name, Entry]:
        entries: dict[Name, Entry] = {}
        for page in self.pages:
            entries.update(page.entries)
        return entries

    @cached_property
    def names(self) -> list[Name]:
        return sorted(self.entries)

    def differences(self) -> Iterator[tuple[Name, Entry | None, Entry | None]]:
        """Each entity that differs from the snapshot before, as it was and as it is."""
        for before, after in zip(self.earlier_pages, self.pages, strict=False):
            if before.digest != after.digest:
                for name in before.entries.keys() | after.entries.keys():
                    if before.entries.get(name) != after.entries.get(name):
                        yield name, before.entries.get(name), after.entries.get(name)


@dataclass(frozen=True)
class Head:
    """A source's latest snapshot, with what may change while its structure does not."""

    snapshot: Snapshot
    traits: Traits
    server: Server
    version: str
    stamps: Mapping[int, Name]
    # Negative when unknown.
    estimates: Mapping[Name, int]
    # Of the stored head that this one matches.
    revision: int = 0

    @cached_property
    def next_read(self) -> SchemaRead:
        return SchemaRead(version=self.version, known_stamps=self.stamps)

    def listing(self) -> Listing:
        """In the order of the snapshot's names, so that they need not be stored again."""
        stamps = dict(zip(self.stamps.values(), self.stamps, strict=True))
        names = self.snapshot.names
        return Listing(
            version=self.version,
            stamps=list(map(stamps.__getitem__, names)),
            estimated_rows=list(map(self.estimates.__getitem__, names)),
        )

    def worth_storing(self, stored: Self | None) -> bool:
        """A new version alone is not: temporary tables would make a write of every probe."""
        return stored is None or any(
            mine is not theirs and mine != theirs
            for mine, theirs in [
                (self.snapshot.id, stored.snapshot.id),
                (self.server, stored.server),
                (self.stamps, stored.stamps),
                (self.estimates, stored.estimates),
            ]
        )


@dataclass
class Answer:
    """The parts of one schema read, gathered."""

    server: Server = field(default_factory=Server)
    listing: Listing | None = None
    names: dict[int, Name] = field(default_factory=dict)
    entries: dict[Name, Entry] = field(default_factory=dict)

    def add(self, part: InventoryPart) -> None:
        if part.HasField("server"):
            self.server.CopyFrom(part.server)
        if part.HasField("listing"):
            self.listing = part.listing
        for stamped in part.entities:
            entity = stamped.entity
            self.names[stamped.stamp] = name = (entity.schema, entity.name)
            self.entries[name] = Entry(entity.fingerprint, entity.SerializeToString())


class Incomplete(Exception):
    """The engine listed an entity that it did not describe."""


def advanced(head: Head | None, answer: Answer, source: Source, traits: Traits) -> Head:
    """The head after an answer to `head.next_read`. It keeps its snapshot unless the structure differs."""
    if answer.listing is None:
        if head is None:
            raise Incomplete
        return head if head.server == answer.server else replace(head, server=answer.server)
    known = {**head.stamps, **answer.names} if head else answer.names
    try:
        stamps = {stamp: known[stamp] for stamp in answer.listing.stamps}
    except KeyError:
        raise Incomplete from None
    estimates = dict(zip(stamps.values(), answer.listing.estimated_rows, strict=True))
    removed = head.estimates.keys() - estimates.keys() if head else ()
    snapshot = _revised(head.snapshot if head else None, source, {**answer.entries, **dict.fromkeys(removed)})
    return Head(
        snapshot, traits, answer.server, answer.listing.version, stamps, estimates, head.revision if head else 0
    )


def _revised(earlier: Snapshot | None, source: Source, edits: Mapping[Name, Entry | None]) -> Snapshot:
    pages = list(earlier.pages) if earlier else [EMPTY_PAGE] * PAGES
    dealt: dict[int, dict[Name, Entry | None]] = {}
    for name, entry in edits.items():
        dealt.setdefault(crc32(dotted(name).encode()) % PAGES, {})[name] = entry
    for number, changed in dealt.items():
        pages[number] = Page({name: entry for name, entry in {**pages[number].entries, **changed}.items() if entry})
    digests = [page.digest for page in pages]
    if earlier and _digest(digests) == earlier.fingerprint:
        return earlier
    # Replicas that see the same change agree on the id.
    id_ = _digest([*source, earlier.id if earlier else "", *digests])
    return Snapshot(id_, source, pages, earlier.pages if earlier else ())


def _digest(texts: Iterable[str]) -> str:
    return sha256("\0".join(texts).encode()).hexdigest()[:32]
