"""Says how a snapshot differs from the one before, as far as the view shows either."""

from collections.abc import Iterator, Mapping

from assay_context.snapshot import Entry, Name, dotted
from assay_context.view import View
from assay_proto.v1 import schema_pb2
from assay_proto.v1.schema_pb2 import Change, Entity

MAX_CHANGES = 200
_MAX_DETAILS = 50
_ENTITY_FACTS = ("kind", "comment", "partition_key", "partition_count", "extension", "note")
_FIELD_FACTS = {
    "nullable": "nullability",
    "default_expression": "default",
    "enum_labels": "labels",
    "comment": "comment",
}


def changes(view: View) -> tuple[list[Change], int]:
    """The first changes by name, and how many more there are."""
    differences = sorted(each for each in view.snapshot.differences() if not view.hiding.entity(*each[0]))
    return [_change(view, *each) for each in differences[:MAX_CHANGES]], len(differences[MAX_CHANGES:])


def _change(view: View, name: Name, before: Entry | None, after: Entry | None) -> Change:
    if not (before and after):
        return Change(
            entity=dotted(name), kind=schema_pb2.CHANGE_KIND_ADDED if after else schema_pb2.CHANGE_KIND_REMOVED
        )
    details = list(_details(view, view.redacted(before), view.redacted(after)))
    if len(details) > _MAX_DETAILS:
        details[_MAX_DETAILS:] = [f"and {len(details) - _MAX_DETAILS} more"]
    return Change(entity=dotted(name), kind=schema_pb2.CHANGE_KIND_ALTERED, details=details)


def _details(view: View, before: Entity, after: Entity) -> Iterator[str]:
    for fact in _ENTITY_FACTS:
        if getattr(before, fact) != getattr(after, fact):
            yield f"changed the {fact.replace('_', ' ')}"
    old, new = _parts(view, before), _parts(view, after)
    yield from (f"removed {part}" for part in old if part not in new)
    yield from (f"added {part}" for part in new if part not in old)
    yield from (f"changed {part}" for part in new if part in old and old[part] != new[part])
    fields = {field.name: field for field in before.fields}
    for field in after.fields:
        was = fields.get(field.name, field)
        if was.type != field.type:
            yield f"changed the type of {field.name} from {was.type} to {field.type}"
        for fact, word in _FIELD_FACTS.items():
            if getattr(was, fact) != getattr(field, fact):
                yield f"changed the {word} of {field.name}"


def _parts(view: View, entity: Entity) -> Mapping[str, object]:
    """What can be added or removed, by how it is spoken of."""
    parts: dict[str, object] = dict.fromkeys(f"column {field.name}" for field in entity.fields)
    for key in entity.keys:
        parts[f"{'primary' if key.primary else 'unique'} key ({', '.join(key.fields)})"] = key
    for foreign in entity.foreign_keys:
        target = (foreign.target_schema, foreign.target_name)
        if not view.hiding.entity(*target):
            parts[f"foreign key ({', '.join(foreign.fields)}) to {dotted(target)}"] = foreign
    return parts | {f"index {index.name}": index for index in entity.indexes}
