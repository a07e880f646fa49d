"""Whether a claim gives a cell as another column's: "18 million dead rows" for `live_rows`, beside `dead_rows`."""

import re
from collections.abc import Iterable, Sequence

from assay_orchestrator.checking.figures import Figure
from assay_orchestrator.checking.words import FUNCTION_WORDS, is_among, name_stems, vocabulary

_FILLERS = FUNCTION_WORDS | vocabulary("count cnt num n total number sum avg average mean pct percent date")
_PAUSE = re.compile(r"[,;.] | (?:and|but|while) ")
_NUMBER = re.compile(r"\b\d")
_NAMED = re.compile(r"[a-z]\w* (?:of|is|was|on) $")
# "Adopted" in "65 dogs were adopted", and "2023" in "65 in 2023".
_PREDICATE = re.compile(r"(?: (?:in |for |\()(?=\d{4}\b|q\d)|(?: [a-z_]+){0,2} (?:were|are|have) )(\w+)")


def names_a_rival(figure: Figure, heading: Sequence[str], rivals: Iterable[Sequence[str]]) -> bool:
    """Whether the figure's words have all that sets another column apart, and nothing that sets its own apart."""
    text = figure.before + figure.after
    apart = [
        (theirs, set(heading) - set(each) - FUNCTION_WORDS)
        for each in rivals
        if (theirs := set(each) - set(heading) - _FILLERS) and all(word[:3] in text for word in theirs)
    ]
    if not apart or figure.is_whole:
        return False
    predicate = name_stems(found[1]) if (found := _PREDICATE.match(figure.after)) else ()
    return any(
        all(is_among(word.removesuffix("ed"), said) for word in theirs)
        and not any(is_among(word[:4], around) for word in mine)  # `discharges` may be "discharged"
        for said, around in ((predicate, predicate), (_measure(figure), name_stems(phrase_of(figure))))
        for theirs, mine in apart
    )


def phrase_of(figure: Figure) -> str:
    """The words on either side, as far as a pause or another number."""
    before, after = _PAUSE.split(figure.before)[-1], _PAUSE.split(figure.after)[0]
    return f"{_NUMBER.split(before)[-1]} {_NUMBER.split(after)[0]}"


def _measure(figure: Figure) -> tuple[str, ...]:
    """The words that say what it measures: its nouns and verb, or else those that lead up to it."""
    lead = _PAUSE.split(figure.before)[-1]
    if _NUMBER.search(lead):  # the words that follow another number are that number's
        lead = "".join(_NAMED.findall(lead))
    words = () if lead.endswith(" by ") else name_stems(lead)
    return (*figure.nouns, *words[-1:]) if figure.nouns else words
