"""Tells what in a result was written in its statement rather than read from the data. Parses: isolate the caller."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from sqlglot import exp
from sqlglot.errors import SqlglotError
from sqlglot.optimizer.scope import Scope, build_scope
from sqlglot.optimizer.simplify import simplify

from assay_sql.parsing import Unparsed, parse


class Origin(NamedTuple):
    reads_data: bool
    # Those that can come out unchanged, as in `coalesce(x, 5)` or one branch of a UNION.
    literals: frozenset[str] = frozenset()


class Filter(NamedTuple):
    text: str
    column: str = ""
    operator: str = ""  # "=" for a match of any kind, "<" for an end that is left out


@dataclass(frozen=True)
class Provenance:
    columns: dict[int, Origin] = field(default_factory=dict)  # by position; absent where it is plain data
    filters: tuple[Filter, ...] = ()
    limits: frozenset[int] = frozenset()


DATA = Origin(reads_data=True)
type Outputs = list[tuple[str, Origin]]  # "*" stands for the unknown columns of a table

_CONDITIONS = (exp.Predicate, exp.Interval, exp.Limit, exp.PercentileCont, exp.PercentileDisc, exp.Ntile)


def provenance(statement: str, dialect: str, width: int) -> Provenance:
    """`width` is the number of columns that the statement returned."""
    tree = parse(statement, dialect)
    try:
        outputs = _Tracer(tree).outputs(tree)
    except SqlglotError as error:
        raise Unparsed("The statement's sources could not be told apart.") from error
    stars = [at for at, (name, _) in enumerate(outputs) if name == "*"] or [len(outputs)]
    columns = dict(enumerate(origin for _, origin in outputs[: stars[0]]))
    columns |= {width - at: origin for at, (_, origin) in enumerate(reversed(outputs[stars[-1] + 1 :]), 1)}
    written = {at: origin for at, origin in columns.items() if origin != DATA}
    return Provenance(written, tuple(dict.fromkeys(_filters(tree))), frozenset(map(int, _limits(tree))))


class _Tracer:
    def __init__(self, tree: exp.Expr) -> None:
        root = build_scope(tree)
        self._scopes = {id(scope.expression): scope for scope in root.traverse()} if root else {}
        self._known: dict[int, Outputs] = {}

    def outputs(self, query: exp.Expr) -> Outputs:
        if id(query) not in self._known:
            self._known[id(query)] = [("*", DATA)]  # what a recursive query sees of itself
            self._known[id(query)] = self._outputs(query)
        return self._known[id(query)]

    def _outputs(self, query: exp.Expr) -> Outputs:
        if isinstance(query, exp.Subquery | exp.Lateral):
            return self.outputs(query.this)
        if isinstance(query, exp.SetOperation):
            left, right = self.outputs(query.this), self.outputs(query.expression)
            pairs = zip(left, right, strict=False)
            return [(name, _either([a, b])) for (name, a), (_, b) in pairs] if len(left) == len(right) else left
        if isinstance(query, exp.Values):
            columns = zip(*(row.expressions or [row] for row in query.expressions), strict=False)
            return [(f"column{at}", _either(self._origin(v, None) for v in each)) for at, each in enumerate(columns, 1)]
        if isinstance(query, exp.Unnest | exp.Func):
            return [("*", self._origin(query, None))]
        if not isinstance(query, exp.Select):
            return [("*", DATA)]
        scope = self._scopes.get(id(query))
        outputs: Outputs = []
        for each in query.expressions:
            if each.is_star and isinstance(each, exp.Star | exp.Column):
                outputs += self._inputs(scope, each.text("table")) or [("*", DATA)]
            else:
                outputs.append((each.alias_or_name.lower().strip("*"), self._origin(each, scope)))
        return outputs

    def _inputs(self, scope: Scope | None, table: str = "") -> Outputs:
        inputs: Outputs = []
        for alias, (node, source) in scope.selected_sources.items() if scope else ():
            if table and alias.lower() != table.lower():
                continue
            query = source.expression if isinstance(source, Scope) else source.this
            found = self.outputs(query)
            holders = (node, query, query.parent)
            names = next((each.alias_column_names for each in holders if each and each.alias_column_names), [])
            if not any(name == "*" for name, _ in found):
                found = [(names[at].lower() if at < len(names) else old, o) for at, (old, o) in enumerate(found)]
            inputs += found
        return inputs

    def _origin(self, node: exp.Expr, scope: Scope | None) -> Origin:
        if isinstance(node, exp.Literal):
            return DATA if node.name == "now" else Origin(False, frozenset([node.name]))
        if isinstance(node, exp.Column):
            inputs = self._inputs(scope, node.table)
            named = [origin for name, origin in inputs if name == node.name.lower()]
            return _either(named or [origin for name, origin in inputs if name == "*"] or [DATA])
        if isinstance(node, exp.Query):
            return _either(origin for _, origin in self.outputs(node))
        parts = [self._origin(child, scope) for child in node.iter_expressions()]
        if isinstance(node, exp.Count | exp.Sum | exp.Window | exp.Exists):
            # sum(1) counts rows, so it reads whatever they come from; and a count stops at an inner LIMIT.
            rows = [origin for _, origin in self._inputs(scope)]
            inner = scope.expression.args.get("from_") if scope else None
            capped = [*_limits(inner), *(n for cte in scope.ctes for n in _limits(cte))] if scope and inner else []
            reads = any(each.reads_data for each in [*parts, *rows])
            return Origin(reads, frozenset(capped if isinstance(node, exp.Count) else ()))
        if isinstance(node, exp.Mul) and "0" in (node.left.name, node.right.name):
            return Origin(False)
        either = _either(parts)
        if isinstance(node, exp.Func) and (not parts or isinstance(node, exp.Anonymous)):
            return DATA  # now(), pg_database_size('shop')
        if isinstance(node, exp.Binary | exp.Neg) and not either.reads_data:
            return Origin(False, frozenset([simplify(node.copy()).sql()]))
        if isinstance(node, exp.Binary | exp.Predicate | exp.Where | exp.Order | exp.DataType):
            return Origin(either.reads_data)
        if isinstance(node, exp.Round | exp.Nullif | exp.Avg | exp.WithinGroup):
            return Origin(either.reads_data, frozenset() if isinstance(node, exp.Avg) else parts[0].literals)
        return either


def _either(origins: Iterable[Origin]) -> Origin:
    origins = list(origins)
    return Origin(any(each.reads_data for each in origins), frozenset[str]().union(*(o.literals for o in origins)))


def _limits(tree: exp.Expr) -> Iterator[str]:
    for limit in tree.find_all(exp.Limit, exp.Fetch):
        count = limit.args.get("expression") or limit.args.get("count")
        if isinstance(count, exp.Literal) and count.name.isdecimal():
            yield count.name


def _filters(tree: exp.Expr) -> Iterator[Filter]:
    for literal in tree.find_all(exp.Literal):
        condition = literal.find_ancestor(*_CONDITIONS, exp.Select)
        if condition is None or isinstance(condition, exp.Select):
            continue
        column = condition.find(exp.Column)
        text = f"{literal.name} {condition.text('unit')}".strip()
        direct = isinstance(literal.parent, exp.Predicate | exp.Cast | exp.Lower | exp.Upper | exp.Array)
        matches = literal.is_string and direct and isinstance(condition, exp.EQ | exp.In | exp.Like | exp.ILike)
        yield Filter(
            text, column.name if column else "", "=" if matches else "<" if isinstance(condition, exp.LT) else ""
        )
