"""Figures worked out from cells that the claim does not state: a share, a change, a gap or a ratio.

Any number can be made from enough cells, so only the rows that the claim names are used, and a rough figure is held to
fewer pairs than a precise one.
"""

import re
from collections.abc import Iterator, Set
from decimal import Decimal
from itertools import chain, combinations, product
from typing import NamedTuple

from assay_orchestrator.checking.agreement import magnitudes
from assay_orchestrator.checking.figures import span
from assay_orchestrator.checking.numerals import Numeral
from assay_orchestrator.checking.search import CROWD, Cell, Finds, Found, Search
from assay_orchestrator.checking.sheet import Series
from assay_orchestrator.checking.tallies import cut_short, row_sets
from assay_orchestrator.checking.units import PERCENT, TIMES

# With more columns or named rows than this, some pair would give any figure.
MAX_COLUMNS, MAX_ROWS = 6, 3
# "15% of its orders" is no share of the column. Names are struck out with _.
_OF_ITS_OWN = re.compile(r" of (?:its|their|(?:the )?_)")


class Operand(NamedTuple):
    series: Series
    rows: frozenset[int] | None  # added up; None for all

    @property
    def value(self) -> Decimal:
        return sum((value for value, _ in self.series.over(self.rows)), Decimal(0))


def as_comparison(search: Search, given: Set[Cell]) -> Finds:
    """`given` are the cells that the claim's other figures rest on."""
    sheet, number = search.sheet, search.figure.number
    if number is None or number.ordinal or search.strangers or len(sheet.measures) > MAX_COLUMNS:
        return
    low, high = span(search.figure, number, whole=False)
    precise = (high - low) * 50 < number.value
    for new, old in chain(_of_the_same_rows(search, number), _of_two_rows(search)):
        if not _gives(search, number, new, old, precise=precise):
            continue
        cells = [(sheet.name, row, series.column) for series, rows in (new, old) for _, row in series.over(rows)]
        # Beside two figures that it could be worked out from, a figure is theirs even where it is wrong.
        share = old.rows is None and new.rows is not None
        related = (precise or not given) if given.isdisjoint(cells) else (share or len(given) == 1)
        if related and not any(sheet.is_written(row, column) for _, row, column in cells):
            yield Found(tuple(dict.fromkeys(cells))[:CROWD])


def _of_the_same_rows(search: Search, number: Numeral) -> Iterator[tuple[Operand, Operand]]:
    """A part and its column's total, or two columns, of which the later is taken as the newer."""
    sheet, figure, complete = search.sheet, search.figure, not cut_short(search.sheet)
    share = number.unit == PERCENT and not figure.direction and not _OF_ITS_OWN.match(figure.after)
    for rows in row_sets(search):
        if rows is not None and complete and share:
            yield from ((Operand(each, rows), Operand(each, None)) for each in sheet.measures)
        if rows is not None or complete:
            yield from ((Operand(b, rows), Operand(a, rows)) for a, b in combinations(sheet.measures, 2))


def _of_two_rows(search: Search) -> Iterator[tuple[Operand, Operand]]:
    """The first-named and another, or in a series of dates a later and an earlier, by default the one before."""
    named = list(dict.fromkeys(row for each in search.mentions if len(each.rows) == 1 for row in each.rows))
    if len(named) > MAX_ROWS:
        return
    if all(each.kind < 0 for each in search.mentions):
        dates = sorted(search.sheet.dates.items(), key=lambda item: [part or 0 for part in item[0]], reverse=True)
        order = list(dict.fromkeys(row for _, cells in dates for row, _ in cells))
        named = [row for row in order if row in named]
        named = order[order.index(named[0]) :][:2] if len(named) == 1 else named
    for (new, old), series in product(combinations(named, 2), search.sheet.measures):
        yield Operand(series, frozenset([new])), Operand(series, frozenset([old]))


def _gives(search: Search, number: Numeral, new: Operand, old: Operand, *, precise: bool) -> bool:
    figure, series, a, b = search.figure, new.series, new.value, old.value
    if not a or not b:
        return False
    low, high = span(figure, number, whole=False)
    less, more = sorted((a / b, b / a))
    if (series.unit, series.whole) != (old.series.unit, old.series.whole):  # revenue per order
        return precise and number.unit == series.unit == old.series.unit and any(low <= x <= high for x in (less, more))
    if number.unit == TIMES:
        return low <= more <= high
    direction = number.sign or figure.direction
    if (a - b) * direction < 0:
        return False
    if number.unit == PERCENT and low <= 100 * (abs(a / b - 1) if direction else less) <= high:
        return True
    gaps = magnitudes(figure, number, series, search.sheet) if direction or precise else ()
    return any(least <= abs(a - b) <= most for least, most in gaps)
