"""Draws a chart from its specification and its evidence. A field named `c2` is the result's column 2, from 0."""

import json
from datetime import UTC, datetime
from types import ModuleType
from typing import Any

from assay.export.wording import printable
from assay_proto.v1.report_pb2 import Chart
from assay_proto.v1.result_pb2 import Cell, Result


class ChartsUnavailable(Exception):
    """The `charts` extra is not installed."""


def chart_svg(chart: Chart, result: Result) -> str:
    return str(_renderer().vegalite_to_svg(_with_data(chart, result), allowed_base_urls=[]))


def chart_png(chart: Chart, result: Result) -> bytes:
    return bytes(_renderer().vegalite_to_png(_with_data(chart, result), scale=2, allowed_base_urls=[]))


def _renderer() -> ModuleType:
    try:
        import vl_convert
    except ImportError:
        raise ChartsUnavailable("Drawing a chart needs an extra: pip install '.[charts]' in a checkout.") from None
    return vl_convert


def _with_data(chart: Chart, result: Result) -> dict[str, Any]:
    spec = json.loads(chart.spec)
    fields = {channel["field"]: channel["type"] for channel in spec["encoding"].values()}
    values = [{field: _value(row.cells[int(field[1:])], kind) for field, kind in fields.items()} for row in result.rows]
    return {**spec, "data": {"values": values}}


def _value(cell: Cell, kind: str) -> str | float | None:
    if not cell.HasField("text"):
        return None if kind in ("quantitative", "temporal") else "NULL"
    if kind == "quantitative":
        return float(cell.text)
    if kind == "temporal":
        # The scale is in UTC, so the axis shows the time that the cell does wherever the chart is drawn.
        return datetime.fromisoformat(cell.text).replace(tzinfo=UTC).timestamp() * 1000
    return printable(cell.text)
