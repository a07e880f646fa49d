"""Where a name in a query's tree can lead."""

from collections.abc import Iterator

from sqlglot import exp


def ancestry(node: exp.Expr) -> Iterator[tuple[exp.Expr, str]]:
    """Each ancestor, nearest first, with the part of it that holds the node."""
    while node.parent:
        yield node.parent, node.arg_key or ""
        node = node.parent


def stored_tables(tree: exp.Expr) -> Iterator[exp.Table]:
    """The tables in a tree, bar functions and those that surely stand for a WITH query."""
    for table in tree.find_all(exp.Table):
        if isinstance(table.this, exp.Identifier) and (table.db or table.name not in _with_names(table)):
            yield table


def _with_names(node: exp.Expr) -> Iterator[str]:
    child = node
    for ancestor, part in ancestry(node):
        if isinstance(ancestor, exp.With):
            visible = ancestor.expressions if ancestor.recursive else ancestor.expressions[: child.index or 0]
            yield from (cte.alias for cte in visible)
        elif part != "with_" and (with_ := ancestor.args.get("with_")):
            yield from (cte.alias for cte in with_.expressions)
        child = ancestor


def pinned(select: exp.Select, column: str) -> list[str]:
    """The only values that WHERE lets `column` have in a query on one table. None, if it leaves that open."""
    where, source = select.args.get("where"), select.args.get("from_")
    if not where or not source or select.args.get("joins") or not isinstance(source.this, exp.Table):
        return []
    for condition in where.this.flatten() if isinstance(where.this, exp.And) else [where.this]:
        if isinstance(condition, exp.EQ | exp.In) and isinstance(subject := condition.this, exp.Column):
            values = [condition.expression] if isinstance(condition, exp.EQ) else condition.expressions
            own = subject.name == column and subject.table in ("", source.this.alias_or_name)
            if own and all(value.is_string for value in values):
                return [value.name for value in values]
    return []
