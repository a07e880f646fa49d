"""Stores and loads snapshots. Each function is one transaction."""

import zlib
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace

import sqlalchemy as sa

from assay_context.snapshot import EMPTY_PAGE, Head, Page, Snapshot, Source
from assay_context.tables import heads, pages, snapshots, vectors
from assay_proto.internal.v1.inventory_pb2 import Listing
from assay_proto.v1.connection_pb2 import Traits
from assay_proto.v1.schema_pb2 import Server
from assay_runtime.store import Now, insert_new

# How long other replicas wait for a first capture before they make their own.
CLAIM_SECONDS = 5


def claim(connection: sa.Connection, source: Source) -> bool:
    """Whether to make the first capture. A lost or doubled claim costs only a second capture."""
    connection.execute(insert_new(connection, heads).values(**source._asdict(), revision=0, claimed_until=0))
    free = heads.update().where(_of(heads, source), heads.c.revision == 0, heads.c.claimed_until < Now())
    return connection.execute(free.values(claimed_until=Now() + CLAIM_SECONDS)).rowcount == 1


def release(connection: sa.Connection, source: Source) -> None:
    connection.execute(heads.update().where(_of(heads, source)).values(claimed_until=0))


def latest(connection: sa.Connection, source: Source, held: Head | None) -> Head | None:
    """The stored head, which is `held` unless another replica has moved it."""
    moved = heads.c.revision != (held.revision if held else 0)
    row = connection.execute(heads.select().where(_of(heads, source), moved)).first()
    snapshot = row and load(connection, row.snapshot_id, held.snapshot.pages if held else ())
    if not (row and snapshot):
        return held
    listing = Listing.FromString(row.listing)
    return Head(
        snapshot,
        Traits.FromString(row.traits),
        Server.FromString(row.server),
        listing.version,
        stamps=dict(zip(listing.stamps, snapshot.names, strict=True)),
        estimates=dict(zip(snapshot.names, listing.estimated_rows, strict=True)),
        revision=row.revision,
    )


def load(connection: sa.Connection, snapshot_id: str, held: Iterable[Page] = ()) -> Snapshot | None:
    row = connection.execute(snapshots.select().where(snapshots.c.id == snapshot_id)).first()
    if row is None:
        return None
    source = Source(row.connection, row.identity)
    own, earlier = row.pages.split(), row.earlier_pages.split()
    found = {page.digest: page for page in (EMPTY_PAGE, *held)}
    wanted = {*own, *earlier} - found.keys()
    for page in connection.execute(pages.select().where(_of(pages, source), pages.c.digest.in_(wanted))):
        found[page.digest] = Page.parse(zlib.decompress(page.body))
    if not wanted <= found.keys():
        return None  # pruned between the two reads
    return Snapshot(row.id, source, [found[d] for d in own], [found[d] for d in earlier], row.capture_time)


def save(connection: sa.Connection, head: Head) -> Head:
    """Store the snapshot, and make it the latest unless another replica has moved the head since it was read."""
    source = head.snapshot.source
    locked = sa.select(heads.c.revision, heads.c.snapshot_id).where(_of(heads, source)).with_for_update()
    revision, stored_id = connection.execute(locked).one()
    if stored_id != head.snapshot.id or not head.snapshot.capture_time:
        head = replace(head, snapshot=_save_snapshot(connection, head.snapshot))
    if revision != head.revision:
        return head
    if stored_id != head.snapshot.id:
        connection.execute(snapshots.update().where(snapshots.c.id == stored_id).values(supersede_time=Now()))
    state = {
        "revision": revision + 1,
        "snapshot_id": head.snapshot.id,
        "traits": head.traits.SerializeToString(),
        "server": head.server.SerializeToString(),
        "listing": head.listing().SerializeToString(),
    }
    connection.execute(heads.update().where(_of(heads, source)), state)
    return replace(head, revision=revision + 1)


def _save_snapshot(connection: sa.Connection, snapshot: Snapshot) -> Snapshot:
    source = snapshot.source._asdict()
    needed = {page.digest: page for page in (*snapshot.pages, *snapshot.earlier_pages) if page.entries}
    present = sa.select(pages.c.digest).where(_of(pages, snapshot.source), pages.c.digest.in_(needed))
    if missing := needed.keys() - set(connection.scalars(present)):
        rows = [{**source, "digest": d, "body": zlib.compress(needed[d].serialised(), 1)} for d in missing]
        connection.execute(pages.insert(), rows)
    row = {"id": snapshot.id, "pages": _manifest(snapshot.pages), "earlier_pages": _manifest(snapshot.earlier_pages)}
    connection.execute(insert_new(connection, snapshots).values(capture_time=Now()), {**source, **row})
    captured = sa.select(snapshots.c.capture_time).where(snapshots.c.id == snapshot.id)
    return replace(snapshot, capture_time=connection.execute(captured).scalar_one())


def prune(connection: sa.Connection, older_than_seconds: float, keep: Collection[str]) -> list[str]:
    """Gives the ids of the snapshots deleted."""
    # In a fixed order, so that replicas that prune together do not deadlock.
    locked = sa.select(heads.c.snapshot_id).order_by(heads.c.connection, heads.c.identity).with_for_update()
    kept = {*keep, *connection.scalars(locked)}
    cutoff = Now() - older_than_seconds
    last_used = sa.func.coalesce(snapshots.c.supersede_time, snapshots.c.capture_time)
    old = connection.execute(sa.select(*snapshots.c["id", "connection", "identity"]).where(last_used <= cutoff))
    doomed = {row.id: Source(row.connection, row.identity) for row in old if row.id not in kept}
    _delete(connection, snapshots.delete(), snapshots.c.id, doomed)
    for source in set(doomed.values()):
        manifests = sa.select(snapshots.c.pages + " " + snapshots.c.earlier_pages).where(_of(snapshots, source))
        used = {digest for manifest in connection.scalars(manifests) for digest in manifest.split()}
        unused = set(connection.scalars(sa.select(pages.c.digest).where(_of(pages, source)))) - used
        _delete(connection, pages.delete().where(_of(pages, source)), pages.c.digest, unused)
    connection.execute(vectors.delete().where(vectors.c.create_time <= cutoff))
    return list(doomed)


def _delete(connection: sa.Connection, delete: sa.Delete, column: sa.ColumnElement[str], keys: Collection[str]) -> None:
    if keys:
        connection.execute(delete.where(column == sa.bindparam("key")), [{"key": key} for key in keys])


def _manifest(listed: Sequence[Page]) -> str:
    return " ".join(page.digest for page in listed)


def _of(table: sa.Table, source: Source) -> sa.ColumnElement[bool]:
    return (table.c.connection == source.connection) & (table.c.identity == source.identity)
