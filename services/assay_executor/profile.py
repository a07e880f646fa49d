"""What a table's profile is on every engine: counts of rows, nulls and distinct values, and never a value."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from assay_executor.engine import ActionFailed
from assay_executor.rows import collect
from assay_proto.internal.v1.action_pb2 import Profile
from assay_proto.v1.limits_pb2 import Limits
from assay_proto.v1.result_pb2 import FAILURE_KIND_IDENTIFIER, Column, Result

# Each column is sorted once, so the work is bounded in cells. Engines allow under 2,000 expressions in a select list.
MAX_ROWS = 100_000
MAX_CELLS = 1_000_000
MAX_COLUMNS = 500

_COLUMNS = [
    Column(name="column", type="text"),
    Column(name="type", type="text"),
    *(Column(name=name, type="bigint") for name in ("rows_counted", "nulls", "distinct_values")),
]


@dataclass(frozen=True)
class Field:
    name: str
    type: str
    # SQL for its value, in a form that the engine can compare.
    expression: str


class Tally:
    """One statement that counts a table's columns, and the profile that its one row makes."""

    def __init__(self, fields: Sequence[Field], hidden_columns: Collection[str]) -> None:
        hidden = {name.casefold() for name in hidden_columns}
        self._fields = [field for field in fields if field.name.casefold() not in hidden][:MAX_COLUMNS]
        self._left_out = len(fields) - len(self._fields)
        # A table with more rows than this is sampled.
        self.rows = min(MAX_ROWS, MAX_CELLS // max(1, len(self._fields)))

    def statement(self, source: str) -> str:
        """Count what follows FROM, up to one row more than `rows`, which shows that there are more."""
        values = ", ".join(f"{field.expression} AS c{n}" for n, field in enumerate(self._fields)) or "1"
        counts = "".join(f", count(c{n}), count(DISTINCT c{n})" for n in range(len(self._fields)))
        return f"SELECT count(*){counts} FROM (SELECT {values} FROM {source} LIMIT {self.rows + 1}) AS counted"

    def result(self, counts: Sequence[int], limits: Limits, sample: str = "") -> Result:
        """`sample` says how the rows were drawn, where the source was not the whole table."""
        total = counts[0]
        if not sample and total > self.rows:
            sample = "the first that the engine gave, of a larger number"
        notes = [
            f"A sample of {total:,} rows: {sample}. The counts are of the sample, and distinct values do not scale."
            if sample
            else f"All {total:,} rows were counted."
        ]
        if self._left_out:
            notes.append(f"Columns left out, as hidden or past the first {MAX_COLUMNS}: {self._left_out}.")
        rows = (
            (field.name, field.type, str(total), str(total - present), str(distinct))
            for field, present, distinct in zip(self._fields, counts[1::2], counts[2::2], strict=True)
        )
        return collect(_COLUMNS, rows, limits, notes)


def no_such_table(table: Profile) -> ActionFailed:
    return ActionFailed(FAILURE_KIND_IDENTIFIER, f"no such table: {'.'.join(filter(None, (table.schema, table.name)))}")
