"""The tables and columns that a statement names. Isolate the caller."""

from typing import TYPE_CHECKING, NamedTuple

from assay_sql.identifiers import qualified

if TYPE_CHECKING:
    from sqlglot import exp


class Mentions(NamedTuple):
    # Spelt as in SQL, so `identifiers.split_name` reads them.
    tables: tuple[str, ...] = ()
    columns: tuple[str, ...] = ()


def mentions(statement: str, dialect: str) -> Mentions:
    """Each name once. Raises parsing.Unparsed."""
    from sqlglot import exp  # only a worker pays for importing it

    from assay_sql.scopes import stored_tables

    tree = folded_tree(statement, dialect)
    tables = (qualified(table.db, table.name, dialect) for table in stored_tables(tree))
    columns = (column.name for column in tree.find_all(exp.Column, bfs=False) if not column.is_star)
    return Mentions(tuple(dict.fromkeys(tables)), tuple(dict.fromkeys(columns)))


def folded_tree(statement: str, dialect: str) -> exp.Expr:
    """The tree of a read or of any other statement, with names folded as the engine folds them."""
    from sqlglot.optimizer.normalize_identifiers import normalize_identifiers

    from assay_sql.classify import classify
    from assay_sql.parsing import parse
    from assay_sql.references import Denied, Malformed

    try:
        return classify(statement, dialect).tree
    except Denied, Malformed:
        return normalize_identifiers(parse(statement, dialect), dialect=dialect)
