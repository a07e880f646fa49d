"""Splits claims, cells and column names into words that can be compared."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

WORD = re.compile(r"[^\W_]+(?:[.,]\d+)*")
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z\d])|(?<=\d)(?=[a-z])")


def vocabulary(words: str) -> frozenset[str]:
    return frozenset(words.split())


FUNCTION_WORDS = vocabulary(
    """a an the this that these those it its they their there i we he she his her and or but while whereas so as if
    of in on at to for from by with without per than then is are was were be been has have had do does did not no
    all each every both only just also other which who what when where how about over under up down"""
)
_SKIPPED = vocabulary("a an the The its their to")


@lru_cache(maxsize=8192)
def stem(word: str) -> str:
    """Without case, accents or a plural ending."""
    word = "".join(each for each in unicodedata.normalize("NFKD", word.casefold()) if not unicodedata.combining(each))
    if len(word) <= 3 and word != "ids":
        return word
    return re.sub(r"(?<=ss|ch|sh|us)es$|(?<=x)es$|(?<![su])s$", "", re.sub(r"ie$|ies$", "y", word))


def stems(text: str) -> tuple[str, ...]:
    return tuple(map(stem, WORD.findall(text)))


def label_words(text: str) -> list[re.Match[str]]:
    """So that "sent an invite" is `sent_invite`, and "1 to 5" is `1-5`. The A of "Plan A" stays."""
    return [word for word in WORD.finditer(text) if word[0] not in _SKIPPED]


def name_stems(text: str) -> tuple[str, ...]:
    """The words of identifiers, in snake case or camel case."""
    return stems(_HUMP.sub(" ", text))


def is_among(start: str, words: Iterable[str]) -> bool:
    """Whether a word of a column's name is used, with any ending: `actual` in "actually", `tup` in "tuples"."""
    return any(word == start or (len(start) > 2 and word.startswith(start)) for word in words)


def blank(text: str, spans: list[tuple[int, int]]) -> str:
    """The text with each span struck out, and everything else in its place."""
    characters = list(text)
    for start, end in spans:
        characters[start:end] = "_" * (end - start)
    return "".join(characters)
