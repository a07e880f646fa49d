"""Builds a result within the row and byte limits, as its rows arrive."""

from collections.abc import Iterable, Sequence

from assay_executor.engine import ActionFailed
from assay_proto.v1.limits_pb2 import Limits
from assay_proto.v1.result_pb2 import FAILURE_KIND_TOO_BIG, Column, Result


class Page:
    """The rows that fit. A row is kept whole or not at all, and counts as the bytes that it takes in a message."""

    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._result = Result()
        self._bytes = 0

    def add(self, cells: Iterable[str | None]) -> bool:
        """Keep a row, or say that it did not fit, after which the caller stops fetching."""
        rows = self._result.rows
        if len(rows) < self._limits.rows:
            row = rows.add()
            for text in cells:
                row.cells.add(text=text)
            self._bytes += row.ByteSize()
            if self._bytes <= self._limits.result_bytes:
                return True
            del rows[-1]
        self._result.truncated = True
        return False

    def result(self, columns: Iterable[Column], notes: Iterable[str] = ()) -> Result:
        if self._result.truncated and not self._result.rows:  # no rows at all would read as "there are none"
            raise ActionFailed(
                FAILURE_KIND_TOO_BIG,
                f"The first row alone is over the limit of {self._limits.result_bytes:,} bytes. "
                "Select fewer columns, or a part or the length of each long value.",
            )
        self._result.columns.extend(columns)
        self._result.notes.extend(notes)
        return self._result


def collect(
    columns: Sequence[Column], rows: Iterable[Sequence[str | None]], limits: Limits, notes: Iterable[str] = ()
) -> Result:
    """Take from `rows` only what fits, and one more to know whether the result is truncated."""
    page = Page(limits)
    for row in rows:
        if not page.add(row):
            break
    return page.result(columns, notes)


def as_text(data: bytes) -> str:
    r"""UTF-8, with each byte that is not valid there written as \xNN."""
    return data.decode(errors="backslashreplace")
