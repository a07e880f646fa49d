"""What a view is built on. MariaDB records no dependencies, but both products store a view with every name in full."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import takewhile

from assay_sql.dialects.mysql import MYSQL
from assay_sql.tokens import Kind, Token, tokenize

_BEFORE_A_TABLE = ("from", "join", "straight_join", "table")
_AFTER_AN_ALIAS = ("", "on", "join", "straight_join", "where", "select", "from")
_FUNCTIONS_WITH_FROM = ("extract", "trim", "substr", "substring")


def sources(definition: str) -> dict[tuple[str, str], set[str]]:
    """The schema and name of each relation in a stored definition, with the columns that it takes from there."""
    tokens = [*_significant(tokenize(definition, MYSQL)), *[Token(Kind.SPACE, "")] * 2]
    aliases: dict[tuple[str, str], set[str]] = defaultdict(set)
    columns: dict[str, set[str]] = defaultdict(set)
    for at in (at for at, token in enumerate(tokens) if token.text == "."):
        owner, name = spelt(tokens[at - 1]), spelt(tokens[at + 1])
        columns[owner].add(name)
        if tokens[at - 2].key in _BEFORE_A_TABLE:
            # An alias comes after any PARTITION or FOR SYSTEM_TIME clause, so each name nearby is taken for one.
            nearby = takewhile(lambda token: token.key not in _AFTER_AN_ALIAS, tokens[at + 1 : at + 100])
            aliases[owner, name].update(map(spelt, nearby))
    return {table: set().union(*(columns[alias] for alias in names)) for table, names in aliases.items()}


def _significant(tokens: list[Token]) -> Iterator[Token]:
    """Without opening brackets, and without the FROM of EXTRACT(YEAR FROM `o`.`day`), which leads to no table."""
    callers, before = [""], ""
    for token in tokens:
        if token.text == "(":
            callers.append(before)
        elif token.text == ")":
            callers = callers[:-1] or [""]
        if token.text != "(" and not (token.key == "from" and callers[-1] in _FUNCTIONS_WITH_FROM):
            yield token
        before = token.key


def spelt(token: Token) -> str:
    return token.text[1:-1].replace("``", "`") if token.kind is Kind.QUOTED else token.text
