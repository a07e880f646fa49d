"""Whether a result is the one that a reference statement gives. docs/eval.md states these rules."""

import re
from collections import Counter
from collections.abc import Sequence
from decimal import MAX_PREC, ROUND_HALF_UP, Context, Decimal
from enum import StrEnum

from assay_proto.v1.result_pb2 import Result, Row

type Value = Decimal | str | None
type Column = tuple[Value, ...]

# With a leading zero it is a code, not a number.
_NUMBER = re.compile(r"-?(0|[1-9][0-9]*)(\.[0-9]+)?([eE][-+]?[0-9]{1,3})?")
_MIDNIGHT = re.compile(r"(\d{4}-\d\d-\d\d)[ T]00:00:00(\.0+)?(Z|[-+]\d\d(:\d\d)?)?")
_EXACT = Context(prec=MAX_PREC, rounding=ROUND_HALF_UP)
_MIN_PLACES = 2
# A sum of floats differs in its last digits with the order of its terms.
_MAX_DIGITS = 11


class Grade(StrEnum):
    """From best to worst."""

    RIGHT = "right"
    NEAR = "near"
    WRONG = "wrong"
    UNSCORED = "unscored"


def compare(reference: Result, answer: Result) -> Grade:
    """`reference` is complete, and has rows."""
    count = len(reference.rows)
    if len(answer.rows) < count:
        return Grade.WRONG
    expected, given = _columns(reference.rows), _columns(answer.rows[:count])
    if _holds(given, expected):
        return Grade.RIGHT if len(answer.rows) == count and not answer.truncated else Grade.NEAR
    return Grade.NEAR if given and len(answer.rows) == count and _holds(expected, given) else Grade.WRONG


def _holds(wide: Sequence[Column], narrow: Sequence[Column]) -> bool:
    """Whether some columns of `wide`, in some order, have the rows of `narrow`, in some order."""

    # Each entry has the columns left over, and the pairs of columns that agree so far.
    trail: list[tuple[Counter[Column], list[Column], list[Column]]] = [(Counter(wide), [], [])]
    while trail and len(narrow) <= len(wide):
        spare, chosen, wanted = trail.pop()
        if len(wanted) == len(narrow):
            return True
        for candidate in spare:  # counted, so that equal columns are tried once
            this, that = _rounded_alike(candidate, narrow[len(wanted)])
            if Counter(zip(*chosen, this, strict=True)) == Counter(zip(*wanted, that, strict=True)):
                trail.append((spare - Counter([candidate]), [*chosen, this], [*wanted, that]))
    return False


def _columns(rows: Sequence[Row]) -> list[Column]:
    values = ([_value(cell.text) if cell.HasField("text") else None for cell in row.cells] for row in rows)
    return list(zip(*values, strict=True))


def _value(text: str) -> Value:
    if _NUMBER.fullmatch(text):
        return Decimal(text)
    return date[1] if (date := _MIDNIGHT.fullmatch(text)) else text


def _rounded_alike(*columns: Column) -> list[Column]:
    """To the decimal places of the one that has fewer."""
    step = Decimal(1).scaleb(-max(_MIN_PLACES, min(map(_places, columns))))
    return [
        tuple(_EXACT.quantize(value, step) if isinstance(value, Decimal) else value for value in column)
        for column in columns
    ]


def _places(column: Column) -> int:
    numbers = [value for value in column if isinstance(value, Decimal)] or [Decimal(0)]
    written = max(-int(number.as_tuple().exponent) for number in numbers)
    return min(written, _MAX_DIGITS - 1 - max(map(abs, numbers)).adjusted())
