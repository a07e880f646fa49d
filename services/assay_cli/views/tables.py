"""Rows as text. A value is never cut or rewrapped: rows too wide for a table are shown as one record each."""

import json
from collections.abc import Collection, Sequence

from rich.cells import cell_len
from rich.text import Text

from assay.export.data import NUMBER
from assay.phrases import counted
from assay.text import visible
from assay_cli.terminal import styled
from assay_proto.v1.result_pb2 import Cell, Result

_GAP = "  "
_LONGEST_ALIGNED_NAME = 40


def shown(text: str) -> str:
    """The value itself, or a quoted string where it could be taken for NULL, for another value or for two lines."""
    plain = text not in ("", "NULL") and text[0] != '"' and text == text.rstrip() and text.isprintable()
    return text if plain else visible(json.dumps(text, ensure_ascii=False))


def grid(header: Sequence[str], rows: Sequence[Sequence[Text]], right: Collection[int] = ()) -> list[Text]:
    """Aligned lines. Rich's own tables would wrap or cut values, and take seconds over a thousand rows."""
    widths = _widths(header, rows)

    def aligned(cells: Sequence[Text]) -> Text:
        line = Text()
        for position, (cell, width) in enumerate(zip(cells, widths, strict=True)):
            padding = " " * (width - cell.cell_len)
            if position in right:
                line.append(padding).append_text(cell).append(_GAP)
            else:
                line.append_text(cell).append(padding + _GAP if position < len(widths) - 1 else "")
        line.rstrip()
        return line

    rule = styled((_GAP.join("─" * min(width, 100) for width in widths), "note"))
    return [aligned([styled((name, "bold")) for name in header]), rule, *map(aligned, rows)]


def table(
    result: Result, width: int, chosen: Sequence[int] | None = None, marked: Collection[object] = ()
) -> list[Text]:
    """The chosen rows, or all. `marked` holds the (row, column) of each cell to highlight."""
    chosen = range(len(result.rows)) if chosen is None else chosen
    header = [shown(column.name) for column in result.columns]
    rows = [[_cell(cell, (y, x) in marked) for x, cell in enumerate(result.rows[y].cells)] for y in chosen]
    if len(header) > 1 and rows and sum(_widths(header, rows)) + len(_GAP) * (len(header) - 1) > width:
        return _records(header, rows, chosen)
    numeric = [x for x in range(len(header)) if _is_numeric([result.rows[y].cells[x] for y in chosen], width)]
    return grid(header, rows, numeric)


def extent(result: Result) -> str:
    return counted(len(result.rows), "row") + (", truncated: there are more" if result.truncated else "")


def _cell(cell: Cell, marked: bool) -> Text:
    if not cell.HasField("text"):
        return styled(("NULL", "dim italic"))
    return styled((shown(cell.text), "bold green")) if marked else styled(shown(cell.text))


def _is_numeric(cells: Sequence[Cell], width: int) -> bool:
    values = [cell.text for cell in cells if cell.HasField("text")]
    return bool(values) and all(len(value) <= width and NUMBER.fullmatch(value) for value in values)


def _widths(header: Sequence[str], rows: Sequence[Sequence[Text]]) -> list[int]:
    return [max([cell_len(name), *(row[x].cell_len for row in rows)]) for x, name in enumerate(header)]


def _records(header: Sequence[str], rows: Sequence[Sequence[Text]], chosen: Sequence[int]) -> list[Text]:
    width = min(max(map(cell_len, header)), _LONGEST_ALIGNED_NAME)
    names = [styled((name, "bold"), " " * (width - cell_len(name)) + _GAP) for name in header]
    lines = []
    for position, row in zip(chosen, rows, strict=True):
        lines.append(styled((f"── row {position + 1} ──", "note")))
        lines += [styled(name, cell) for name, cell in zip(names, row, strict=True)]
    return lines
