"""The units that figures and columns are written in."""

from decimal import Decimal
from enum import Enum, auto
from typing import NamedTuple


class Dimension(Enum):
    PLAIN = auto()
    PERCENT = auto()
    TIMES = auto()
    BYTES = auto()
    SECONDS = auto()
    METRES = auto()
    GRAMS = auto()
    WATT_HOURS = auto()


class Unit(NamedTuple):
    dimension: Dimension
    # What one may be worth in its dimension's base unit. The first is what PostgreSQL means by it.
    worths: tuple[Decimal, ...] = (Decimal(1),)


PLAIN, PERCENT, TIMES = Unit(Dimension.PLAIN), Unit(Dimension.PERCENT), Unit(Dimension.TIMES)
SECOND = Unit(Dimension.SECONDS)


def _size(power: int) -> Unit:
    return Unit(Dimension.BYTES, (Decimal(1024**power), Decimal(1000**power)))


def _time(*seconds: int | str) -> Unit:
    return Unit(Dimension.SECONDS, tuple(map(Decimal, seconds)))


def _of(dimension: Dimension, worth: int | str) -> Unit:
    return Unit(dimension, (Decimal(worth),))


_SPELLINGS = {
    "%|percent|per cent|pct|percentage point|percentage-point|pp": PERCENT,
    "x|\u00d7|fold": TIMES,
    "byte": _size(0),
    "kb|kib|kilobyte": _size(1),
    "mb|mib|megabyte": _size(2),
    "gb|gib|gigabyte": _size(3),
    "tb|tib|terabyte": _size(4),
    "\u00b5s|microsecond": _time("0.000001"),
    "ms|msec|millisecond": _time("0.001"),
    "s|sec|second": SECOND,
    "min|minute": _time(60),
    "h|hr|hour": _time(3600),
    "d|day": _time(86_400),
    "week": _time(604_800),
    "mon|month": _time(2_592_000, 2_629_800),
    "yr|year": _time(31_557_600, 31_536_000),
    "mm|millimetre|millimeter": _of(Dimension.METRES, "0.001"),
    "cm|centimetre|centimeter": _of(Dimension.METRES, "0.01"),
    "metre|meter": _of(Dimension.METRES, 1),
    "km|kilometre|kilometer": _of(Dimension.METRES, 1000),
    "mile": _of(Dimension.METRES, "1609.344"),
    "gram": _of(Dimension.GRAMS, 1),
    "kg|kilogram": _of(Dimension.GRAMS, 1000),
    "lb": _of(Dimension.GRAMS, "453.592"),
    "tonne": _of(Dimension.GRAMS, 10**6),
    **{f"{prefix}wh": _of(Dimension.WATT_HOURS, 1000**power) for power, prefix in enumerate("kmgt", 1)},
}
UNITS = {spelling: unit for spellings, unit in _SPELLINGS.items() for spelling in spellings.split("|")}
SCALES = {
    **dict.fromkeys(("dozen",), 12),
    **dict.fromkeys(("hundred",), 100),
    **dict.fromkeys(("k", "thousand"), 10**3),
    **dict.fromkeys(("m", "mm", "mn", "million"), 10**6),
    **dict.fromkeys(("b", "bn", "billion"), 10**9),
    **dict.fromkeys(("trillion",), 10**12),
}


def unit_named(word: str) -> Unit:
    return UNITS.get(word.lower()) or UNITS.get(word.lower().removesuffix("s"), PLAIN)


def column_unit(words: tuple[str, ...]) -> Unit:
    """The unit in a column's name: `mean_ms`, but not `min_price`, `per_day` or `last_30_days`."""
    for at in reversed(range(len(words))):
        unit, previous = unit_named(words[at]), words[at - 1] if at else ""
        counted = previous.isdigit() and words[at - 2] != "p"  # `p99_ms` is in milliseconds
        vague = words[at] == "d" or (words[at] in ("min", "s", "h") and not at) or previous == "per" or counted
        if unit not in (PLAIN, PERCENT, TIMES) and not vague:
            return unit
    return PLAIN
