"""Asks an engine for its schema or a reading directly, with no service in between."""

from pathlib import Path

import pytest

from assay_executor.addresses import identify
from assay_executor.engine import ActionFailed
from assay_proto.internal.v1.inventory_pb2 import SchemaRead
from assay_runtime.settings.connection import LimitSettings
from tests.support.executors import cells


def session(url, **limits):
    row, url = identify(url)
    return row.engine()(row.parse(url, Path())).session("call", LimitSettings(**limits).message())


async def schema(url, **limits):
    """Entities by name."""
    async with session(url, **{"statement_seconds": 50, **limits}) as opened:
        parts = [part async for part in opened.read_schema(SchemaRead())]
    return {entity.name: entity for entity in entities_in(parts)}


def entities_in(parts):
    """Each with its row estimate if it has one."""
    rows = dict(zip(parts[-1].listing.stamps, parts[-1].listing.estimated_rows, strict=True))
    found = [each for part in parts for each in part.entities]
    for each in found:
        if rows[each.stamp] >= 0:
            each.entity.estimated_rows = rows[each.stamp]
    return [each.entity for each in found]


async def reading(url, kind, **limits):
    """Rows as dicts, and the notes."""
    async with session(url, **{"statement_seconds": 50, **limits}) as opened:
        result = await opened.monitor(kind)
    names = [column.name for column in result.columns]
    return [dict(zip(names, row, strict=True)) for row in cells(result)], list(result.notes)


async def failure(awaitable):
    with pytest.raises(ActionFailed) as raised:
        await awaitable
    return raised.value.failure


def types(entity):
    return {field.name: field.type for field in entity.fields}


def count(entity):
    return entity.estimated_rows if entity.HasField("estimated_rows") else None
