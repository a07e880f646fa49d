"""What is hidden or protected in the relations that the catalog described."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from assay_proto.internal.v1.catalog_pb2 import CatalogFacts, RelationFacts
from assay_proto.v1 import result_pb2
from assay_sql.dialects import Dialect
from assay_sql.dialects.dialect import Protected
from assay_sql.hiding import Hiding, is_credential
from assay_sql.identifiers import qualified, quote
from assay_sql.references import Denied
from assay_sql.tokens import fold

_LISTED_COLUMNS = 200


@dataclass(frozen=True)
class Restriction:
    # Folded. With none, the whole relation is restricted.
    columns: frozenset[str] = frozenset()
    # The rule that protects it, if it is not the operator who hides it.
    protected: Protected | None = None
    # It is restricted for what it is built on.
    inherited: bool = False


class Relation:
    def __init__(self, facts: RelationFacts, dialect: Dialect) -> None:
        self.facts = facts
        self.columns = {fold(column.name, dialect) for column in facts.columns}
        self.restriction: Restriction | None = None
        self._dialect = dialect

    def denial(self, how: str = "") -> Denied:
        """`how` is the way in which the statement reaches a restricted column."""
        assert self.restriction
        dialect, hidden, rule = self._dialect, self.restriction.columns, self.restriction.protected
        name = qualified(self.facts.schema, self.facts.name, dialect.name)
        reason = result_pb2.DENIAL_REASON_PROTECTED_CATALOG if rule else result_pb2.DENIAL_REASON_HIDDEN
        state = f"protected, for holding {rule.holds}" if rule else "hidden on this connection"
        if not hidden and self.facts.opaque and self.restriction.inherited:
            cause = f"This role cannot see what {name} is built on, which may be something that is {state}."
            return Denied(reason, f"{cause} For a view, an operator can grant it SHOW VIEW.")
        if not hidden:
            verb = "is built on something that is" if self.restriction.inherited else "is"
            return Denied(reason, f"{name} {verb} {state}. No statement may read it.")
        listed: dict[bool, list[str]] = {True: [], False: []}
        for column in self.facts.columns:
            if not column.implicit:
                listed[fold(column.name, dialect) in hidden].append(quote(column.name, dialect.name))
        closed = ", ".join(listed[True] or sorted(hidden))
        others = ", ".join(["count(*)", *listed[False][:_LISTED_COLUMNS]])
        message = (
            f"In {name}, {closed} {'is' if ', ' not in closed else 'are'} {state}. {how} These may be read: {others}."
        )
        if rule and (key := rule.table_key or rule.setting_key):
            message += f" The rest may be selected WHERE {key} = '...' names something with no secret in it."
        return Denied(reason, message)


class Catalog:
    """The relations of some facts, each with its own restriction. exposure.py adds what views inherit."""

    def __init__(self, facts: CatalogFacts, hiding: Hiding, dialect: Dialect) -> None:
        self.dialect = dialect
        self.relations = [Relation(relation, dialect) for relation in facts.relations]
        self._secret_settings = {name.lower() for name in facts.secret_settings}
        self._by_name: dict[str, list[Relation]] = defaultdict(list)
        for relation in self.relations:
            relation.restriction = self._protection(relation.facts) or self._hidden(relation.facts, hiding)
            self._by_name[fold(relation.facts.name, dialect)].append(relation)

    def named(self, name: str) -> list[Relation]:
        return self._by_name.get(fold(name, self.dialect), [])

    def find(self, schema: str, name: str) -> Relation:
        """One that the catalog lacks has no columns, and is still protected by its name."""
        # Names that fold alike may be different relations on MySQL, so the one spelt exactly comes first.
        for relation in sorted(self.named(name), key=lambda it: (it.facts.schema, it.facts.name) != (schema, name)):
            if (
                fold(relation.facts.schema, self.dialect) == fold(schema, self.dialect)
                if schema
                else relation.facts.visible
            ):
                return relation
        missing = Relation(RelationFacts(schema=schema, name=name), self.dialect)
        missing.restriction = self._protection(missing.facts)
        return missing

    def restricts(self, names: Iterable[tuple[str, str]]) -> bool:
        return any(relation.restriction for relation in (*self.relations, *(self.find(*name) for name in names)))

    def is_secret_setting(self, name: str) -> bool:
        name = name.lower()
        if name == "all":
            return bool(self._secret_settings)
        return name in self._secret_settings or name in self.dialect.secret_settings or is_credential(name)

    def _protection(self, relation: RelationFacts) -> Restriction | None:
        schema, name, rules = fold(relation.schema, self.dialect), fold(relation.name, self.dialect), self.dialect
        rule = (
            rules.protected.get(name) or rules.protected.get(f"{schema}.{name}") or rules.protected_schemas.get(schema)
        )
        if rule is None or (rule.settings and not self._secret_settings):
            return None
        return Restriction(rule.columns, rule)

    def _hidden(self, relation: RelationFacts, hiding: Hiding) -> Restriction | None:
        family = [(relation.schema, relation.name), *((kin.schema, kin.name) for kin in relation.kin)]
        if any(hiding.entity(*table) for table in family):
            return Restriction(inherited=not hiding.entity(*family[0]))
        if relation.opaque and hiding.hides_any:
            return Restriction(inherited=True)
        if relation.schema in self.dialect.system_schemas:
            return None  # pg_user.passwd is only asterisks
        hidden = {column.name for column in relation.columns if hiding.shared_column(family, column.name)}
        while more := {c.name for c in relation.columns if not hidden.isdisjoint(c.derived_from)} - hidden:
            hidden |= more
        return Restriction(frozenset(fold(name, self.dialect) for name in hidden)) if hidden else None
