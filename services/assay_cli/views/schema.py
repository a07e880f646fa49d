"""A snapshot: one line for each entity, then what has changed."""

from collections.abc import Iterator, Sequence

from rich.text import Text

from assay.export.wording import moment
from assay.timeline import one_line, word
from assay_cli.terminal import styled
from assay_cli.views.layout import heading, item
from assay_cli.views.tables import grid, shown
from assay_proto.v1.database_service_pb2 import GetSnapshotResponse
from assay_proto.v1.schema_pb2 import ChangeKind, Entity, EntityKind


def entities(found: Sequence[Entity], width: int) -> list[Text]:
    header = ["name", "kind", "rows (est.)", "columns"]
    rows = [
        [
            shown(".".join(filter(None, (entity.schema, entity.name)))),
            word(EntityKind, entity.kind),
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
        yield from item("!", f"The entry {entry!r} of hide or show matches nothing.", width, "warn")
