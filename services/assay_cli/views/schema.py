"""A snapshot: one line for each entity, how they were read, then what has changed."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from rich.text import Text

from assay.export.wording import moment
from assay.phrases import one_line, word
from assay_cli.terminal import styled
from assay_cli.views.layout import heading, item
from assay_cli.views.tables import grid, shown
from assay_proto.v1.connection_pb2 import Traits
from assay_proto.v1.database_service_pb2 import GetSnapshotResponse
from assay_proto.v1.schema_pb2 import ChangeKind, Entity, EntityKind

_PLAIN_KINDS = (EntityKind.ENTITY_KIND_UNSPECIFIED, EntityKind.ENTITY_KIND_TABLE)


def entities(found: Sequence[Entity], traits: Traits, width: int) -> list[Text]:
    tabular = traits.entity_noun == "table"
    header = ["name", "kind", *(("rows (est.)", "columns") if tabular else ("size (est.)", "fields"))]
    rows = [
        [
            _name(entity),
            traits.entity_noun if entity.kind in _PLAIN_KINDS else word(EntityKind, entity.kind),
            f"{entity.estimated_rows:,}" if entity.HasField("estimated_rows") else "",
        ]
        for entity in found
    ]
    room = max(width - sum(max(map(len, column)) + 2 for column in zip(header[:-1], *rows, strict=True)), 20)
    columns = (", ".join(field.name + " (hidden)" * field.hidden for field in entity.fields) for entity in found)
    cells = [
        [*map(styled, row), styled((one_line(text, room), "note"))] for row, text in zip(rows, columns, strict=True)
    ]
    return grid(header, cells, right=[2])


def origin(found: Sequence[Entity], traits: Traits, width: int) -> Iterator[Text]:
    """What was derived or sampled, and so may be incomplete. Entities that share a note share its line."""
    if traits.derived_entities:
        text = f"These {traits.entity_noun}s are not objects of the database: they are {traits.inventory_method}."
        yield from item("·", text, width, "note", "note")
    names = defaultdict(list)
    for entity in found:
        if entity.note:
            names[entity.note].append(_name(entity))
    for note, noted in names.items():
        yield from item("·", f"{one_line(', '.join(noted), 60)} — {note}", width, "note", "note")


def summary(snapshot: GetSnapshotResponse, width: int) -> Iterator[Text]:
    read = moment(snapshot.grounding.capture_time)
    yield styled(
        (f"({snapshot.entity_count:,} in all, captured {read}, fingerprint {snapshot.fingerprint[:16]})", "note")
    )
    if snapshot.changes:
        yield from heading("Changes since the snapshot before")
    for change in snapshot.changes:
        details = f": {'; '.join(change.details)}" if change.details else ""
        yield from item(f"{word(ChangeKind, change.kind):7}", change.entity + details, width, "warn")
    if snapshot.omitted_change_count:
        yield styled((f"  and {snapshot.omitted_change_count:,} more", "note"))
    for entry in snapshot.unmatched_hide_entries:
        yield from item("!", f"The entry {entry!r} of `hide` matches nothing.", width, "warn")


def _name(entity: Entity) -> str:
    return shown(".".join(filter(None, (entity.schema, entity.name))))
