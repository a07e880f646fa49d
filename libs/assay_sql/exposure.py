"""Whether a read could reveal anything of a restricted relation. Where it cannot tell, it denies."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from sqlglot import exp

from assay_sql.classify import classify
from assay_sql.naming import stray_tables
from assay_sql.outline import Outline, draft
from assay_sql.references import Denied, Malformed
from assay_sql.restrictions import Catalog, Relation, Restriction
from assay_sql.scopes import ancestry, pinned, stored_tables
from assay_sql.tokens import fold

_REFERS = "The statement may refer to it; qualify a column of another table that has the same name."
_WHOLE_ROW = "A reference to the whole row would include it."


def restrict_views(catalog: Catalog) -> None:
    """Restrict all of whatever is built on something restricted, at any depth."""
    changed = True
    while changed:
        changed = False
        for view in catalog.relations:
            if not (view.restriction and not view.restriction.columns) and (cause := _cause(view, catalog)):
                view.restriction = Restriction(protected=cause.protected, inherited=True)
                changed = True


def _cause(view: Relation, catalog: Catalog) -> Restriction | None:
    for use in view.facts.uses:
        if restriction := catalog.find(use.relation.schema, use.relation.name).restriction:
            if view.facts.definition:
                try:
                    check_exposure(classify(view.facts.definition, catalog.dialect.name), catalog)
                except Denied, Malformed:
                    return restriction
                return None
            used = {fold(column, catalog.dialect) for column in use.columns}
            if use.whole or not restriction.columns or used & restriction.columns:
                return restriction
    return None


@dataclass(frozen=True)
class _Source:
    """One appearance of a relation in a statement."""

    table: exp.Table
    relation: Relation
    select: exp.Select | None
    # Its alias, and those of the joins around it: (users JOIN orders USING (id)) AS j.
    aliases: list[exp.TableAlias]

    @property
    def names(self) -> set[str]:
        return {self.table.alias_or_name, *(alias.name for alias in self.aliases)}

    @property
    def hidden(self) -> frozenset[str]:
        return self.relation.restriction.columns if self.relation.restriction else frozenset()

    @property
    def renamed(self) -> bool:
        return any(alias.columns for alias in self.aliases)


def check_exposure(read: Outline, catalog: Catalog, functions: frozenset[str] = frozenset()) -> None:
    """Raises Denied. `functions` are those that `x.f` could call."""
    for name in stray_tables(read, catalog.dialect):
        if (relation := catalog.find(*name)).restriction:
            raise relation.denial(_WHOLE_ROW)
    sources = [
        _Source(table, catalog.find(table.db, table.name), table.parent_select, list(_aliases(table)))
        for table in stored_tables(read.tree)
    ]
    query = _Query(read, catalog, sources, functions)
    for source in sources:
        if source.relation.restriction:
            if not source.hidden:
                raise source.relation.denial()
            for how in query.exposures(source):
                raise source.relation.denial(how)


def _aliases(table: exp.Table) -> Iterator[exp.TableAlias]:
    node: exp.Expr | None = table
    while node and not isinstance(node, exp.Select):
        if isinstance(alias := node.args.get("alias"), exp.TableAlias):
            yield alias
        node = node.parent


class _Query:
    def __init__(self, read: Outline, catalog: Catalog, sources: list[_Source], functions: frozenset[str]) -> None:
        self._catalog, self._dialect, self._sources, self._functions = catalog, catalog.dialect, sources, functions
        self._nodes = list(read.tree.find_all(exp.Identifier, exp.Star, exp.Join))
        self._with_names = {cte.alias for cte in read.tree.find_all(exp.CTE)}
        called = {at - 1 for at, token in enumerate(read.tokens) if token.text == "("}
        self._strays = {read.tokens[at].name for at in read.strays - called}
        self._wildcard = re.search(f" ({self._dialect.wildcards}) ", f" {' '.join(draft(read.tokens, self._dialect))} ")
        self._paths = list(_paths(read)) if self._dialect.dotted_values else []

    def exposures(self, source: _Source) -> Iterator[str]:
        """Each way in which the statement reaches a hidden column of this source."""
        rows = source.names - source.relation.columns if self._dialect.row_values else set()
        if source.renamed:
            yield "A list of column aliases could rename it."
        if self._strays & (source.hidden | rows):
            yield _REFERS
        if self._wildcard:
            yield f"`{self._wildcard[1]}` could include it."
        for path, method in self._paths:
            plain = len(path) == 2 and not method  # the tree shows what it means as table.column
            if not source.hidden.isdisjoint(path[:1] if plain else path):
                yield _REFERS
            if path[-1] in source.names and not (plain and path[0] in source.names and path[1] not in rows):
                yield f"{_WHOLE_ROW} If a column is meant, give the table an alias."
        harmless_rows = self._has_harmless_rows(source)
        for node in self._nodes:
            how = self._exposure(node, source, rows)
            if how and not (harmless_rows and _is_output(node, source.select)):
                yield how

    def _exposure(self, node: exp.Expr, source: _Source, rows: set[str]) -> str:
        parent = node.parent
        if isinstance(node, exp.Join):
            return self._join(node, source) if node.parent_select is source.select else ""
        if isinstance(parent, exp.Column):
            return self._column(parent, source, rows) if node.arg_key == "this" else ""
        if isinstance(node, exp.Star):
            harmless = isinstance(parent, exp.Func | exp.Dot) or _only_tests_existence(parent)
            return "`*` would include it." if not harmless and node.parent_select is source.select else ""
        defines = node.arg_key == "alias" or isinstance(
            parent, exp.Table | exp.TableAlias | exp.ColumnDef | exp.DataType
        )
        return _REFERS if node.name in source.hidden and not defines and self._sees(node, source) else ""

    def _join(self, join: exp.Join, source: _Source) -> str:
        if any(fold(name.name, self._dialect) in source.hidden for name in join.args.get("using") or ()):
            return "The join would compare it."
        if join.method == "NATURAL" and source.select:
            others = [other for other in self._sources if other.select is source.select and other is not source]
            joins = [node for node in self._nodes if isinstance(node, exp.Join) and node.parent_select is source.select]
            if len(others) != len(joins) or any(
                not self._is_plain(other) or other.relation.columns & source.hidden for other in others
            ):
                return "A NATURAL join could compare it."
        return ""

    def _column(self, column: exp.Column, source: _Source, rows: set[str]) -> str:
        name = column.name
        if column.table and column.table not in source.names:
            return ""
        if name in source.hidden:
            how = _REFERS
        elif column.table:
            calls = name in self._functions and name not in source.relation.columns
            how = "`*` would include it." if column.is_star else _WHOLE_ROW if calls else ""
        else:
            how = _WHOLE_ROW if name in rows else ""
        reaches = (
            how and self._sees(column, source) and not _sorts_by_alias(column) and not self._is_nearer(column, source)
        )
        return how if reaches else ""

    def _sees(self, node: exp.Expr, source: _Source) -> bool:
        for ancestor, part in ancestry(node):
            if part == "with_":
                if self._dialect.late_binding_ctes:
                    return True
            elif ancestor is source.select:
                return True
            elif isinstance(ancestor, exp.Subquery) and part != "joins" and ancestor.unnest() is source.select:
                return True  # (SELECT id FROM users) ORDER BY password
        return source.select is None

    def _is_nearer(self, column: exp.Column, source: _Source) -> bool:
        """Whether a subquery's own table surely has the column, so that it cannot be the outer source's."""
        select, part = next(((a, part) for a, part in ancestry(column) if isinstance(a, exp.Select)), (None, ""))
        if select is source.select or column.db or part not in ("expressions", "where", "group"):
            return False  # an ON clause sees only some of its query's tables, and MySQL's HAVING only its outputs
        if any(isinstance(a, exp.Subquery) and p != "this" for a, p in ancestry(column)):
            return False
        return any(
            other.select is select
            and self._is_plain(other)
            and column.name in other.relation.columns
            and column.table in ("", other.table.alias_or_name)
            for other in self._sources
        )

    def _is_plain(self, source: _Source) -> bool:
        """Whether the catalog's columns are surely those that the statement sees."""
        regrouped = any(alias.parent is not source.table for alias in source.aliases)
        return not (source.renamed or regrouped or source.table.name in self._with_names) and bool(
            source.relation.columns
        )

    def _has_harmless_rows(self, source: _Source) -> bool:
        """Whether WHERE keeps only statistics of tables, or settings, with nothing secret in them."""
        rule = source.relation.restriction and source.relation.restriction.protected
        if not rule or not source.select or not (names := pinned(source.select, rule.table_key or rule.setting_key)):
            return False
        if rule.setting_key:
            return not any(map(self._catalog.is_secret_setting, names))
        found = [self._catalog.named(name) for name in names]
        return all(found) and not any(relation.restriction for relations in found for relation in relations)


