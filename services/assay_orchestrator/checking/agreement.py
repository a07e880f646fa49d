"""Whether a figure can be a way of writing a value: by rounding, unit and sign."""

import re
from collections.abc import Iterator
from decimal import Decimal

from assay_orchestrator.checking.figures import Bound, Figure, span
from assay_orchestrator.checking.numerals import Numeral
from assay_orchestrator.checking.sheet import Series, Sheet
from assay_orchestrator.checking.units import PLAIN, Dimension
from assay_orchestrator.checking.words import stems, vocabulary

_PERCENTS = vocabulary("pct percent percentage perc")
_SHARES = _PERCENTS | vocabulary("share rate ratio fraction proportion growth change margin")
_AMOUNTS = vocabulary("count n num total sum revenue amount spent price qty quantity")
_COUNTS = vocabulary("count cnt n num qty quantity unit")
_FILLERS = vocabulary("count cnt num n total number of sum avg average mean pct percent per the in")
_CHANGES = vocabulary("change growth delta diff difference increase gain yoy mom net profit variance")
_FALLS = vocabulary("drop decline decrease loss lost reduction")
_MEASURE = re.compile(r"((?:[a-z]+ ){1,2})(?:of|is|was|are|were) (?:about |only |just )?$")
_PLURAL = re.compile(r"(?: [a-z_]+)? [a-z]{3,}s\b")
_AVERAGE = re.compile(r"\b(?:averag\w+|mean|median|typical\w*|per)\b")
_SPREAD = re.compile(r"\d(?: ?[\w%]+){0,2},? over $|\b(?:spread|averaged|summed|measured) over $")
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
    if figure.before.endswith("over ") and figure.nouns and _SPREAD.search(figure.before):
        return True  # "it averaged 90 s over 15 sessions"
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
    others = [set(each.words) - _FILLERS for each in sheet.series if not each.identifies and not each.embedded]
    if any(len(words) == 1 and words <= figure.nouns for words in others):
        return True
    # "The average cost is 4.7", where 4.7 is the `late_pct` and the result has an `avg_cost`.
    measure = _MEASURE.search(figure.before)
    named = set(stems(measure[1])) - _FILLERS if measure and not figure.nouns else set()
    return not named.intersection(series.words) and any(words and words <= named for words in others)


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
        # A measured plan's bare times are in milliseconds. An estimated one has only costs.
        return [mine.worths[0] * 1000] if "actual" in sheet.all_text else []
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
