"""Looks up the names in a statement, for the gate to judge it by.

DuckDB binds a view or a macro when it is used, so whatever a definition names counts as used, in any schema.
"""

from collections import defaultdict
from collections.abc import Iterable
from fnmatch import fnmatchcase
from functools import cached_property, partial
from importlib.resources import files
from itertools import pairwise
from typing import Any, NamedTuple

from duckdb import DuckDBPyConnection

from assay_executor.engine import lacking
from assay_proto.internal.v1.catalog_pb2 import CatalogFacts, CatalogNames, FunctionFacts, RelationFacts, RelationName
from assay_sql.dialects.duckdb import DUCKDB
from assay_sql.tokens import Kind, fold, tokenize

_fold = partial(fold, dialect=DUCKDB)


def query(connection: DuckDBPyConnection, name: str) -> list[Any]:
    return connection.execute(files(__package__).joinpath("sql", f"{name}.sql").read_text("utf-8")).fetchall()


class Relation(NamedTuple):
    schema: str
    name: str
    # A view's CREATE statement.
    view: str
    # Its schema is inside another.
    nested: bool
    # Name, type and generating expression.
    columns: list[list[str]]


class Function(NamedTuple):
    name: str
    built_in: bool
    volatile: bool
    # Of the file's own macros of this name.
    bodies: list[str]


class Definitions:
    def __init__(self, connection: DuckDBPyConnection) -> None:
        self._connection = connection
        [(self.database,)] = connection.execute("SELECT system.main.current_database()").fetchall()
        self.relations: dict[str, list[Relation]] = defaultdict(list)
        for relation in map(Relation._make, query(connection, "relations")):
            self.relations[_fold(relation.name)].append(relation)

    @cached_property
    def functions(self) -> dict[str, Function]:
        return {_fold(row[0]): Function(*row) for row in query(self._connection, "functions")}

    def find(self, schema: str, name: str) -> Relation | None:
        return next((r for r in self.named([_fold(name)]) if _fold(r.schema) == _fold(schema or "main")), None)

    def named(self, names: Iterable[str]) -> list[Relation]:
        found = [relation for name in sorted(names) for relation in self.relations.get(name, ())]
        if any(relation.nested for relation in found):  # a schema and a name would not tell the gate which is meant
            raise lacking("read a table by a name that is also in a nested schema")
        return found

    def reach(self, texts: list[str]) -> tuple[set[str], bool]:
        """The names that these texts and their macros may read, and whether the texts alone show how."""
        names: set[str] = set()
        macros: set[str] = set()
        waiting = list(texts)
        while waiting:
            tokens = tokenize(waiting.pop(), DUCKDB)
            called = {token.name for token, after in pairwise(tokens) if after.text == "("}
            if any(map(self._is_opaque, called)) or any(token.kind in (Kind.JUNK, Kind.UNCLOSED) for token in tokens):
                return set(self.relations), False
            names |= {token.name or _fold(token.text.strip("'")) for token in tokens}
            for name in called & self.functions.keys() - macros:
                if self.functions[name].bodies:
                    macros.add(name)
                    waiting += self.functions[name].bodies
        return names & self.relations.keys(), not macros

    @staticmethod
    def _is_opaque(name: str) -> bool:
        return any(fnmatchcase(name, pattern) for pattern in DUCKDB.denied_functions)


def look_up(connection: DuckDBPyConnection, names: CatalogNames) -> CatalogFacts:
    definitions, facts = Definitions(connection), CatalogFacts()
    facts.functions.extend(_functions(definitions, set(names.functions)))
    wanted = {_fold(name.name) for name in (*names.relations, *(function.returns for function in facts.functions))}
    done: set[str] = set()
    while waiting := wanted - done:
        done |= waiting
        for relation in definitions.named(waiting):
            described = _relation(definitions, relation)
            facts.relations.append(described)
            wanted |= {_fold(use.relation.name) for use in described.uses}
    facts.relations.extend(list(_by_database(definitions.database, facts.relations)))
    return facts


def _functions(definitions: Definitions, wanted: set[str]) -> Iterable[FunctionFacts]:
    """A macro counts as returning the rows of each relation that it may read."""
    for name, function in definitions.functions.items():
        if name in wanted and function.volatile:
            yield FunctionFacts(schema="pg_catalog", name=name, volatile=True, native=True)
        # One that takes a built-in's name may stand behind an operator or other syntax.
        if function.bodies and (name in wanted or function.built_in):
            for relation in definitions.named(definitions.reach(function.bodies)[0]):
                yield FunctionFacts(name=name, behind=name * function.built_in, returns=_name(relation))


def _relation(definitions: Definitions, relation: Relation) -> RelationFacts:
    facts = RelationFacts(schema=relation.schema, name=relation.name, visible=relation.schema == "main")
    for name, _, expression in relation.columns:
        used = {token.name for token in tokenize(expression, DUCKDB)}
        sources = [source for source, *_ in relation.columns if _fold(source) in used] if used else []
        facts.columns.add(name=name, derived_from=sources)
    if relation.view:
        tokens = tokenize(relation.view, DUCKDB)
        body = " ".join(token.text for token in tokens[[token.key for token in tokens].index("as") + 1 :])
        names, plain = definitions.reach([body])
        used_relations = definitions.named(names)
        # A bare name in a view is first sought in the view's own schema, which the gate would not know.
        if plain and (facts.visible or all(other.schema != relation.schema for other in used_relations)):
            facts.definition = body
        for other in used_relations:
            facts.uses.add(relation=_name(other), whole=True)
    return facts


def _by_database(database: str, relations: Iterable[RelationFacts]) -> Iterable[RelationFacts]:
    """In shop.users, shop may be the database, and so stand for its main schema."""
    for relation in relations:
        if relation.visible:
            same = RelationName(schema=relation.schema, name=relation.name)
            yield RelationFacts(
                schema=database,
                name=relation.name,
                columns=relation.columns,
                kin=[same],
                uses=relation.uses,
                definition=relation.definition,
            )


def _name(relation: Relation) -> RelationName:
    return RelationName(schema=relation.schema, name=relation.name)