def _paths(read: Outline) -> Iterator[tuple[list[str], bool]]:
    """The parts of each dotted name that is not a table's, and whether a method is called on it."""
    tables = {table.this.meta.get("token") for table in read.tree.find_all(exp.Table) if table.this}
    shape = "".join(
        "n" if token.name else token.text if token.text in (".", "(", "*") else " " for token in read.tokens
    )
    for match in re.finditer(r"n(?:\.[n*])+(\()?", shape):
        path = [token.name for token in read.tokens[match.start() : match.end() : 2]]
        if match[1]:
            yield path[:-1], True
        elif match.end() - 1 not in tables:
            yield path, False


def _is_output(node: exp.Expr, select: exp.Select | None) -> bool:
    """Only the select list waits for WHERE. A condition could fail on another row, and quote it in the error."""
    return any(ancestor is select and part == "expressions" for ancestor, part in ancestry(node))


def _only_tests_existence(select: exp.Expr | None) -> bool:
    if not isinstance(select, exp.Select) or not isinstance(select.parent, exp.Exists):
        return False
    return {part for part, value in select.args.items() if value} <= {"expressions", "from_", "joins", "where"}


def _sorts_by_alias(column: exp.Column) -> bool:
    """SELECT count(*) AS users FROM users ORDER BY users"""
    order = column.parent.parent if isinstance(column.parent, exp.Ordered) and not column.table else None
    select = order.parent if order else None
    return isinstance(select, exp.Select) and any(output.alias == column.name for output in select.expressions)
