"""Finds the figures of a claim, and what the words around each say of it. English only."""

import re
from dataclasses import dataclass, replace
from decimal import Decimal
from enum import Enum, auto

from assay_orchestrator.checking.dates import Period, dates_in
from assay_orchestrator.checking.numerals import Numeral, numerals_in
from assay_orchestrator.checking.units import PERCENT, PLAIN, TIMES
from assay_orchestrator.checking.words import FUNCTION_WORDS, blank, stem, stems


class Bound(Enum):
    EXACT = auto()
    ABOUT = auto()
    NEARLY = auto()
    OVER = auto()
    UNDER = auto()


@dataclass(frozen=True, slots=True)
class Figure:
    """A number, a date, or something such as "2024" that may be either."""

    text: str
    start: int
    end: int
    # The text on either side, in lower case.
    before: str
    after: str
    number: Numeral | None = None
    periods: tuple[Period, ...] = ()
    bound: Bound = Bound.EXACT
    strict: bool = False  # "more than 5" is not 5, though "at least 5" is
    direction: int = 0  # 1 for "rose 5%", -1 for "5% lower"

    @property
    def nouns(self) -> frozenset[str]:
        """The words that say what it counts: "overdue" and "order" in "7 overdue orders in May"."""
        phrase = re.match(r"[a-z _-]*", self.after)  # names are struck out with _
        words = stems(phrase[0] if phrase else "")[:3]
        return frozenset(words[: next((at for at, word in enumerate(words) if word in FUNCTION_WORDS), 3)])

    @property
    def is_whole(self) -> bool:
        """The 185 of "137 of 185 students passed". The words around it describe the part."""
        return bool(_WHOLE.search(self.before))

    @property
    def title(self) -> str:
        """The word that it follows, also down a list: "store" for both numbers of "stores 1 and 2"."""
        found = _TITLE.search(self.before)
        return stem(found[1]) if found else ""


_UP = (
    r"rose|ris(?:e[sn]?|ing)|gr[eo]w(?:s|n|th|ing)?|increas\w+|up|gain\w*|climb\w*|jump\w*|surg\w+|improved|higher|more"
)
_DOWN = (
    r"fell|fall\w*|drop\w*|declin\w+|decreas\w+|down|shr[aiu]nk\w*|los[st]\w*|dip(?:ped)?|slip\w*|slid|reduc\w+"
    r"|plunged|contracted|lower\w*|cut|less|fewer|minus|negative|deficit|shortfall"
)
_HEDGES = {
    Bound.ABOUT: r"about|around|roughly|approx(?:\.|imately)?|some|circa|close to|near|an estimated|[~\u2248]",
    Bound.NEARLY: r"nearly|almost|just (?:under|below|shy of|short of)",
    Bound.UNDER: r"(?:less|fewer|lower|shorter|smaller) than|under|below|at most|within|<=?|\u2264"
    r"|(?<!add )(?<!adds )(?<!added )(?<!adding )up to",
    Bound.OVER: r"(?:more|greater|higher|longer|older|larger) than|over|above|at least|exceed\w*|>=?|\u2265"
    r"|(?:sur)?passed|topped|crossed",
}
_BOUND_BEFORE = {bound: re.compile(rf"(?<![a-z])(?:{words}) ?$") for bound, words in _HEDGES.items()}
_LONGEST_HEDGE = len("just short of ")
_STRICT = re.compile(r"(?:than|over|under|above|below|exceed\w*) $")
_NEGATED = re.compile(r"(?:\b(?:no|not|never|none|nobody)|n't)(?: (?!and|but)[a-z_]+){1,5} $")
# In "it averaged 90 s over 15 sessions", there were 15.
_SPREAD = re.compile(r"\d(?: ?[\w%]+){0,2},? over $|\b(?:spread|averaged|summed|measured) over $")
_FILLER = rf"(?: (?:by|of|was|is|a|an|only|just|another|\w+ly|{'|'.join(_HEDGES.values())}))* ?\(?$"
_DIRECTION = re.compile(rf"\b(?:(?P<up>{_UP}|over(?!all)\w+|positive)|{_DOWN}|under\w*)\b")
_DIRECTION_BEFORE = re.compile(rf"\b(?:(?P<up>{_UP})|{_DOWN})(?! than){_FILLER}")
_DIRECTION_AFTER = re.compile(
    r" (?:[\w-]+-(?:year|month) )?(?:(?P<up>increase|rise|growth|gain|jump|higher|more|above)"
    r"|decrease|decline|drop|fall|dip|loss|reduction|lower|less|fewer|below|under)\b"
)
TREND = re.compile(rf".*\b(?:(?P<up>{_UP})|{_DOWN})\b(?: [^ ,;]+){{0,3}},? \(?from $")
_TITLE = re.compile(r"([a-z]+|#)(?:[ _]ids?| no\.| number)?[ :=(]*#?(?:\d+(?:,? and |, | or )#?)*$")
_RANK_BEFORE = re.compile(r"\b(?:rank\w*|is|was|comes?|came|sits|placed?|finish\w+|in)(?: an?| close| distant)* $")
_RANK_NOUN = re.compile(r"[ -](?:\w+est|most|least|best|worst|place|position|ranked|percentile)\b")
_RANK_END = re.compile(r"$|[.,;:)]| \(| (?:with|at|in|by|on|among|overall|and|of|behind|after)\b")
_TURN_OF_PHRASE = re.compile(r" per \||\b(?:by|of) [\d.]+ to \|1$|\bthe \|two$|(?:above|below) \|zero")
_TIMES = re.compile(r" times (?:as|the|that|its|their|what|more|\w+er|_+|\w+['\u2019]s)\b")
_ONE_BEFORE = re.compile(r"\b(?:only|just|exactly|there is|there was|has|had|have|with|found|returned) $|^$")
_WHOLE = re.compile(r"(?:\b\d\S*(?: \w+)?|out|^) ?\bof $|\bof (?:the|its|their|all) $")
_CONTEXT = 60


