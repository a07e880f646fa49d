"""Exports for programs and spreadsheets."""

import re
from collections.abc import Iterable, Mapping
from json import dumps

from google.protobuf.json_format import MessageToDict

from assay_proto.v1.result_pb2 import Artifact, Result
from assay_proto.v1.run_pb2 import Run

NUMBER = re.compile(r"[-+]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?")
# Spreadsheets skip leading blanks, and some take the full-width signs as well.
_FORMULA = re.compile("[\t\r\n]|[\\s\x00\ufeff]*[-=+@\uff0d\uff1d\uff0b\uff20]")
_NEEDS_QUOTES = re.compile(r'[",;\t\r\n]|^\s|\s$|^$')


def json(run: Run, artifacts: Mapping[str, Artifact]) -> str:
    """The run, and its artifacts by evidence id, as protobuf's JSON with the API's field names."""
    stored = {name: MessageToDict(each, preserving_proto_field_name=True) for name, each in artifacts.items()}
    return dumps({"run": MessageToDict(run, preserving_proto_field_name=True), "artifacts": stored}, indent=2) + "\n"


def csv(result: Result) -> str:
    """RFC 4180. NULL is nothing and an empty text is "", as in PostgreSQL's COPY; write it with newline=""."""
    header = _record(column.name for column in result.columns)
    rows = (_record(cell.text if cell.HasField("text") else None for cell in row.cells) for row in result.rows)
    return header + "".join(rows)


def _record(texts: Iterable[str | None]) -> str:
    # The csv module tells NULL from empty only with QUOTE_NOTNULL, which refuses a row of one NULL.
    return ",".join("" if text is None else _field(text) for text in texts) + "\r\n"


def _field(text: str) -> str:
    if _FORMULA.match(text) and not NUMBER.fullmatch(text):
        text = "'" + text
    return '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text
