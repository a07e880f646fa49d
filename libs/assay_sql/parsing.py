"""sqlglot's own reading of a statement, for what needs its meaning. It can hang or crash: isolate the caller."""

import logging

import sqlglot
from sqlglot import exp

# Its warnings quote the statement.
logging.getLogger("sqlglot").disabled = True


class Unparsed(Exception):
    """The text is not one statement that sqlglot understands."""


def parse(statement: str, dialect: str) -> exp.Expr:
    try:
        trees = [tree for tree in sqlglot.parse(statement, read=dialect) if not isinstance(tree, exp.Semicolon | None)]
    except Exception as error:  # on odd input it raises far more than its own errors
        raise Unparsed("The statement could not be parsed.") from error
    if len(trees) != 1 or trees[0] is None or isinstance(trees[0], exp.Command):
        raise Unparsed("Expected one statement of a known kind.")
    return trees[0]