def figures_in(text: str) -> list[Figure]:
    def figure(start: int, end: int) -> Figure:
        before, after = text[max(0, start - _CONTEXT) : start], text[end : end + _CONTEXT]
        return Figure(text[start:end], start, end, before.lower().replace("*", ""), after.lower().replace("*", ""))

    dates = dates_in(text)
    figures = [replace(figure(each.start, each.end), periods=each.periods) for each in dates]
    for numeral in numerals_in(blank(text, [(each.start, each.end) for each in dates])):
        found = figure(numeral.start, numeral.end)
        if _is_figure(found, numeral):
            figures.append(_in_context(found, numeral))
    return sorted(figures, key=lambda each: each.start)


def _is_figure(figure: Figure, numeral: Numeral) -> bool:
    """Not "one of the", "the first order", "per second", "per 100 km", "by 5 to 1", or the "1." of a list."""
    if _TURN_OF_PHRASE.search(f"{figure.before[-16:]}|{figure.text}"):
        return False
    if numeral.ordinal and figure.text[0].isalpha():
        ranked = _RANK_BEFORE.search(figure.before) and _RANK_END.match(figure.after)
        return numeral.unit == PLAIN and bool(ranked or _RANK_NOUN.match(figure.after))
    if figure.text.lower() == "one":
        return bool(_ONE_BEFORE.search(figure.before)) and not figure.after.startswith((" of the ", "-", ")"))
    if figure.text.lower() == "half":
        return not figure.before.endswith(("first ", "second ", "other ", "latter "))
    return not (figure.start == 0 and len(figure.text) <= 2 and figure.after.startswith((". ", ") ")))


def _in_context(figure: Figure, numeral: Numeral) -> Figure:
    bound, strict = _bound(figure)
    if numeral.unit == PLAIN and _TIMES.match(figure.after):
        numeral = replace(numeral, unit=TIMES)
    moved = _DIRECTION_BEFORE.search(figure.before) or _DIRECTION_AFTER.match(figure.after)
    share = numeral.unit == PERCENT and figure.after.startswith(" of ")  # "make up 5% of"
    direction = 0 if not moved or share or numeral.unit == TIMES else 1 if moved["up"] else -1
    return replace(figure, number=numeral, periods=_as_date(figure), bound=bound, strict=strict, direction=direction)


def _bound(figure: Figure) -> tuple[Bound, bool]:
    if re.match(r"\+| or more", figure.after):
        return Bound.OVER, False
    tail = len(figure.before) - _LONGEST_HEDGE
    bound = next((bound for bound, words in _BOUND_BEFORE.items() if words.search(figure.before, tail)), Bound.EXACT)
    if bound not in (Bound.OVER, Bound.UNDER) or not _STRICT.search(figure.before):
        return bound, False
    if _NEGATED.search(figure.before):
        return Bound.OVER if bound == Bound.UNDER else Bound.UNDER, False
    return bound, not (figure.nouns and _SPREAD.search(figure.before))


def trend_of(text: str) -> int:
    """1 if the first word of direction is one of rising, -1 if of falling, and 0 if there is none."""
    found = _DIRECTION.search(text)
    return 0 if not found else 1 if found["up"] else -1


def _as_date(figure: Figure) -> tuple[Period, ...]:
    text = figure.text
    if re.fullmatch(r"\d\d?(?:st|nd|rd|th)", text) and figure.before.endswith("the "):
        return (Period(day=int(text[:-2])),) if not _RANK_NOUN.match(figure.after) else ()
    if re.fullmatch(r"(?:19|20)\d\d", text):
        return (Period(year=int(text)),)
    if clock := re.fullmatch(r"(\d\d?):(\d\d)(?::(\d\d))?", text):
        return (Period(hour=int(clock[1]), minute=int(clock[2]), second=int(clock[3]) if clock[3] else None),)
    return ()


def span(figure: Figure, number: Numeral, *, whole: bool) -> tuple[Decimal, Decimal]:
    """The least and greatest magnitudes that a figure can stand for. `whole`: the value is a count."""
    value, half = number.value, number.step / 2
    digits = "".join(map(str, value.normalize().as_tuple().digits))
    # "About 4,200" is to the nearest hundred and "about 45" to the nearest five, but neither is off by over a tenth.
    round_step = Decimal(5 if digits.endswith("5") else 1).scaleb(int(value.normalize().as_tuple().exponent))
    rough = max(half, min(round_step / 2, value / 10))
    match figure.bound:
        case Bound.OVER:
            return value, value * Decimal("1.5")
        case Bound.UNDER:
            return value / 2, value if figure.strict else value + half
        case Bound.NEARLY:
            return value - max(rough, value / 20), value
    if figure.bound == Bound.ABOUT or number.loose or (len(digits) >= 3 and not whole and number.step >= 1):
        return value - rough, value + rough
    return value - half, value + half
