"""Parses a query for its structure: which names stand where.

sqlglot never sees the original text. It gets the engine's own tokens, with each name and string replaced by its
position, and with syntax that it lacks replaced by something of the same shape. So it cannot disagree about where a
string ends, take an alias for one of its own keywords, or rename a function and drop an argument.
"""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import accumulate

import sqlglot
from sqlglot import exp

import assay_sql.parsing  # noqa: F401  (silences sqlglot's log)
from assay_sql.dialects import Dialect
from assay_sql.dialects.respellings import NAME
from assay_sql.references import Malformed
from assay_sql.tokens import Kind, Token

_POSITION = re.compile(r"_?([0-9]+)")


@dataclass(frozen=True)
class Outline:
    tokens: Sequence[Token]
    # Names are folded. Only strings without escapes keep their values; other literals are 1, and most operators +.
    tree: exp.Expr
    # The positions of names that the tree does not account for. They must be taken for anything that they could be.
    strays: frozenset[int] = frozenset()


def draft(tokens: Sequence[Token], dialect: Dialect) -> list[str]:
    """One short piece for each token: SYNTAX, a word, `"` for any other name, `'` for a string, `1` for a number."""
    keys = ["", "", *(token.key for token in tokens), ""]
    pieces = []
    for token, earlier, before, after in zip(tokens, keys, keys[1:], keys[3:], strict=False):
        dotted = "." in (before, after)
        if token.kind is Kind.WORD:
            if dotted or not token.text.isascii() or token.text[0].isdigit():
                pieces.append('"')
            elif token.name in dialect.syntax:
                pieces.append('"' if before == "as" and after != "materialized" else token.name.upper())
            else:
                pieces.append(token.name)
        elif token.kind is Kind.STRING:
            named = dotted or after == "(" or (before in ("as", "from", "join", "in") and earlier != "distinct")
            pieces.append('"' if token.name and named else "'")
        else:
            pieces.append({Kind.QUOTED: '"', Kind.NUMBER: "1", Kind.PARAMETER: "1"}.get(token.kind, token.text))
    return pieces


def outline(tokens: Sequence[Token], dialect: Dialect) -> Outline:
    """Raises Malformed. It can hang or crash: isolate the caller."""
    pieces = draft(tokens, dialect)
    respelt = dict(_respell(pieces, dialect))
    names = {at for at, piece in enumerate(pieces) if re.fullmatch(NAME, piece)}
    types = {at for at in respelt if _is_type_or_unit(pieces, at)}
    for at, piece in enumerate(pieces):
        if at in respelt:
            pieces[at] = respelt[at]
        elif at in names:
            pieces[at] = f"_{at}"
        elif piece == "'":
            pieces[at] = f"'{at}'" if tokens[at].text[0] == "'" else "1"
    tree = _parse(pieces, tokens, dialect)
    return Outline(tokens, tree, frozenset(names - types - _restore(tree, tokens)))


def _is_type_or_unit(pieces: list[str], at: int) -> bool:
    """Any other respelt word stays a stray, since a pattern can be wrong: SELECT at local FROM users at"""
    return pieces[at - 1] == "::" or pieces[at + 1 : at + 2] == ["'"] or pieces[at - 2 : at] == ["extract", "("]


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(f"(?<= )(?:{pattern})(?= )")


def _respell(pieces: list[str], dialect: Dialect) -> Iterator[tuple[int, str]]:
    text = f" {' '.join(pieces)} "
    starts = list(accumulate((len(piece) + 1 for piece in pieces), initial=1))
    taken: set[int] = set()
    for pattern, replacement in dialect.respellings:
        for match in _compiled(pattern).finditer(text):
            span = range(*(bisect_left(starts, edge) for edge in match.span(match.lastindex or 0)))
            if taken.isdisjoint(span):
                taken.update(span)
                for at in span:
                    yield at, pieces[at].upper() if replacement is None else replacement * (at == span.start)


def _parse(pieces: list[str], tokens: Sequence[Token], dialect: Dialect) -> exp.Expr:
    try:
        return sqlglot.parse_one("\n".join(pieces), read=dialect.grammar or dialect.name)
    except Exception as error:  # on odd input it raises far more than its own errors
        details = getattr(error, "errors", None) or [{}]
        at = min(details[0].get("line") or len(tokens), len(tokens)) - 1
        context = " ".join(token.text[:40] for token in tokens[max(at - 5, 0) : at + 3])
        raise Malformed(f'syntax error at or near "{tokens[at].text[:40]}", in: {context}') from None


def _restore(tree: exp.Expr, tokens: Sequence[Token]) -> set[int]:
    """Put names and strings back in place of their positions, and give the positions of the names."""
    found = set()
    for node in tree.find_all(exp.Identifier, exp.Literal, exp.Anonymous):
        position = _POSITION.fullmatch(node.this) if isinstance(node.this, str) else None
        if isinstance(node, exp.Literal):
            if position and node.is_string:
                node.set("this", tokens[int(position[1])].text[1:-1].replace("''", "'"))
        elif position:
            at = node.meta["token"] = int(position[1])
            node.set("this", tokens[at].name)
            # SQLite's `x IN t` reads all of a table, which sqlglot takes for a column.
            if isinstance(node, exp.Identifier) and not (node.parent and node.parent.arg_key == "field"):
                found.add(at)
        elif isinstance(node, exp.Identifier):
            node.set("this", node.name.lower())
    return found
