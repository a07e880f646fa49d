"""Sorts a LibreDB's entries into the tables and collections of its catalog, and groups the other keys by prefix."""

import json
from collections import defaultdict
from collections.abc import Mapping
from typing import Any

from assay_executor.rows import as_text
from assay_executor.sampling import infer_fields, key_patterns, sample_note
from assay_proto.v1.schema_pb2 import ENTITY_KIND_TABLE, Entity, Field

# From each end of a collection, in the order of writing.
SAMPLED = 100
_RESERVED = b"\0"
_CATALOG = _RESERVED + b"libredb:catalog:"
_GROUPING = "A grouping of plain keys by prefix, for the kv lens. It is no key, and no object of the database."


def namespaces(entries: Mapping[bytes, bytes]) -> list[Entity]:
    catalog = {key.removeprefix(_CATALOG): value for key, value in entries.items() if key.startswith(_CATALOG)}
    members, plain = defaultdict(list), []
    for key, value in entries.items():
        name, colon, _ = key.partition(b":")
        if colon and name in catalog:
            members[name].append(value)
        elif not key.startswith(_RESERVED):
            plain.append(as_text(key))
    return [
        *(_catalogued(as_text(name), _object(entry), members[name]) for name, entry in catalog.items()),
        *(Entity(name=name, estimated_rows=len(keys), note=_GROUPING) for name, keys in key_patterns(plain).items()),
    ]


def _catalogued(name: str, entry: dict[str, Any], values: list[bytes]) -> Entity:
    entity = Entity(name=name, kind=ENTITY_KIND_TABLE, estimated_rows=len(values))
    match entry:
        case {"kind": "relational", "schema": {"primaryKey": str(key), "columns": dict(columns)}}:
            entity.fields.extend(Field(name=column, type=str(kind)) for column, kind in columns.items())
            entity.keys.add(fields=[key], primary=True)
            entity.note = "A table, for the table lens."
        case {"kind": "document"}:
            sample = values[:SAMPLED] + values[SAMPLED:][-SAMPLED:]
            entity.fields.extend(infer_fields(list(filter(None, map(_object, sample)))))
            entity.note = f"A collection, for the doc lens. {sample_note('its documents')}"
        case _:
            entity.note = "Its fields are unknown: its catalog entry could not be read."
    return entity


def _object(value: bytes) -> dict[str, Any]:
    """Empty for what is no JSON object, as the kv lens can write anything anywhere."""
    try:
        found = json.loads(value)
    except ValueError, RecursionError:
        return {}
    return found if isinstance(found, dict) else {}
