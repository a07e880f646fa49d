"""Finds dates and times, in digits or in words, each only as precise as it is written."""

import re
from collections.abc import Iterator
from datetime import date
from typing import NamedTuple

from assay_orchestrator.checking.words import blank


class Period(NamedTuple):
    year: int | None = None
    quarter: int | None = None
    month: int | None = None
    day: int | None = None
    hour: int | None = None
    minute: int | None = None
    second: int | None = None

    def holds(self, other: Period) -> bool:
        """Whether `other` agrees with every part that this states."""
        return all(mine is None or mine == theirs for mine, theirs in zip(self, other, strict=True))


class Dated(NamedTuple):
    start: int
    end: int
    # More than one where day and month could be either way round.
    periods: tuple[Period, ...]


_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_QUARTERS = {"first": "1", "second": "2", "third": "3", "fourth": "4"}

_NAME = (
    r"(?P<name>(?-i:May)|jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\b"
)
_YEAR = r"(?P<year>(?:1[89]|2[01])\d\d)"
_DAY = r"(?P<day>3[01]|[12]\d|0?[1-9])(?:st|nd|rd|th)?"
_LAST_DAY = r"(?:[-\u2013](?P<last>[0-3]?\d))?"
_DAYS = rf"{_DAY}(?:(?:[-\u2013]| to | and )(?P<last>[0-3]?\d))?"
_TIME = r"(?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d)(?:\.\d+)?)?"
_HALF = r" ?(?P<half>[ap])\.?m\b"
_AT = rf"(?:(?:T|,? |,? at ){_TIME}(?:{_HALF})?(?:Z|[-+]\d\d(?::?\d\d)?)?)?"
_FORMS = [
    re.compile(rf"(?<![\w$])(?<!\d[.,]){form}(?![\w%]|[.,]\d)", re.IGNORECASE)
    for form in (
        rf"(?P<year>\d{{4}})[-/](?P<month>\d\d?)[-/](?P<day>\d\d?){_AT}",
        rf"{_YEAR}[-/](?P<month>0[1-9]|1[0-2])",
        rf"(?P<either>\d\d?)[/.](?P<or>\d\d?)[/.]{_YEAR}{_AT}",
        rf"{_DAYS}(?: of)? {_NAME}(?:\.?,? {_YEAR}){_AT}",
        rf"{_NAME}\.? {_DAY}{_LAST_DAY}(?:,? {_YEAR})?{_AT}",
        rf"{_DAYS}(?: of)? {_NAME}{_AT}",
        rf"{_NAME}\.?(?:,| of)?[ -]{_YEAR}",
        rf"{_YEAR}[- ]?Q(?P<quarter>[1-4])",
        rf"Q(?P<quarter>[1-4])(?:(?: of)?[- ]{_YEAR})?",
        rf"(?P<quarter>first|second|third|fourth) quarter(?:(?: of)? {_YEAR})?",
        rf"(?P<hour>\d\d?)(?::(?P<minute>\d\d))?{_HALF}",
        _NAME,
    )
]
# Every form has one of these, and most texts have none.
_HINT = re.compile(rf"\d{{4}}|\d ?[ap]\.?m|\b(?:q\d|quarter|{'|'.join(_MONTHS)})", re.IGNORECASE)


def dates_in(text: str) -> list[Dated]:
    dated: list[Dated] = []
    for form in _FORMS if _HINT.search(text) else ():
        if found := list(form.finditer(text)):
            dated += [each for match in found for each in _read(match)]
            text = blank(text, [match.span() for match in found])
    return sorted(dated, key=lambda each: each.start)


def date_of(cell: str) -> Period | None:
    """The date that a whole cell is."""
    forms = _FORMS if _HINT.search(cell) else ()
    found = next(filter(None, (form.fullmatch(cell.strip()) for form in forms)), None)
    return next(_read(found)).periods[0] if found else None


def period(**parts: int) -> Period:
    if "month" in parts:
        parts["quarter"] = (parts["month"] + 2) // 3
    return Period(**parts)


def days_between(one: Period, other: Period) -> int | None:
    """A year that only one of them states is that of both."""
    year = one.year or other.year or 2001
    try:
        start, end = (date(each.year or year, each.month or 1, each.day or 1) for each in (one, other))
    except ValueError:
        return None
    return abs((end - start).days)


def _read(found: re.Match[str]) -> Iterator[Dated]:
    written = {name: text.lower() for name, text in found.groupdict().items() if text}
    half, name = written.pop("half", ""), written.pop("name", "")
    parts = {part: int(_QUARTERS.get(text, text)) for part, text in written.items()}
    if name:
        parts["month"] = _MONTHS.index(name[:3]) + 1
    if half:
        parts["hour"] = parts["hour"] % 12 + (12 if half == "p" else 0)
    last = parts.pop("last", None)
    if "either" in parts:
        one, other = parts.pop("either"), parts.pop("or")
        yield Dated(*found.span(), (period(**parts, month=one, day=other), period(**parts, month=other, day=one)))
    else:
        yield Dated(*found.span(), (period(**parts),))
    if last:
        yield Dated(*found.span(), (period(**parts | {"day": last}),))
