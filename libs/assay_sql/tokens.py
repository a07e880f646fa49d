"""Splits text where the engine itself would, in linear time, so it needs no isolation.

sqlglot's tokenizer is lenient and serves many engines. Text that it takes for a string or a comment, while the engine
takes it for code, would pass the gate unseen; so every decision starts from these tokens.
"""

import re
import unicodedata
from collections.abc import Iterator
from enum import StrEnum
from string import ascii_lowercase, ascii_uppercase
from typing import NamedTuple

from assay_sql.dialects import Dialect

_LOWER = str.maketrans(ascii_uppercase, ascii_lowercase)
_COMMENT_EDGE = re.compile(r"/\*|\*/")
_UNICODE_ESCAPE = re.compile(r"\\(?:([0-9a-fA-F]{4})|\+(0[0-9a-fA-F]{5}|10[0-9a-fA-F]{4})|\\)")


class Kind(StrEnum):
    SPACE = "space"
    COMMENT = "comment"
    # A comment that the engine obeys.
    DIRECTIVE = "directive"
    WORD = "word"
    QUOTED = "quoted"
    STRING = "string"
    NUMBER = "number"
    PARAMETER = "parameter"
    MARK = "mark"
    OPERATOR = "operator"
    UNCLOSED = "unclosed"
    JUNK = "junk"


_KINDS: dict[str | None, Kind] = {kind.value: kind for kind in Kind}


class Token(NamedTuple):
    kind: Kind
    text: str
    # The name that it would stand for, folded as the engine does. Empty for what cannot be a name.
    name: str = ""

    @property
    def key(self) -> str:
        """Equal for tokens that differ only in the case of an unquoted word."""
        return self.name if self.kind is Kind.WORD else self.text


def scan(text: str, dialect: Dialect) -> Iterator[tuple[Kind, str]]:
    """Every piece of the text, in order. Nothing is refused: what is wrong is UNCLOSED or JUNK."""
    position, token = 0, re.compile(dialect.token, re.VERBOSE | re.DOTALL)
    while match := token.match(text, position):
        kind, end = _KINDS[match.lastgroup], match.end()
        if dialect.nested_comments and match[0] == "/*":
            kind, end = _nested_comment(text, position)
        yield kind, text[position:end]
        position = end


def tokenize(text: str, dialect: Dialect) -> list[Token]:
    """The tokens of a text, without its spaces and comments."""
    return [
        Token(kind, piece, _name(kind, piece, dialect))
        for kind, piece in scan(text, dialect)
        if kind not in (Kind.SPACE, Kind.COMMENT)
    ]


def fold(name: str, dialect: Dialect, *, quoted: bool = True) -> str:
    """The form in which the engine compares a name. Most fold ASCII letters only."""
    if dialect.folds_accents:
        return (name if name.isascii() else "".join(map(_base_letter, name))).lower().rstrip(" ")
    if not (quoted and dialect.quoted_names_keep_case):
        name = name.translate(_LOWER)
    if dialect.name_bytes:
        name = name.encode(errors="replace")[: dialect.name_bytes].decode(errors="ignore")
    return name


def _base_letter(character: str) -> str:
    """In the alphabets that have case. Further on, the first part of a character is not a letter of its own."""
    cased = character < "\u0590" or "\u1e00" <= character < "\u2200"
    return unicodedata.normalize("NFD", character)[0].upper()[0] if cased else character


def _nested_comment(text: str, start: int) -> tuple[Kind, int]:
    depth = 0
    for edge in _COMMENT_EDGE.finditer(text, start):
        depth += 1 if edge[0] == "/*" else -1
        if not depth:
            return Kind.COMMENT, edge.end()
    return Kind.UNCLOSED, len(text)


def _name(kind: Kind, text: str, dialect: Dialect) -> str:
    if kind is Kind.WORD:
        return fold(text, dialect, quoted=False)
    if kind is Kind.QUOTED or (kind is Kind.STRING and dialect.strings_as_names and text[0] in "'\""):
        return fold(_unquoted(text), dialect)
    return ""


def _unquoted(text: str) -> str:
    if text[0] in "uU":
        name = _UNICODE_ESCAPE.sub(lambda code: chr(int(code[1] or code[2] or "5c", 16)), _unquoted(text[2:]))
        return name.encode("utf-16", "surrogatepass").decode("utf-16", "replace")  # joins surrogate pairs
    return text[1:-1].replace(text[-1] * 2, text[-1])
