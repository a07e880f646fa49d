"""Whether a figure can be a way of writing a value: by rounding, unit and sign."""

import re
from collections.abc import Iterator
from decimal import Decimal

from assay_orchestrator.checking.figures import Bound, Figure, span
from assay_orchestrator.checking.numerals import Numeral
from assay_orchestrator.checking.sheet import Series, Sheet
from assay_orchestrator.checking.units import Dimension
from assay_orchestrator.checking.words import vocabulary

_PERCENTS = vocabulary("pct percent percentage perc")
_SHARES = _PERCENTS | vocabulary("share rate ratio fraction proportion growth change margin")
_AMOUNTS = vocabulary("count n num total sum revenue amount spent price qty quantity")
_CHANGES = vocabulary("change growth delta diff difference increase gain yoy mom net profit variance")
_FALLS = vocabulary("drop decline decrease loss lost reduction")
_OWING = re.compile(r"\b(?:refund|overdra|owe|owing|debit|negative|loss|below|short|withdr|outflow|credit)")


def magnitudes(figure: Figure, number: Numeral, series: Series, sheet: Sheet) -> Iterator[tuple[Decimal, Decimal]]:
    """The ranges in which a value of this series would be the figure, but for its sign."""
    for factor in _factors(number, series, sheet):
        low, high = span(figure, number, whole=series.whole and factor == 1)
        yield max(low * factor, Decimal(0)), high * factor


def is_strictly_inside(figure: Figure, magnitude: Decimal, low: Decimal, high: Decimal) -> bool:
    """ "More than 5" is not 5, though "at least 5" is."""
    if not figure.before.endswith(("than ", "over ", "under ", "above ", "below ")) or "no " in figure.before[-14:]:
        return True
    return magnitude != (low if figure.bound == Bound.OVER else high)


def sign_agrees(figure: Figure, number: Numeral, value: Decimal, series: Series) -> bool:
    if number.sign or not value:
        return value * number.sign >= 0
    if value < 0:
        return figure.direction < 0 or (not figure.direction and bool(_OWING.search(figure.before + figure.after)))
    # "Fell 5%" may rest on a column of drops, or of gaps that have no direction, but not on a change of +5.
    return figure.direction >= 0 or not _CHANGES.intersection(series.words) or bool(_FALLS.intersection(series.words))


def counts_something_else(figure: Figure, series: Series, sheet: Sheet) -> bool:
    """ "91 customers" does not rest on `invoices` where the result has `customers` too."""
    if series.embedded or figure.nouns.intersection(series.words):
        return False
    others = (each for each in sheet.series if each.whole and not each.identifies and not each.embedded)
    counted = (set(each.words) - {"count", "num", "n", "total", "number", "of"} for each in others)
    return any(len(words) == 1 and words <= figure.nouns for words in counted)


def _factors(number: Numeral, series: Series, sheet: Sheet) -> list[Decimal]:
    """What the figure may be multiplied by to be in the series' unit."""
    mine, theirs = number.unit, series.unit
    if mine.dimension == theirs.dimension:
        return list({worth / other for worth in mine.worths for other in theirs.worths})
    if mine.dimension == Dimension.PLAIN:
        if number.money and "cent" in series.words:
            return [Decimal(100)]
        return [] if (number.money or number.sign) and _PERCENTS.intersection(series.words) else [Decimal(1)]
    if mine.dimension == Dimension.PERCENT:
        return _percent_factors(series, sheet)
    if theirs.dimension != Dimension.PLAIN:
        return []
    if mine.dimension == Dimension.BYTES and not re.search(r"1024|1e[369]|1000|1048576", sheet.artifact.statement):
        return list(mine.worths)  # the statement divides by nothing, so the column is in bytes
    if series.embedded and mine.dimension == Dimension.SECONDS:
        return [mine.worths[0] * 1000]  # a plan's bare times are in milliseconds
    return [Decimal(1)]


def _percent_factors(series: Series, sheet: Sheet) -> list[Decimal]:
    """12.5% is 12.5 or 0.125. Where the column shows which it holds, it is not the other."""
    words = set(series.words)
    amounts = words & _AMOUNTS or (series.whole and "count" in sheet.statement_words)
    if series.embedded or (amounts and not words & _SHARES and "100" not in sheet.artifact.statement):
        return []
    small = series.entries[0][0] >= -1 and series.entries[-1][0] <= 1
    scaled = bool(re.search(r"\b100(?:\.0*)?(?:::\w+)? ?\*|\* ?100\b", sheet.artifact.statement))
    if words & _PERCENTS:
        return [Decimal(1), Decimal("0.01")] if small and sheet.is_query and not scaled else [Decimal(1)]
    if scaled:
        return [Decimal(1)]
    if small:
        return [Decimal("0.01")]
    return [Decimal(1)] if series.whole else [Decimal(1), Decimal("0.01")]
