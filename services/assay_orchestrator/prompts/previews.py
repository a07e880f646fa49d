"""A result as a model sees it: a JSON array a line, cut to size, and saying so."""

import json
from collections.abc import Iterable
from dataclasses import dataclass

from assay_orchestrator.prompts.text import untrusted
from assay_proto.v1.report_pb2 import Evidence
from assay_proto.v1.result_pb2 import Result


@dataclass(frozen=True)
class Size:
    rows: int
    bytes: int


FULL = Size(rows=50, bytes=8192)
SUMMARY = Size(rows=3, bytes=512)
# No cell is cut shorter than this, so that any number, date or id stays whole.
_SHORTEST_CUT = 80


def preview(evidence: Evidence, result: Result, size: Size = FULL) -> str:
    rows = [[cell.text if cell.HasField("text") else None for cell in row.cells] for row in result.rows[: size.rows]]
    # A few cells may each be long, as a definition or a plan is; many share the room.
    longest = max(_SHORTEST_CUT, size.bytes // (2 * max(1, min(len(rows), 10) * len(result.columns))))
    lines = [_line((column.name for column in result.columns), _SHORTEST_CUT, size.bytes // 2)]
    room = size.bytes - len(lines[0].encode())
    for row in rows:
        line = _line(row, longest, size.bytes // 2)
        room -= len(line.encode()) + 1
        if room < 0:
            break
        lines.append(line)
    count, shown = len(result.rows), len(lines) - 1
    heading = f"Evidence {evidence.id}: {count} row{'s' * (count != 1)}"
    if result.truncated:
        heading += ", truncated: more rows exist, so give no count or total from this"
    if shown < count:
        heading += f". You are shown the first {shown}"
    remarks = "\n".join([*result.notes, *evidence.warnings])
    return "\n".join(
        [heading, untrusted("\n".join(lines)), *([f"Take care:\n{untrusted(remarks)}"] if remarks else [])]
    )


def _line(cells: Iterable[str | None], longest: int, most_bytes: int) -> str:
    parts = [
        json.dumps(cell if cell is None or len(cell) <= longest else _cut(cell, longest), ensure_ascii=False)
        for cell in cells
    ]
    for kept, part in enumerate(parts):
        most_bytes -= len(part.encode()) + 2
        if most_bytes < 0 < kept:
            parts[kept:] = [f'"… {len(parts) - kept} more columns"']
            break
    return f"[{', '.join(parts)}]"


def _cut(cell: str, longest: int) -> str:
    return f"{cell[:longest]}… [{len(cell) - longest} more characters]"
