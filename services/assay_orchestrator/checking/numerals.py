"""Reads numbers in digits or in words, with their scale and unit. What they mean in a sentence is for figures.py."""

import re
from dataclasses import dataclass, replace
from decimal import Decimal

from assay_orchestrator.checking.units import PERCENT, PLAIN, SCALES, SECOND, TIMES, UNITS, Dimension, Unit, unit_named


@dataclass(frozen=True, slots=True)
class Numeral:
    start: int
    end: int
    value: Decimal  # without its sign
    step: Decimal = Decimal(1)  # what its last digit is worth
    sign: int = 0  # as written
    scale: int = 1  # already in the value and the step
    unit: Unit = PLAIN
    money: bool = False
    ordinal: bool = False
    loose: bool = False  # "a third" and "double" are never exact


_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen"
    " eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_PLACES = "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth"
_CARDINALS = {word: at for at, word in enumerate(_SMALL.split())}
_CARDINALS |= {word: at * 10 for at, word in enumerate(_TENS.split(), 2)}
_ORDINALS = {word: at for at, word in enumerate(_PLACES.split(), 1)}
_PARTS = {"half": 2, "quarter": 4} | {word: at for word, at in _ORDINALS.items() if at > 2}
_MULTIPLES = {"twice": 2, "doubl": 2, "tripl": 3, "quadr": 4}

_CARDINAL = f"(?:{'|'.join(_CARDINALS)})(?:\\b|(?=fold))"
_LARGE = r"(?:dozen|hundred|thousand|[mb]illion|trillion)\b"
_UNIT = "|".join(sorted(UNITS, key=len, reverse=True))
_NUMERAL = re.compile(
    rf"""(?<![\w])(?:
      (?P<sign>(?<![%)])[-+\u2212\u2013])?
      (?:(?P<hours>\d{{1,9}})(?::(?=\d\d)|h\ ?(?=\d\d?m\b))(?P<minutes>\d\d?)m?
         (?::(?P<seconds>\d\d(?:\.\d{{1,9}})?))?(?!\d)
        |(?P<currency>(?:US|[ACR])?[$\u20ac\u00a3\u00a5\u20b9]\ ?|(?:USD|EUR|GBP)\ ?)?
         (?P<inner_sign>(?<=[$\u20ac\u00a3])-)?
         (?P<digits>(?>\d{{1,3}}(?:[,\u00a0\u202f\u2009]\d{{3}})+(?!\d)|\d+)(?:\.\d+)?+|(?<!\.)\.\d++)
         (?P<exponent>e[-+]?\d{{1,3}}\b)?
         (?:(?P<place>st|nd|rd|th)\b|(?P<scale>\ ?{_LARGE}|(?:k|mm|mn|m|bn|b)\b|\ (?-i:K|M|bn)\b))?)
      |(?P<share>(?<!and\ )(?<!and\ a\ )(?:(?<!the\ )(?<!last\ )(?:an?|one|two|three)[ -](?:{"|".join(_PARTS)})s?|half)
         (?=\ (?:of|the|all|as|that|its|their|more|less|higher|lower)\b|[.,;)]|$))
      |(?P<words>(?:{_CARDINAL}|(?:half\ )?a\ {_LARGE})
         (?:[ -]{_CARDINAL}|\ {_LARGE}|(?<=hundred)\ and\ {_CARDINAL}){{0,9}})(?P<half>\ and\ a\ half)?
      |(?P<ordinal>{"|".join(_ORDINALS)})\b
      |(?P<multiple>twice|(?:doubl|tripl|quadrupl)(?:ed?|ing))\b(?!-|\ (?:count|precision|charg|book))
    )(?:(?:[ \u00a0-](?=\w\w|%|[sh]\b))?(?P<unit>{_UNIT})(?:(?<=\w\w)s)?(?![^\W_]))?(?![^\W_])""",
    re.IGNORECASE | re.VERBOSE,
)
# Digits that are part of a name: PG-13, 15.4.2, 7c9e6679-7425-40de, ann2@example.com.
_NAME = re.compile(
    r"(?<![\w.@-])(?:[\w.+-]++@[\w.-]+|\d++(?:\.\d++){2,}|[0-9a-f]{8}(?:-[0-9a-f]{4,12}){4}"
    r"|(?!(?:top|bottom|mid|sub|under|over|last|pre|post)-)[^\W\d]\w*+(?:[-.]\w++)*?[-.]\d[\w-]*+(?:\.\d++)*)",
    re.IGNORECASE,
)
_RANGE = re.compile(r" ?[-\u2013\u2014] ?| to | and | or ")
_ODDS = re.compile(r"(?: [a-z]+)? in (?:every )?|-in-")
_LONGEST = 100


