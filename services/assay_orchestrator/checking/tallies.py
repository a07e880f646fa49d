"""Figures that rest on a result as a whole: how many rows it has, and what a column adds up to."""

import re
from collections import Counter
from collections.abc import Iterator
from decimal import Decimal

from assay_orchestrator.checking.agreement import magnitudes, sign_agrees, within
from assay_orchestrator.checking.figures import Bound, span, trend_of
from assay_orchestrator.checking.search import CROWD, Finds, Found, Objection, Search
from assay_orchestrator.checking.sheet import Series, Sheet
from assay_orchestrator.checking.units import PLAIN, Dimension
from assay_orchestrator.checking.words import is_among, stems

# The claim speaks of the rows returned, not of all that there are.
_THESE_BEFORE = re.compile(r"\b(?:top|bottom|first|last|latest|these|those|sample of|\w{2,}est)[ -]$")
_THESE_AFTER = re.compile(
    r" (?:\w{2,}est|most|least|best|worst|top|leading|consecutive|straight|successive)\b"
    r"|(?: \w+){0,2} (?:shown|listed|returned|sampled)"
)
_PART = re.compile(r"\b(?:top|bottom|these|those|together|combined|between them|shown|listed|\w{2,}est)\b")
_NONE = re.compile(r"\b(?:no|never|not|without|un\w+ed)\b")
_MEAN = re.compile(r"\b(?:averag\w+|mean)\b")


def as_row_count(search: Search) -> Finds:
    figure, sheet, number = search.figure, search.sheet, search.figure.number
    if number is None or number.money or number.ordinal or number.sign or sheet.is_plan:
        return
    periods = number.unit.dimension == Dimension.SECONDS and bool(sheet.dates)  # "over 6 months", a row for each
    if number.unit != PLAIN and not periods:
        return
    low, high = span(figure, number, whole=True)
    if low > sheet.size:
        return
    these = bool(_THESE_BEFORE.search(figure.before) or _THESE_AFTER.match(figure.after))
    if these and 0 < number.value <= sheet.size and number.value % 1 == 0:
        yield Found()
    # Five yearly rows span four years.
    for count in [*_counts(search), *([sheet.size - 1] if periods else [])]:
        if not low <= count <= high:
            continue
        cut = cut_short(sheet)
        if cut and figure.bound != Bound.OVER:
            yield cut
        elif sheet.size and all(sheet.is_written(0, column) for column in range(len(sheet.headings))):
            yield Objection(6, f"counts rows that {sheet.name}'s statement wrote itself; count rows of a table")
        else:
            yield Found(value=Decimal(count))
    kinds = Counter(mention.kind for mention in search.mentions)
    if number.value > 1 and number.value in kinds.values() and not _names_a_measure(search):
        yield Found()  # "two countries, France and Brazil"


def as_total(search: Search) -> Finds:
    figure, sheet, number = search.figure, search.sheet, search.figure.number
    mean = bool(_MEAN.search(figure.before + figure.after))
    if number is None or number.ordinal or sheet.is_plan:
        return
    for series in sheet.measures:
        for rows in row_sets(search):
            entries = series.over(rows)
            total = sum((value for value, _ in entries), Decimal(0))
            if len(entries) < 2 or not sign_agrees(figure, number, total, series):
                continue
            ranges = list(magnitudes(figure, number, series, sheet))
            values = (total / len(entries), total) if mean else (total,)
            value = next((each for each in values for low, high in ranges if low <= abs(each) <= high), None)
            if value is None:
                continue
            cut = cut_short(sheet)
            if cut and not (_PART.search(search.text) and (rows is not None or not sheet.truncated)):
                yield cut
            elif not any(sheet.is_written(row, series.column) for _, row in entries):
                cells = sorted((sheet.name, row, series.column) for _, row in entries)
                yield Found(tuple(cells[:CROWD]), value * series.unit.worths[0])


def _counts(search: Search) -> list[int]:
    """What the figure could be a count of."""
    figure, sheet, subject = search.figure, search.sheet, search.subject
    if not sheet.size:
        return [0]
    lone_aggregate = sheet.size == 1 and not sheet.labels and not any(each.identifies for each in sheet.series)
    if lone_aggregate or _names_a_measure(search):
        return []
    counts = []
    if subject and (len(subject.rows) > 1 or any(len(label.rows) > 1 for label in sheet.labels.values())):
        counts.append(len(subject.rows))  # "3 are in Berlin"
    whole = re.search(r"\b(?:the|all|of|across|among|over) $", figure.before)
    if whole or not (subject and subject.near):
        named = [column for column, words in enumerate(sheet.headings) if figure.nouns.intersection(words)]
        counts += [len({sheet.text(row, column) for row in range(sheet.size)} - {""}) for column in named]
        # "4 regions" is not the four rows of a result by region and plan.
        if not any(set(sheet.headings[column]) == figure.nouns for column in named):
            counts.append(sheet.size)
    subsets = (count for series in sheet.series if not whole for count in _subsets(search, series))
    return [*counts, *(count for count in subsets if 0 < count < sheet.size)]


def _subsets(search: Search, series: Series) -> Iterator[int]:
    """How many rows have a value of the kind that the claim describes."""
    values, words = [value for value, _ in series.entries], stems(search.text)
    if values[0] < 0 < values[-1] and (way := trend_of(search.text)):
        yield sum(value * way > 0 for value in values)  # "2 fell"
    if _NONE.search(search.text):
        yield values.count(Decimal(0))  # "2 were never read"
    if series.embedded or any(is_among(word[:4], words) for word in series.words):
        yield len({row for _, row in series.entries})  # "2 are blocked", where the rest have NULL
    for each in search.figures:
        if each.number and each is not search.figure:  # "2 are over 90%"
            ranges = magnitudes(each, each.number, series, search.sheet)
            yield from (len(within(each, series, low, high, far=True)) for low, high in ranges)


def _names_a_measure(search: Search) -> bool:
    """ "5 orders" is not the number of rows where each row has its own number of `orders`."""
    measures = (each for each in search.sheet.series if each.whole and not each.identifies and each.unit == PLAIN)
    counted = (set(each.words) - {"count", "num", "n", "total"} for each in measures if each.column)
    return any(words and words <= search.figure.nouns for words in counted)


def row_sets(search: Search) -> list[frozenset[int] | None]:
    """The rows that a total may be over: those named, the "top three", or all (None)."""
    sets: list[frozenset[int] | None] = [search.subject.rows] if search.subject else []
    named = frozenset(row for mention in search.mentions for row in mention.rows)
    if re.search(r"\b(?:together|combined|between them)\b", search.text):
        sets.append(named)
    if re.search(r"\b(?:top|first|largest|biggest)\b", search.text):
        words = enumerate(("two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"), 2)
        sets += [
            frozenset(range(n)) for n, word in words if re.search(rf"(?:top|first|the) (?:{n}|{word})\b", search.text)
        ]
    if not (search.subject and search.subject.near) or search.figure.before.endswith(("of ", "of the ")):
        sets.append(None)
    return sets


def cut_short(sheet: Sheet) -> Objection | None:
    if sheet.truncated:
        return Objection(8, f"rests on all the rows of {sheet.name}, which was truncated; use count() or sum() instead")
    if sheet.size in sheet.provenance.limits:
        return Objection(
            8, f"only reflects the LIMIT of {sheet.name}; say that these are the top rows, or count them all"
        )
    return None
