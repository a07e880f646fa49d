"""Whether a figure can be a way of writing a value: by rounding, unit and sign."""

import re
from collections.abc import Iterator
from decimal import Decimal

from assay_orchestrator.checking.figures import Bound, Figure, span, trend_of
from assay_orchestrator.checking.numerals import Numeral
from assay_orchestrator.checking.sheet import Series, Sheet
from assay_orchestrator.checking.units import PLAIN, Dimension
from assay_orchestrator.checking.words import vocabulary

_PERCENTS = vocabulary("pct percent percentage perc")
_SHARES = _PERCENTS | vocabulary("share rate ratio fraction proportion growth change margin")
_AMOUNTS = vocabulary("count n num total sum revenue amount spent price qty quantity")
_COUNTS = vocabulary("count cnt n num qty quantity unit")
_CHANGES = vocabulary("change growth delta diff difference increase gain yoy mom net profit variance")
_FALLS = vocabulary("drop decline decrease loss lost reduction")
_PLURAL = re.compile(r"(?: [a-z_]+)? [a-z]{3,}s\b")
_AVERAGE = re.compile(r"\b(?:averag\w+|mean|median|typical\w*|per)\b")
_OWING = re.compile(
    r"\b(?:refund|overdra|owe|owing|debit|negative|loss|below|under|short|behind|withdr|outflow|credit|sav)"
)


def magnitudes(figure: Figure, number: Numeral, series: Series, sheet: Sheet) -> Iterator[tuple[Decimal, Decimal]]:
    """The ranges in which a value of this series would be the figure, but for its sign."""
    for factor in _factors(number, series, sheet):
        low, high = span(figure, number, whole=series.whole and factor == 1)
        yield max(low * factor, Decimal(0)), high * factor


def within(figure: Figure, series: Series, low: Decimal, high: Decimal, *, far: bool) -> list[tuple[Decimal, int]]:
    """The entries of a range of magnitudes. `far`: "over 5" is any greater value, not only one that is near."""
    edge = low if figure.bound == Bound.OVER else high
    if far and figure.bound in (Bound.OVER, Bound.UNDER):
        low, high = (low, Decimal("Infinity")) if figure.bound == Bound.OVER else (Decimal(0), high)
    entries = dict.fromkeys([*series.between(low, high), *series.between(-high, -low)])
    return [each for each in entries if not figure.strict or abs(each[0]) != edge]


def sign_agrees(figure: Figure, number: Numeral, value: Decimal, series: Series) -> bool:
    if number.sign or not value:
        return value * number.sign >= 0
    if value < 0:
        around = f"{figure.before} {figure.after}"
        return (figure.direction or (-1 if _OWING.search(around) else trend_of(around))) < 0
    # "Fell 5%" may rest on a column of drops, or of gaps that have no direction, but not on a change of +5.
    return figure.direction >= 0 or not _CHANGES.intersection(series.words) or bool(_FALLS.intersection(series.words))


def rivals_of(number: Numeral, series: Series, sheet: Sheet) -> Iterator[tuple[str, ...]]:
    """The headings of the other columns that could hold such a number."""
    fractional = number.step < 1 and number.unit == PLAIN
    for each in () if series.embedded else sheet.measures:
        alike = series.unit.dimension in (Dimension.PLAIN, each.unit.dimension) and not (fractional and each.whole)
        if each is not series and alike and _factors(number, each, sheet):
            yield each.words


def is_a_rounded_count(figure: Figure, number: Numeral, value: Decimal, series: Series) -> bool:
    """ "Six carriers" is not 6.1 of something else: what is counted comes whole."""
    counts = number.unit == PLAIN and not number.money and number.step == 1 and _PLURAL.match(figure.after)
    exact = figure.bound == Bound.EXACT and not _AVERAGE.search(figure.before + figure.after)
    return bool(counts and exact and value % 1 and not figure.nouns.intersection(series.words) and number.value < 100)


def _factors(number: Numeral, series: Series, sheet: Sheet) -> list[Decimal]:
    """What the figure may be multiplied by to be in the series' unit."""
    mine, theirs = number.unit, series.unit
    if number.money and mine.dimension == Dimension.PLAIN:
        if "cent" in series.words:
            return [Decimal(100)]
        return [Decimal(1)] if theirs.dimension == Dimension.PLAIN and _may_be_money(series, sheet) else []
    if mine.dimension == theirs.dimension:
        return list({worth / other for worth in mine.worths for other in theirs.worths})
    if mine.dimension == Dimension.PLAIN:
        return [Decimal(1)]
    if mine.dimension == Dimension.PERCENT:
        return _percent_factors(series, sheet)
    if theirs.dimension != Dimension.PLAIN:
        return []
    if mine.dimension == Dimension.BYTES and not re.search(r"1024|1e[369]|1000|1048576", sheet.artifact.statement):
        return list(mine.worths)  # the statement divides by nothing, so the column is in bytes
    if series.embedded and mine.dimension == Dimension.SECONDS:
        return []  # a plan's costs and rows
    return [] if _is_count(series, sheet) or _PERCENTS.intersection(series.words) else [Decimal(1)]


def _is_count(series: Series, sheet: Sheet) -> bool:
    if not series.whole or series.embedded:
        return False
    name = re.escape(sheet.artifact.result.columns[series.column].name)
    aliased = re.search(rf"\bcount ?\([^()]*\) (?:as )?\W?{name}\b", sheet.artifact.statement, re.IGNORECASE)
    return bool(aliased or _COUNTS.intersection(series.words))


def _may_be_money(series: Series, sheet: Sheet) -> bool:
    return not (_is_count(series, sheet) or _PERCENTS.intersection(series.words))


def _percent_factors(series: Series, sheet: Sheet) -> list[Decimal]:
    """12.5% is 12.5 or 0.125. Where the column shows which it holds, it is not the other."""
    words = set(series.words)
    if words == {"value"}:
        return [Decimal(1), Decimal("0.01")]  # each row is a measure of its own
    small = series.entries[0][0] >= -1 and series.entries[-1][0] <= 1
    scaled = bool(re.search(r"\b100(?:\.0*)?(?:::\w+)? ?\*|\* ?100\b", sheet.artifact.statement))
    if series.embedded or not (words & _SHARES or _may_be_a_share(series, sheet, small=small)):
        return []
    if words & _PERCENTS:
        return [Decimal(1), Decimal("0.01")] if small and sheet.is_query and not scaled else [Decimal(1)]
    if small:
        return [Decimal(1)] if scaled else [Decimal("0.01")]
    return [Decimal(1)] if scaled or series.whole else [Decimal(1), Decimal("0.01")]


def _may_be_a_share(series: Series, sheet: Sheet, *, small: bool) -> bool:
    """For a column whose name does not say so."""
    amounts = _AMOUNTS.intersection(series.words) or (series.whole and "count" in sheet.statement_words)
    if amounts and "100" not in sheet.artifact.statement:
        return False
    return small or (series.entries[-1][0] <= 100 and not any(map(_PERCENTS.intersection, sheet.headings)))
