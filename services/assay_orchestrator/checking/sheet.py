"""One piece of evidence, indexed once so that each figure costs a few look-ups."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cached_property
from operator import itemgetter

from assay_orchestrator.checking.dates import Period, date_of, dates_in, period
from assay_orchestrator.checking.numerals import numerals_in
from assay_orchestrator.checking.units import PLAIN, Dimension, Unit, column_unit, unit_named
from assay_orchestrator.checking.words import label_words, name_stems, stem, stems, vocabulary
from assay_proto.v1.result_pb2 import Artifact
from assay_runtime.operations import Operation
from assay_sql.provenance import Provenance

_NUMBER = re.compile(r"-?\d{1,100}(?:\.\d{1,400})?(?:[eE][-+]?\d{1,3})?")
_NUMBERS = re.compile(r"[\[{][\d, ]*[\]}]")
_QUANTITY = re.compile(r"[-+$\u20ac\u00a3]{0,2}\d")
_QUALIFIED = re.compile(r"[^\W\d]\w*\.([^\W\d]\w{3,})")
_CLOCK = re.compile(r"([01]\d|2[0-3]):(\d\d):(\d\d)")
_PLAN_TIME = re.compile(r'(?:time=|Time": )[\d.]+')  # in milliseconds
_ID_WORDS = vocabulary("id pid oid key code zip sku")
_DATE_PARTS = {"year": range(1800, 2200), "quarter": range(1, 5), "month": range(1, 13), "hour": range(24)}
LONGEST_LABEL = 12


@dataclass
class Series:
    """The numbers of one column that have one unit, in order of value."""

    column: int
    words: tuple[str, ...]  # of the column's name
    unit: Unit
    embedded: bool  # found inside text, such as a plan's lines
    plural: bool  # `duplicate_ids` counts ids
    total_row: int | None  # the result's own total, which a sum leaves out
    entries: list[tuple[Decimal, int]] = field(default_factory=list)  # value and row

    def between(self, low: Decimal, high: Decimal) -> list[tuple[Decimal, int]]:
        value = itemgetter(0)
        return self.entries[bisect_left(self.entries, low, key=value) : bisect_right(self.entries, high, key=value)]

    @cached_property
    def whole(self) -> bool:
        return all(value.as_tuple().exponent == 0 for value, _ in self.entries)

    def over(self, rows: frozenset[int] | None) -> list[tuple[Decimal, int]]:
        """The entries of these rows, or of all (None)."""
        return [each for each in self.entries if (each[1] != self.total_row if rows is None else each[1] in rows)]

    @property
    def identifies(self) -> bool:
        named = bool(self.words) and self.words[-1] in _ID_WORDS and not self.plural
        return named and self.whole and not self.embedded and not {"count", "num", "n", "distinct"} & set(self.words)


@dataclass
class Label:
    """A text that names rows."""

    text: str
    column: int  # the first that holds it
    rows: set[int] = field(default_factory=set)


class Sheet:
    def __init__(self, name: str, artifact: Artifact, provenance: Provenance) -> None:
        result = artifact.result
        self.name, self.artifact, self.provenance = name, artifact, provenance
        self.size, self.truncated = len(result.rows), result.truncated
        self.is_plan = is_plan(artifact)
        self.is_query = is_read(artifact)
        self.headings = [name_stems(column.name) for column in result.columns]
        self.statement_words = frozenset(name_stems(artifact.statement))
        self.labels: dict[tuple[str, ...], Label] = {}
        self.dates: dict[Period, list[tuple[int, int]]] = defaultdict(list)  # rows and columns
        ends = (self.size - 1, 0) if self.size > 2 and self.headings else ()
        totals = ("total", "grand total", "all", "overall", *([""] if "rollup" in self.statement_words else []))
        self._total_row = next((row for row in ends if self.text(row, 0).lower() in totals), None)
        self._units = self.headings.index(("unit",)) if ("unit",) in self.headings else None  # as in pg_settings
        self._series: dict[tuple[int, Unit, bool], Series] = {}
        for row, cells in enumerate(result.rows):
            for column, cell in enumerate(cells.cells):
                if text := cell.text.strip():
                    self._add(text, row, column)
        self.series = list(self._series.values())
        for series in self.series:
            series.entries.sort()
        self.measures = [each for each in self.series if not each.identifies and not each.embedded]
        self._add_date_parts()

    def text(self, row: int, column: int) -> str:
        return self.artifact.result.rows[row].cells[column].text

    def is_written(self, row: int, column: int) -> bool:
        """Whether the statement's author, and not the data, put this cell's value there."""
        origin = self.provenance.columns.get(column)
        if origin is None:
            return False
        text = self.text(row, column)
        written = (Decimal(each) for each in origin.literals if _NUMBER.fullmatch(each))
        # The 0 of coalesce(sum(x), 0) says truly that there was nothing to sum.
        repeats = Decimal(text) in filter(None, written) if _NUMBER.fullmatch(text) else text in origin.literals
        return repeats or not origin.reads_data

    @cached_property
    def date_headings(self) -> list[tuple[str, ...]]:
        return [self.headings[column] for column in {column for cells in self.dates.values() for _, column in cells}]

    @cached_property
    def all_text(self) -> str:
        cells = (cell.text for row in self.artifact.result.rows for cell in row.cells)
        return "\n".join(cells).lower()

    @cached_property
    def label_parts(self) -> dict[str, list[tuple[str, ...]]]:
        """The labels that each word occurs in, and those that it is the initials of."""
        parts = defaultdict(list)
        for key in self.labels:
            for word in {*key, "".join(word[:1] for word in key)}:
                parts[word].append(key)
        return dict(parts)

    def _add(self, text: str, row: int, column: int) -> None:
        if _NUMBER.fullmatch(text):
            unit = PLAIN if self._units is None else unit_named(self.text(row, self._units))
            self._enter(Decimal(text), unit, row, column)
        elif len(text) < 40 and (date := date_of(text)):
            self.dates[date].append((row, column))
        elif not self._add_quantity(text, row, column):
            self._add_text(text, row, column)
        elif clock := _CLOCK.fullmatch(text):  # a time of day, as well as a duration
            self.dates[period(hour=int(clock[1]), minute=int(clock[2]), second=int(clock[3]))].append((row, column))

    def _add_quantity(self, text: str, row: int, column: int) -> bool:
        """A cell such as `2424 kB`, `$1,200.00` or `4 days 24:36:28`."""
        found = numerals_in(text) if len(text) < 60 and _QUANTITY.match(text) else []
        if len(found) != 1 or found[0].end != len(text) or found[0].ordinal:
            return False
        self._enter(found[0].value * (found[0].sign or 1), found[0].unit, row, column)
        return True

    def _add_text(self, text: str, row: int, column: int) -> None:
        names = not self.is_plan and len(text) < 200 and column != self._units and not _NUMBERS.fullmatch(text)
        if names and 0 < len(key := tuple(stem(word[0]) for word in label_words(text))) <= LONGEST_LABEL:
            self.labels.setdefault(key, Label(text, column)).rows.add(row)
            if (qualified := _QUALIFIED.fullmatch(text)) and (bare := stems(qualified[1])):
                self.labels.setdefault(bare, Label(qualified[1], column)).rows.add(row)  # "users", for `public.users`
        # The 12 of "12 Main Street" is no figure, but plans, readings, arrays and JSON keep theirs in text.
        if not self.is_query or text[0] in "[{":
            for dated in dates_in(text):
                self.dates[dated.periods[0]].append((row, column))
            text = _PLAN_TIME.sub(lambda found: f"{found[0].replace('..', ' ms ')} ms", text)
            for numeral in numerals_in(text.replace("..", "  ").replace(",", ", " if self.is_query else ",")):
                self._enter(numeral.value * (numeral.sign or 1), numeral.unit, row, column, embedded=True)

    def _enter(self, value: Decimal, unit: Unit, row: int, column: int, *, embedded: bool = False) -> None:
        if unit != PLAIN:
            value, unit = value * unit.worths[0], Unit(unit.dimension)
        series = self._series.get((column, unit, embedded))
        if series is None:
            words = self.headings[column]
            named = column_unit(words) if unit.dimension == Dimension.PLAIN and not embedded else unit
            plural = self.artifact.result.columns[column].name.endswith("s")
            series = self._series[column, unit, embedded] = Series(
                column, words, named, embedded, plural, self._total_row
            )
        series.entries.append((value, row))

    def _add_date_parts(self) -> None:
        """Dates that are spread over columns, as from `extract(year ...), extract(month ...)`."""
        parts: dict[int, dict[str, int]] = defaultdict(dict)
        columns = []
        for series in self.series:
            if part := _date_part(series):
                columns.append(series.column)
                for value, row in series.entries:
                    parts[row][part] = int(value)
        for row, found in parts.items():
            self.dates[period(**found)] += [(row, column) for column in columns]


def is_read(artifact: Artifact) -> bool:
    return artifact.operation in (Operation.QUERY_READ, "") and not is_plan(artifact)


def is_plan(artifact: Artifact) -> bool:
    explained = artifact.operation in (Operation.QUERY_EXPLAIN, Operation.QUERY_ANALYZE)
    return explained or artifact.statement.lstrip()[:7].lower() == "explain"


def _date_part(series: Series) -> str | None:
    part = next((word for word in series.words if word in _DATE_PARTS), "year")
    allowed = _DATE_PARTS[part] if part in series.words or series.column == 0 else range(0)
    fits = not series.embedded and not series.identifies
    return (
        part
        if fits and all(allowed.start <= value < allowed.stop and not value % 1 for value, _ in series.entries)
        else None
    )
