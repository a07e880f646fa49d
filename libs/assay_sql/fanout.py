"""Finds sums, counts and averages over a join that can repeat their rows. Parses: isolate the caller.

One row of a source *fixes* another source when the join's equalities give a whole key of the other. An aggregate is
safe when its rows, with the GROUP BY columns, fix every source. A source with no known key is taken to be fixed.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from sqlglot import exp
from sqlglot.errors import SqlglotError
from sqlglot.optimizer.scope import Scope, traverse_scope

from assay_proto.v1.schema_pb2 import Entity
from assay_sql.parsing import Unparsed, parse

type Column = tuple[str, str]  # a source's alias, and a name


class FanOut(NamedTuple):
    aggregate: str
    repeated: str
    by: str


class _Source(NamedTuple):
    name: str
    columns: frozenset[str]
    keys: list[frozenset[str]]


def fan_outs(statement: str, dialect: str, entities: Sequence[Entity]) -> list[FanOut]:
    try:
        selects = [each for each in traverse_scope(parse(statement, dialect)) if each.expression.args.get("joins")]
        return list(dict.fromkeys(found for scope in selects for found in _Join(scope, entities).fan_outs(dialect)))
    except SqlglotError as error:
        raise Unparsed("The statement's sources could not be told apart.") from error


class _Join:
    def __init__(self, scope: Scope, entities: Sequence[Entity]) -> None:
        self._scope, self._select = scope, scope.expression
        self._sources = {
            alias.lower(): _source(alias, of, entities) for alias, (_, of) in scope.selected_sources.items()
        }
        self._given = {column for each in _grouping(self._select) for column in self._columns(each)}
        # Each column, with those that it can be computed from.
        self._rules = list(self._equalities())
        self._given |= {column for column, needs in self._rules if not needs}  # WHERE c.name = 'Games'

    def fan_outs(self, dialect: str) -> Iterator[FanOut]:
        for call in self._scope.find_all(exp.Sum, exp.Count, exp.Avg):
            if isinstance(call.this, exp.Distinct) or isinstance(call.parent, exp.Window):
                continue
            # count(*) counts the rows of the join, which is only wrong where no one source has as many.
            owners = {alias for alias, _ in self._columns(call)}
            readings = [owners] if owners else [{alias} for alias in self._sources]
            loose = [self._unfixed(each) for each in readings]
            if all(loose):
                repeated, by = self._sources[min(readings[0])].name, self._sources[loose[0][0]].name
                yield FanOut(call.sql(dialect, normalize_functions="lower")[:120], repeated, by)

    def _unfixed(self, start: set[str]) -> list[str]:
        fixed = start | {alias for alias, source in self._sources.items() if not source.keys}
        known = set(self._given)
        while True:
            size = len(fixed) + len(known)
            known |= {to for to, needs in self._rules if all(each in known or each[0] in fixed for each in needs)}
            for alias, source in self._sources.items():
                # Grouping by a label, such as a category's name, is taken to mean its row.
                labelled = any(of == alias and name.endswith(("name", "title")) for of, name in self._given)
                if labelled or any(all((alias, name) in known for name in key) for key in source.keys):
                    fixed.add(alias)
            if size == len(fixed) + len(known):
                return [alias for alias in self._sources if alias not in fixed]

    def _equalities(self) -> Iterator[tuple[Column, list[Column]]]:
        joins = list(self._scope.find_all(exp.Join))  # those in brackets too: a LEFT JOIN (b JOIN c ON ...) ON ...
        where = self._select.args.get("where")
        for condition in filter(None, [where and where.this, *(join.args.get("on") for join in joins)]):
            for test in (
                condition.unnest().flatten() if isinstance(condition.unnest(), exp.And) else [condition.unnest()]
            ):
                for one, other in (
                    [(test.left, test.right), (test.right, test.left)] if isinstance(test, exp.EQ) else []
                ):
                    if len(columns := self._columns(one)) == 1:
                        yield columns[0], self._columns(other)
        for join in joins:
            alias = join.alias_or_name.lower()
            natural = self._sources[alias].columns if join.method == "NATURAL" and alias in self._sources else ()
            for name in [*natural, *(each.name.lower() for each in join.args.get("using") or ())]:
                for peer in (each for each, source in self._sources.items() if name in source.columns):
                    yield (alias, name), [(peer, name)]
                    yield (peer, name), [(alias, name)]

    def _columns(self, node: exp.Expr) -> list[Column]:
        columns = []
        for column in node.find_all(exp.Column):
            name, table = column.name.lower(), column.table.lower()
            holders = (
                alias for alias, of in self._sources.items() if (alias == table if table else name in of.columns)
            )
            if (holder := next(holders, None)) is not None:
                columns.append((holder, name))
        return columns


def _grouping(select: exp.Expr) -> list[exp.Expr]:
    """The plain columns of GROUP BY, also where given by position or alias."""
    outputs = {str(at): each.unalias() for at, each in enumerate(select.expressions, 1)}
    outputs |= {each.alias: each.unalias() for each in select.expressions if each.alias}
    group = select.args.get("group")
    terms = [
        each if each.text("table") else outputs.get(each.name, each) for each in (group.expressions if group else ())
    ]
    return [each for each in terms if isinstance(each, exp.Column)]


def _source(alias: str, source: exp.Expr | Scope, entities: Sequence[Entity]) -> _Source:
    if isinstance(source, Scope):
        query = source.expression
        outputs = query.expressions if isinstance(query, exp.Select) else []
        grouping = _grouping(query) if outputs else []
        key = frozenset(each.alias_or_name.lower() for each in outputs if each.unalias() in grouping)
        names = frozenset(each.alias_or_name.lower() for each in outputs)
        return _Source(alias, names, [key] if len(key) == len(grouping) == 1 else [])
    schema = source.text("db").lower()
    found = [
        each for each in entities if each.name.lower() == source.name.lower() and schema in ("", each.schema.lower())
    ]
    if not found:
        return _Source(alias, frozenset(), [])
    entity = found[0]
    keys = [*(key.fields for key in entity.keys), *(index.parts for index in entity.indexes if index.unique)]
    columns = frozenset(each.name.lower() for each in entity.fields)
    return _Source(entity.name, columns, [frozenset(map(str.lower, key)) for key in keys])
