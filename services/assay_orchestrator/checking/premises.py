"""Figures that a claim repeats from its question or from a statement's filter, rather than finds."""

import re
from collections.abc import Iterator, Sequence
from datetime import date, timedelta
from itertools import islice
from typing import NamedTuple

from assay_orchestrator.checking.dates import Period, period
from assay_orchestrator.checking.figures import Bound, Figure, figures_in
from assay_orchestrator.checking.numerals import Numeral
from assay_orchestrator.checking.search import CROWD, Finds, Found, Objection
from assay_orchestrator.checking.sheet import Sheet
from assay_orchestrator.checking.units import PERCENT, PLAIN
from assay_orchestrator.checking.words import FUNCTION_WORDS, name_stems


class Premise(NamedTuple):
    number: Numeral | None = None
    periods: tuple[Period, ...] = ()
    titles: frozenset[str] = frozenset()  # what it is a number of: "store", for `store_id = 2`
    excluded: bool = False  # the date of `day < '2024-04-01'` is not in the period


_CONDITION_BEFORE = re.compile(
    r"(?:\b(?:top|bottom|first|last|past|previous|prior|next|latest|trailing|recent|preceding|within|than|beyond"
    r"|after|before|since|until|between|limit(?:ed)?(?: of| to)?|threshold of|minimum of|equal to|rated|priced at)"
    r"|=|\bbetween \S+ and|\d ?[-\u2013])[ -]?$"
)
_CONDITION_AFTER = re.compile(
    r"-[a-z]| (?:or|and) (?:more|less|fewer|\w+er|above|below|over|under|up)\b| ago\b"
    r"|(?: \w+)? (?:threshold|limit|cutoff|mark|target|window|period|percentile)\b"
)
_BUCKET = re.compile(r"^\W?\d+\w? ?[-\u2013+]|^[<>]")  # `31-60 days`
_WITHIN = re.compile(r" of\b.*\b(?:within|under|below|less than|at most|or less)\b")
_ASSERTED = re.compile(
    r"(?:\bthere (?:are|were|is|was)|^|\btotal(?:s|ed|led)?(?: is| was| of)?) ?(?:\w+ than|over|at least) $"
)


def premises_of(question: str) -> list[Premise]:
    return list(_read(question))


def as_premise(figure: Figure, premises: Sequence[Premise]) -> Finds:
    for premise in premises:
        if any(mine.holds(theirs) for mine in figure.periods for theirs in premise.periods):
            if figure.number and re.search(r"\b(?:are|were|has|had|have) $", figure.before):
                continue  # "there are 2024 orders"
            if (
                not premise.excluded
                or figure.periods[0].day
                or re.search(r"(?:before|until|prior to) $", figure.before)
            ):
                yield Found()
        elif figure.number and premise.number and _same(figure.number, premise.number):
            if _is_condition(figure, figure.number, premise):
                yield Found()
            yield Objection(2, "is a number of the question or a filter, but the claim gives it as a finding")


def _is_condition(figure: Figure, number: Numeral, premise: Premise) -> bool:
    if figure.bound in (Bound.OVER, Bound.UNDER):
        return not _ASSERTED.search(figure.before)
    if number.unit == PERCENT and premise.number and premise.number.value < 1 and _WITHIN.match(figure.after):
        return True  # "90% of replies come within 95 minutes", of percentile_cont(0.9)
    if _CONDITION_BEFORE.search(figure.before) or _CONDITION_AFTER.match(figure.after):
        return True
    if number.unit != PLAIN and ("-" in figure.text or re.search(r"\b(?:in|for|the) $", figure.before)):
        return True  # "90-day churn", "no order in 90 days"
    if not figure.nouns and re.search(r"\b(?:at|in|on|for|by) [a-z]+ $", figure.before) and not number.money:
        return True  # "at month 6"
    if re.search(r"\b(?:of|exactly|with(?: an?)?) $", figure.before):  # "a rating of 5", "with 5 stars"
        return bool(premise.titles & {*name_stems(figure.before)[-2:], *figure.nouns})
    return figure.title in premise.titles


def _same(mine: Numeral, theirs: Numeral) -> bool:
    if (mine.unit == PERCENT or mine.ordinal) and mine.value == theirs.value * 100:
        return True  # the "95th percentile" of percentile_cont(0.95)
    if mine.unit.dimension == theirs.unit.dimension:
        return mine.value * mine.unit.worths[0] == theirs.value * theirs.unit.worths[0]
    return PLAIN in (mine.unit, theirs.unit) and theirs.value in (mine.value, mine.value * mine.unit.worths[0])


def _read(text: str, titles: Sequence[str] = ()) -> Iterator[Premise]:
    for figure in figures_in(text):
        yield Premise(figure.number, figure.periods, frozenset((*titles, figure.title)) - FUNCTION_WORDS - {""})


def filters_of(sheet: Sheet) -> Iterator[Premise]:
    for text, column, operator in sheet.provenance.filters:
        for premise in _read(text.replace("%", " "), name_stems(column)):
            yield premise._replace(excluded=operator == "<")
        if operator == "<" and (eve := _day_before(text)):
            yield Premise(periods=(eve,))
    for words in sheet.headings:  # `p95`, `orders_last_30_days`, `q1`
        if any(word.isdigit() for word in words):
            yield from _read(re.sub(r"\bq ", "q", " ".join(words)))
    for label in islice(sheet.labels.values(), CROWD):
        if _BUCKET.search(label.text):
            yield from _read(label.text)
    if sheet.is_plan:
        yield from _read(sheet.artifact.statement)
    if sheet.artifact.HasField("create_time"):
        today = sheet.artifact.create_time.ToDatetime()
        yield Premise(periods=(period(year=today.year, month=today.month, day=today.day),), excluded=True)


def _day_before(text: str) -> Period | None:
    try:
        eve = date.fromisoformat(text[:10]) - timedelta(days=1)
    except ValueError, OverflowError:
        return None
    return period(year=eve.year, month=eve.month, day=eve.day)
