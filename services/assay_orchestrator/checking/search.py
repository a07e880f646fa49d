"""Looks for one figure in one piece of evidence.

Each way of looking yields what it finds, or an objection: why something that resembles the figure does not count.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import NamedTuple

from assay_orchestrator.checking.agreement import is_a_rounded_count, magnitudes, rivals_of, sign_agrees, within
from assay_orchestrator.checking.attachment import Subject
from assay_orchestrator.checking.columns import names_a_rival, phrase_of
from assay_orchestrator.checking.figures import Bound, Figure
from assay_orchestrator.checking.mentions import Mention, dated_cells, is_key
from assay_orchestrator.checking.numerals import Numeral
from assay_orchestrator.checking.sheet import Series, Sheet
from assay_orchestrator.checking.units import PLAIN, SECOND
from assay_orchestrator.checking.words import stems

type Cell = tuple[str, int, int]  # evidence, row and column

# Among more rows than this, a short number is likely to occur by chance.
CROWD = 20
_OVERALL = re.compile(r"\b(?:averag\w+|total\w*|overall|combined)\b")
_EXTREME = re.compile(r"\b(?:\w{2,}est|most|least|top|max\w*|min\w*|peak\w*|rang\w+|between|up to|from|best|worst)\b")


class Found(NamedTuple):
    cells: tuple[Cell, ...] = ()
    # The exact value, for a figure that others may be derived from.
    value: Decimal | None = None


class Objection(NamedTuple):
    # The one that came nearest is the one to tell.
    nearness: int
    text: str


Finds = Iterator[Found | Objection]


@dataclass(frozen=True)
class Search:
    figure: Figure
    text: str  # of the claim, in lower case
    sheet: Sheet
    mentions: Sequence[Mention]
    subject: Subject | None
    strangers: Sequence[str]
    figures: Sequence[Figure]  # all those of the claim


def in_dates(search: Search) -> Finds:
    figure, sheet = search.figure, search.sheet
    lasts = figure.number.value if figure.number and figure.number.unit == SECOND else None  # 2:11:46
    for row, column in dated_cells(figure, sheet):
        objection = _objection_to_cell(search, row, column)
        if names_a_rival(figure, sheet.headings[column], sheet.date_headings):
            objection = objection or _wrong_column(sheet, column)
        yield objection or Found(((sheet.name, row, column),), lasts)


def in_cells(search: Search) -> Finds:
    figure, sheet, number = search.figure, search.sheet, search.figure.number
    if number is None or number.ordinal:
        return
    for series in sheet.series:
        for low, high in magnitudes(figure, number, series, sheet):
            # A shared unit says which column is meant; without one, only nearness does.
            entries = within(figure, series, low, high, far=series.unit != PLAIN != number.unit and not series.embedded)
            rows = {row for _, row in entries}
            for value, row in entries:
                objection = _objection_to_cell(search, row, series.column)
                objection = objection or _objection_to_value(search, number, series, value)
                if not objection and search.subject and not all(rows & group for group in search.subject.each):
                    objection = Objection(5, f"is not in {sheet.name} for every row that the claim gives it to")
                worth = series.unit.worths[0]
                yield objection or Found(
                    ((sheet.name, row, series.column),), None if series.identifies else value * worth
                )


def as_rank(search: Search) -> Finds:
    """ "Canada is second": its place in the result's order, or by one of its numbers from either end."""
    figure, sheet, number = search.figure, search.sheet, search.figure.number
    if number is None or not (number.ordinal or re.search(r"(?:#|\brank(?:ed|s)? |\bno\. |\bnumber )$", figure.before)):
        return
    if not sheet.is_query or not 1 <= number.value <= sheet.size:
        return
    place = int(number.value)
    from_last = re.match(r"[ -](?:lowest|smallest|least|worst|fewest|cheapest|shortest)", figure.after)
    rows = set() if from_last else {place - 1}
    # A column ranks only if the claim names it, or if nothing else could be meant.
    measures = sheet.measures
    named = [series for series in measures if set(series.words) & set(stems(search.text))]
    for series in named or (measures if len(measures) == 1 or "order" not in sheet.statement_words else ()):
        if place <= len(series.entries) and not (sheet.truncated or "rank" in series.words):
            value = series.entries[place - 1 if from_last else -place][0]
            rows.update(row for _, row in series.between(value, value))
    for row in sorted(rows):
        if search.subject is None or row in search.subject.rows:
            yield Found(((sheet.name, row, 0),))
    yield Objection(4, f"is not the place in {sheet.name} of the row that the claim names")


def _objection_to_cell(search: Search, row: int, column: int) -> Objection | None:
    sheet = search.sheet
    # With one number a row, the whole that it is a part of can only be in another.
    if search.subject and row not in search.subject.rows and not (len(sheet.measures) == 1 and search.figure.is_whole):
        return Objection(3, f"is in row {row + 1} of {sheet.name}, which is not the row that the claim names for it")
    if sheet.is_written(row, column):
        return Objection(
            6, f"comes from the text of {sheet.name}'s statement (a constant or a LIMIT), not from the data; compute it"
        )
    if search.strangers and not any(mention.kind >= 0 for mention in search.mentions):
        return Objection(4, f"is in {sheet.name}, but no row is named {search.strangers[0]}; use the result's own name")
    return None


def _objection_to_value(search: Search, number: Numeral, series: Series, value: Decimal) -> Objection | None:
    figure, sheet = search.figure, search.sheet
    if is_key(figure, series, sheet):
        return None
    if series.identifies and (
        figure.nouns or number.money or (sheet.size > 1 and not re.search(r"\bp?ids?\b", search.text))
    ):
        return Objection(1, f"occurs in {sheet.name} only as an id; select the count or amount itself")
    if not sign_agrees(figure, number, value, series):
        return Objection(
            7, f"is {'negative' if value < 0 else 'positive'} in {sheet.name}; state its direction as such"
        )
    rivals = rivals_of(number, series, sheet)
    if names_a_rival(figure, series.words, rivals) or is_a_rounded_count(figure, number, value, series):
        return _wrong_column(sheet, series.column)
    if _is_one_row_for_all(search, series):
        return Objection(2, f"is near one row's value in {sheet.name}, but is not that of all the rows")
    if sheet.size > CROWD and not sheet.is_plan and not _stands_out(search, number, series, value):
        return Objection(
            2, f"merely occurs among the {sheet.size:,} rows of {sheet.name}; name its row, or select it alone"
        )
    return None


def _wrong_column(sheet: Sheet, column: int) -> Objection:
    return Objection(5, f"is in column {column + 1} of {sheet.name}, which is not what the claim says it is")


def _is_one_row_for_all(search: Search, series: Series) -> bool:
    """ "They average about 8,500", where only some unnamed row is near that."""
    if search.subject or search.figure.bound == Bound.EXACT or len(series.entries) <= 2 or series.embedded:
        return False
    return bool(_OVERALL.search(phrase_of(search.figure))) and not _EXTREME.search(search.text)


def _stands_out(search: Search, number: Numeral, series: Series, value: Decimal) -> bool:
    ends = series.entries[0][0], series.entries[-1][0]
    if (search.subject and len(search.subject.rows) <= CROWD) or ends[0] == ends[1]:
        return True
    if value in ends and _EXTREME.search(search.text):
        return True
    # Precise enough that few of the numbers between the column's ends would have matched.
    return search.figure.bound == Bound.EXACT and len(series.entries) * number.step * 50 < ends[1] - ends[0]
