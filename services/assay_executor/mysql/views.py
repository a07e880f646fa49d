"""What a view is built on. MariaDB records no dependencies, but both products store a view with every name in full."""

from assay_sql.dialects.mysql import MYSQL
from assay_sql.tokens import Kind, Token, tokenize

_BEFORE_A_TABLE = ("from", "join", "straight_join", "table")
_NOTHING = Token(Kind.SPACE, "")


def sources(definition: str) -> dict[tuple[str, str], set[str]]:
    """The schema and name of each relation in a stored definition, with the columns that it takes from there."""
    tokens = [_NOTHING, *(token for token in tokenize(definition, MYSQL) if token.text != "("), *[_NOTHING] * 4]
    keys = [token.key for token in tokens]
    tables: dict[tuple[str, str], set[str]] = {}
    columns: dict[str, set[str]] = {}
    for at in (at for at, key in enumerate(keys) if key == "." and keys[at + 2] != "."):
        owner, name = _spelt(tokens[at - 1]), _spelt(tokens[at + 1])
        columns.setdefault(owner, set()).add(name)
        if keys[at - 2] in _BEFORE_A_TABLE:
            # The alias comes after any PARTITION or FOR SYSTEM_TIME clause, so each name up to the next keyword counts.
            end = next(end for end in range(at + 2, len(keys)) if keys[end] in ("", ".", "on", "join", "where"))
            tables.setdefault((owner, name), set()).update(map(_spelt, tokens[at + 1 : end]))
    return {
        (schema, name): {column for alias in aliases for column in columns.get(alias, ())}
        for (schema, name), aliases in tables.items()
        if not _is_column(schema, name, tables)
    }


def _is_column(owner: str, name: str, tables: dict[tuple[str, str], set[str]]) -> bool:
    """EXTRACT(YEAR FROM `o`.`day`), where `o` is a table or an alias, and no table's schema."""
    others = {table: aliases for table, aliases in tables.items() if table != (owner, name)}
    return any(owner in aliases for aliases in others.values()) and all(owner != schema for schema, _ in others)


def _spelt(token: Token) -> str:
    return token.text[1:-1].replace("``", "`") if token.kind is Kind.QUOTED else token.text
