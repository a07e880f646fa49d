"""Figures that a claim works out from others that it states: a difference, a sum, a ratio or a change."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import combinations, permutations

from assay_orchestrator.checking.dates import days_between
from assay_orchestrator.checking.figures import TREND, Figure, span
from assay_orchestrator.checking.numerals import Numeral
from assay_orchestrator.checking.search import Finds, Found, Objection
from assay_orchestrator.checking.units import PERCENT, Dimension

# Each pair gives several numbers, so among many figures some pair would give any.
NEAREST = 6
_START = re.compile(r"\b(?:from|versus|vs\.?|against|compared (?:with|to)) (?:about |just |only )?$")


def derive(figure: Figure, stated: Sequence[tuple[Figure, Found]]) -> Finds:
    number = figure.number
    if number is None or number.ordinal:
        return
    operands = [(each, found.cells, found.value) for each, found in stated if found.value is not None]
    operands = sorted(operands, key=lambda operand: abs(operand[0].start - figure.start))[:NEAREST]
    low, high = span(figure, number, whole=False)
    direction = number.sign or figure.direction
    for (new, new_cells, a), (old, old_cells, b) in permutations(operands, 2):
        # Which way it went is known only where the claim says which figure came first.
        backwards = _START.search(new.before) and not _START.search(old.before)
        for value, directed in _results(number, a, b, _dimension(new), _dimension(old)):
            if low <= abs(value) <= high and not (directed and backwards):
                if directed and value * direction < 0:
                    yield Objection(7, "has the wrong direction for the figures that it is worked out from")
                else:
                    yield Found((*new_cells, *old_cells))
    for each, cells, _ in operands:  # what is left of 100%
        if each.number and each.number.unit == number.unit == PERCENT and low <= 100 - each.number.value <= high:
            yield Found(cells)
    if number.unit.dimension == Dimension.SECONDS:
        yield from _time_between([each for each in stated if each[0].periods][:NEAREST], number, low, high)
    alike = [operand for operand in operands if _dimension(operand[0]) == number.unit.dimension]
    if len(alike) > 2 and low <= sum(value for _, _, value in alike) / number.unit.worths[0] <= high:
        yield Found(tuple(cell for _, cells, _ in alike for cell in cells))


def goes_the_wrong_way(start: tuple[Figure, Found], end: tuple[Figure, Found]) -> bool:
    """ "Rose from 120 to 100"."""
    (first, old), (second, new) = start, end
    trend = TREND.match(first.before)
    if not trend or old.value is None or new.value is None or not second.before.endswith(" to "):
        return False
    return "improved" not in trend[0] and (new.value - old.value) * (1 if trend["up"] else -1) < 0


def _time_between(dates: Sequence[tuple[Figure, Found]], number: Numeral, low: Decimal, high: Decimal) -> Finds:
    for (first, start), (second, end) in combinations(dates, 2):
        days = days_between(first.periods[0], second.periods[0])
        if days and low <= days * 86_400 / number.unit.worths[0] <= high:
            yield Found((*start.cells, *end.cells))


def _dimension(figure: Figure) -> Dimension:
    return figure.number.unit.dimension if figure.number else Dimension.PLAIN


def _results(
    number: Numeral, a: Decimal, b: Decimal, of_a: Dimension, of_b: Dimension
) -> Iterator[tuple[Decimal, bool]]:
    """What `a` and `b` give in the number's unit, and whether the sign of that is a direction."""
    wanted = number.unit.dimension
    if (
        Dimension.PLAIN in (of_a, of_b)
        and wanted in (Dimension.PERCENT, Dimension.TIMES)
        and wanted not in (of_a, of_b)
    ):
        of_a = of_b  # a unit is often written only once
    if of_a == of_b and wanted in (of_a, Dimension.PLAIN):
        # Percentages may be held as fractions, and a duration in a column that does not say its unit.
        for worth in {*number.unit.worths, Decimal("0.01") if of_a == Dimension.PERCENT else Decimal(1)}:
            yield (a - b) / worth, True
            yield (a + b) / worth, False
    if not b:
        return
    if wanted == Dimension.PERCENT and of_a == of_b:
        yield 100 * (a - b) / abs(b), True
        yield 100 * a / b, False
    elif wanted == Dimension.TIMES or (
        wanted == of_a and (number.step < 1 or number.value > 10 or a == b * number.value)
    ):
        yield a / b / (1 if wanted == Dimension.TIMES else number.unit.worths[0]), False
