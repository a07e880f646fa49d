"""Builds a Vega-Lite specification for a result.

Fields are named by position (`c0`, `c1`): names may repeat, and Vega-Lite reads their dots and brackets as a path.
"""

import json
import math
from collections.abc import Callable
from datetime import datetime
from typing import Any

from assay_proto.v1.result_pb2 import Result

MARKS = ("bar", "line", "area", "point", "pie")
MAX_CATEGORIES = 100
MAX_COLORS = 20

type Channel = dict[str, Any]


def chart_spec(result: Result, *, title: str, mark: str, x: str, y: str, color: str | None = None) -> str:
    """The specification as JSON, without data. Raises ValueError with what the model should change."""
    if mark not in MARKS:
        raise ValueError(f"mark must be one of {', '.join(MARKS)}.")
    if not result.rows:
        raise ValueError("This result has no rows to draw.")
    across, up = _position(result, x), _position(result, y)
    shade = _position(result, color) if color else None
    if across == up:
        raise ValueError("x and y must be different columns.")

    if mark == "bar" and _all(result, across, _number) and not _all(result, up, _number):
        encoding = {"x": _measure(result, across), "y": _category(result, up, MAX_CATEGORIES)}
    elif mark == "pie":
        encoding = {"theta": _measure(result, up), "color": _category(result, across, MAX_COLORS)}
        if any(float(text) < 0 for text in _texts(result, up)):
            raise ValueError("A pie cannot show negative values. Use a bar.")
    else:
        encoding = {"x": _axis(result, across, mark), "y": _measure(result, up)}
    if shade is not None:
        encoding.setdefault("color", _category(result, shade, MAX_COLORS))

    heading = {"text": _line(title), "anchor": "start"}
    if result.truncated:
        heading["subtitle"] = f"Only the first {len(result.rows):,} rows"
    return json.dumps(
        {
            "title": heading,
            "width": 600,
            "height": 300,
            "mark": {"line": {"type": "line", "point": True}, "pie": {"type": "arc"}}.get(mark, {"type": mark}),
            "encoding": encoding,
            # Vega-Lite builds ARIA labels by pasting titles into expressions.
            "config": {"aria": False, "view": {"stroke": None}},
        }
    )


def _position(result: Result, name: str) -> int:
    names = [column.name for column in result.columns]
    places = [at for at, each in enumerate(names) if each == name]
    places = places or [at for at, each in enumerate(names) if name.lower() in (each.lower(), str(at + 1))]
    if not places:
        raise ValueError(f"There is no column {json.dumps(name)}. The columns are {json.dumps(names)}.")
    if len(places) > 1:
        choices = " or ".join(f'"{at + 1}"' for at in places)
        raise ValueError(f"Several columns are named {json.dumps(name)}. Give its position instead: {choices}.")
    return places[0]


def _axis(result: Result, column: int, mark: str) -> Channel:
    if mark != "bar" and _all(result, column, _number):
        return _channel(result, column, "quantitative", scale={"zero": False}, axis={"format": "~f"})
    if mark != "bar" and _all(result, column, datetime.fromisoformat):
        return _channel(result, column, "temporal", scale={"type": "utc"})
    return _category(result, column, MAX_CATEGORIES) | {"axis": {"labelAngle": -35}}


def _measure(result: Result, column: int) -> Channel:
    if not _all(result, column, _number):
        name = json.dumps(result.columns[column].name)
        raise ValueError(f"Column {name} must hold plain numbers to be measured. Choose another, or select it as one.")
    return _channel(result, column, "quantitative")


def _category(result: Result, column: int, most: int) -> Channel:
    if (count := len(set(_texts(result, column)))) > most:
        name = json.dumps(result.columns[column].name)
        raise ValueError(
            f"Column {name} has {count} values, and at most {most} can be told apart. Group or limit them."
        )
    return _channel(result, column, "nominal", sort=None)  # in the statement's order


def _channel(result: Result, column: int, kind: str, **options: object) -> Channel:
    return {"field": f"c{column}", "type": kind, "title": _line(result.columns[column].name), **options}


def _line(text: str) -> str:
    return "".join(character if character.isprintable() else " " for character in text[:200])


def _texts(result: Result, column: int) -> list[str]:
    return [row.cells[column].text for row in result.rows if row.cells[column].HasField("text")]


def _number(text: str) -> bool:
    return math.isfinite(float(text))


def _all(result: Result, column: int, test: Callable[[str], object]) -> bool:
    """Judged by the cells, since SQLite declares no type for a computed column."""
    texts = _texts(result, column)
    try:
        return bool(texts) and all(map(test, texts))
    except ValueError:
        return False