def numerals_in(text: str) -> list[Numeral]:
    text = _NAME.sub(lambda found: "_" * len(found[0]), text)
    numerals: list[Numeral] = []
    for numeral in map(_read, _NUMERAL.finditer(text)):
        previous = numerals[-1] if numerals else None
        gap = text[previous.end : numeral.start] if previous else ""
        clock = previous and ":" in text[previous.start : previous.end]
        if previous and gap in (" ", ", ", " and ") and not clock and _is_smaller_time(numeral, previous):
            numerals[-1] = _joined(previous, numeral)
            continue
        if previous and _ODDS.fullmatch(gap) and _are_odds(previous, numeral):
            share = 100 * previous.value / numeral.value
            numerals[-1] = Numeral(previous.start, numeral.end, share, share / 5, unit=PERCENT, loose=True)
            continue
        if previous and _RANGE.fullmatch(gap) and (gap != " and " or text.endswith("etween ", 0, previous.start)):
            numerals[-1] = _sharing(previous, numeral)
        numerals.append(numeral)
    return numerals


def _read(found: re.Match[str]) -> Numeral:
    start, end = found.span()
    sign = {None: 0, "+": 1}.get(found["sign"] or found["inner_sign"], -1)
    unit = unit_named(found["unit"] or "")
    if found["hours"]:
        seconds = int(found["hours"]) * 3600 + int(found["minutes"]) * 60 + Decimal(found["seconds"] or 0)
        return Numeral(start, end, seconds, Decimal(2 if found["seconds"] else 120), sign, unit=SECOND)
    if found["share"]:
        *count, part = re.split("[ -]", found["share"].casefold())
        share = Decimal(100) * _CARDINALS.get("".join(count), 1) / _PARTS.get(part.removesuffix("s"), 1)
        return Numeral(start, end, share, share / 5, unit=PERCENT, loose=True)
    if found["multiple"]:
        times = Decimal(_MULTIPLES.get(found["multiple"][:5].casefold(), 2))
        return Numeral(start, end, times, times / 5, unit=TIMES, loose=True)
    if found["ordinal"]:
        return Numeral(start, end, Decimal(_ORDINALS.get(found["ordinal"].casefold(), 0)), unit=unit, ordinal=True)
    if found["words"]:
        step = Decimal("0.5") if found["half"] else Decimal(1)
        value = _spelt(re.split("[ -]", found["words"].casefold())) + step % 1
        return Numeral(start, end, value, step, unit=unit, loose=found["words"].endswith(("illion", "thousand")))
    written = Decimal(re.sub(r"[^\d.]", "", found["digits"])[:_LONGEST] + (found["exponent"] or ""))
    scale = SCALES.get((found["scale"] or "").strip().casefold(), 1)
    step = Decimal(1).scaleb(int(written.as_tuple().exponent))
    money = bool(found["currency"])
    return Numeral(start, end, written * scale, step * scale, sign, scale, unit, money, bool(found["place"]))


def _spelt(words: list[str]) -> int:
    total = group = 0
    for word in words:
        if word in ("dozen", "hundred"):
            group = (group or 1) * SCALES[word]
        elif word in SCALES:
            total, group = total + (group or 1) * SCALES[word], 0
        else:
            group += _CARDINALS.get(word, 0)
    return (total + group) // (2 if words[0] == "half" else 1)


def _are_odds(part: Numeral, whole: Numeral) -> bool:
    """ "One in four", but not "3 in 30 days" or "5 in 2024"."""
    return 0 < part.value < 10 and part.value < whole.value <= 1000 and whole.unit == PLAIN and not whole.ordinal


def _is_smaller_time(numeral: Numeral, previous: Numeral) -> bool:
    both = numeral.unit.dimension == previous.unit.dimension == Dimension.SECONDS
    return both and numeral.unit.worths[0] < previous.step * previous.unit.worths[0]


def _joined(first: Numeral, second: Numeral) -> Numeral:
    """ "4 days" and "3 hours" as one duration. The smaller part may have been cut off rather than rounded."""
    worth = second.unit.worths[0]
    value = first.value * first.unit.worths[0] + second.value * worth
    return replace(first, end=second.end, value=value, step=second.step * worth * 2, unit=SECOND)


def _sharing(first: Numeral, second: Numeral) -> Numeral:
    """The start of "1.2 to 1.5 million" or "10-20%", with what only its end states."""
    if first.unit == PLAIN and not first.money:
        first = replace(first, unit=second.unit)
    if first.scale == 1 and first.value * second.scale <= second.value:
        first = replace(first, value=first.value * second.scale, step=first.step * second.scale, scale=second.scale)
    return first
