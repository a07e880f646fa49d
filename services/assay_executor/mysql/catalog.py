"""Looks up the names in a statement, for the gate to judge it by.

The gate folds names, while a server on Linux tells `Users` from `users`. So a name finds all that it could be.
"""

from collections import defaultdict
from contextlib import suppress
from functools import cache

import pymysql

from assay_executor.mysql import views
from assay_executor.mysql.link import Link
from assay_proto.internal.v1.catalog_pb2 import CatalogFacts, CatalogNames, FunctionFacts, RelationFacts, RelationName
from assay_sql.dialects.mysql import MYSQL
from assay_sql.hiding import is_credential
from assay_sql.tokens import Kind, fold, tokenize

_OWN = "WHERE table_schema = %s AND table_name = %s"
_COLUMNS = f"SELECT column_name, generation_expression, column_key FROM information_schema.columns {_OWN}"
_KIND = f"""
    SELECT table_type = 'VIEW' OR engine = 'MRG_MyISAM', (SELECT view_definition FROM information_schema.views {_OWN})
    FROM information_schema.tables {_OWN}"""

type Name = tuple[str, str]


def look_up(link: Link, names: CatalogNames) -> CatalogFacts:
    finder = _Finder(link)
    for name in names.relations:
        finder.add(name.schema or link.database, name.name)
    facts = CatalogFacts(relations=finder.found.values())
    if names.functions:
        facts.functions.extend(_loaded_functions(link, set(names.functions)))
    if names.settings or any(name.endswith("VARIABLES") for _, name in finder.found):
        settings = link.query("SHOW GLOBAL VARIABLES")
        facts.secret_settings.extend(name for name, value in settings if name in MYSQL.secret_settings and value)
    return facts


class _Finder:
    def __init__(self, link: Link) -> None:
        self.found: dict[Name, RelationFacts] = {}
        self._link = link
        self._query = cache(link.query)
        self._tables = cache(self._list_tables)

    def add(self, schema: str, name: str) -> list[Name]:
        """Describe each relation that the name could be, and all that those are built on."""
        twins = self._tables(fold(schema, MYSQL)).get(fold(name, MYSQL), [])
        for twin in twins:
            if twin not in self.found:
                relation = self._describe(*twin)
                if len(twins) > 1:  # the gate cannot tell them apart, so what restricts one restricts all
                    relation.ClearField("definition")
                    self._use_whole(relation, twins)
        return twins

    def _list_tables(self, folded_schema: str) -> dict[str, list[Name]]:
        tables = defaultdict(list)
        for (schema,) in self._query("SELECT schema_name FROM information_schema.schemata"):
            if fold(schema, MYSQL) == folded_schema:
                listing = "SELECT table_name FROM information_schema.tables WHERE table_schema = %s"
                for (name,) in self._query(listing, schema):
                    tables[fold(name, MYSQL)].append((schema, name))
        return tables

    def _describe(self, schema: str, name: str) -> RelationFacts:
        visible = fold(schema, MYSQL) == fold(self._link.database, MYSQL)
        relation = self.found[schema, name] = RelationFacts(schema=schema, name=name, visible=visible)
        columns = self._query(_COLUMNS, schema, name)
        spellings = {fold(column, MYSQL): column for column, _, _ in columns}
        for column, expression, _ in columns:
            used = (token for token in tokenize(expression or "", MYSQL) if token.kind is Kind.QUOTED)
            sources = [spellings.get(token.name) or views.spelt(token) for token in used]
            relation.columns.add(name=column, derived_from=sources)
        # A generated column may be granted without the columns that it is made from.
        _add_unseen(relation, {source for column in relation.columns for source in column.derived_from})
        keys = [column for column, _, key in columns if key == "PRI"]
        relation.columns.add(name="_rowid", derived_from=keys, implicit=True)
        if schema not in MYSQL.system_schemas:
            for derived, definition in self._query(_KIND, schema, name, schema, name):
                if definition:
                    self._add_sources(relation, definition)
                elif derived == "1":
                    relation.opaque = True
                    self._use_whole(relation, self._with_credentials(schema))
        return relation

    def _add_sources(self, view: RelationFacts, definition: str) -> None:
        """A view runs with its definer's rights, so it may use tables and columns that this role cannot even see."""
        view.definition = definition
        for (schema, name), columns in views.sources(definition).items():
            for source in self.add(schema, name) or [(schema, name)]:
                facts = self.found.setdefault(source, RelationFacts(schema=schema, name=name, opaque=True))
                _add_unseen(facts, columns)
                view.uses.add(relation=RelationName(schema=source[0], name=source[1]), whole=True)

    def _with_credentials(self, schema: str) -> list[Name]:
        listing = "SELECT table_name, column_name FROM information_schema.columns WHERE table_schema = %s"
        return sorted({(schema, table) for table, column in self._query(listing, schema) if is_credential(column)})

    def _use_whole(self, relation: RelationFacts, others: list[Name]) -> None:
        for schema, name in others:
            if (schema, name) != (relation.schema, relation.name):
                self.add(schema, name)
                relation.uses.add(relation=RelationName(schema=schema, name=name), whole=True)


def _add_unseen(relation: RelationFacts, names: set[str]) -> None:
    for name in sorted(names - {column.name for column in relation.columns}):
        relation.columns.add(name=name, implicit=True)


def _loaded_functions(link: Link, names: set[str]) -> list[FunctionFacts]:
    """Native code that was added to the server, which no transaction contains. Most roles may not list it."""
    listing = "name FROM mysql.func" if link.mariadb else "udf_name FROM performance_schema.user_defined_functions"
    with suppress(pymysql.OperationalError):
        loaded = {fold(name, MYSQL) for (name,) in link.query(f"SELECT {listing}")}
        return [FunctionFacts(name=name, volatile=True, native=True) for name in sorted(loaded & names)]
    return []
