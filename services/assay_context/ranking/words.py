"""Turns names, comments and questions into the same stemmed words."""

import re
import threading
import unicodedata
from functools import lru_cache

import Stemmer

_CASE_CHANGE = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
_ACCENT = re.compile(r"[\u0300-\u036f]")
# Scripts that put no spaces between words are matched by pairs of characters.
_UNSPACED = r"\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff"
_WORD = re.compile(rf"\d+|[^\W\d_{_UNSPACED}]+|(?=([{_UNSPACED}]{{2}}))|(?<![{_UNSPACED}])[{_UNSPACED}]")
# English function words. Others that are common in a schema are discounted by how common they are.
_FUNCTION_WORDS = frozenset(
    re.findall(
        r"\w+",
        """a about above after all also among an and any are as at be been before below between both but by can could
        did do does each either every for from had has have he her his how i if in into is it its least less many
        me more most much my neither no nor not of on only or other our over per please s she should so some such
        than that the their them then there these they this those to under us was we were what when where whether
        which who whom whose with would you your""",
    )
)

_stemmer = Stemmer.Stemmer("english")
_stemming = threading.Lock()  # a stemmer keeps its work in itself


def split(text: str) -> list[str]:
    """`OrderLines2` gives order, lines, 2."""
    plain = _ACCENT.sub("", unicodedata.normalize("NFKD", text))
    return [match[1] or match[0] for match in _WORD.finditer(_CASE_CHANGE.sub(" ", plain).casefold())]


@lru_cache(50_000)
def stem(word: str) -> str:
    with _stemming:
        return str(_stemmer.stemWord(word))


@lru_cache(50_000)
def name_terms(name: str) -> tuple[str, ...]:
    return tuple(map(stem, split(name)))


def content_words(prose: str) -> list[str]:
    return [word for word in split(prose) if word not in _FUNCTION_WORDS]


def prose_terms(prose: str) -> list[str]:
    return list(map(stem, content_words(prose)))
