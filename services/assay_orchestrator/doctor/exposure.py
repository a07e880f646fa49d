"""Follows the hide list through views, partitions, inheritance and generated columns, to what a role may be granted."""

import json
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cache

from assay_proto.v1.schema_pb2 import Entity
from assay_runtime.settings.connection import ConnectionSettings
from assay_sql.hiding import Hiding

# A schema and a name.
type Name = tuple[str, str]
# A relation and a column, folded as `hide` folds it.
type Column = tuple[Name, str]


class Exposure:
    def __init__(self, settings: ConnectionSettings, facts: Mapping[str, str], entities: Sequence[Entity]) -> None:
        self._hiding = Hiding(settings.hide, settings.show)
        self._entities = entities
        self._lineage = cache(self._find_lineage)
        self.readable, self._public, opaque = (
            {(schema, name) for schema, name in json.loads(facts.get(kind, "[]"))}
            for kind in ("readable", "public", "opaque")
        )

        self._parents: dict[Name, list[Name]] = defaultdict(list)
        self._children: dict[Name, list[Name]] = defaultdict(list)
        for child, parent in json.loads(facts.get("inherits", "[]")):
            self._parents[tuple(child)].append(tuple(parent))
            self._children[tuple(parent)].append(tuple(child))

        made_from: dict[Column, list[Column]] = defaultdict(list)
        for table, column, source in json.loads(facts.get("generated", "[]")):
            made_from[tuple(table), source.casefold()].append((tuple(table), column.casefold()))
        self._derived: set[Column] = set()
        self._derived = _reachable([source for source in made_from if self._hidden(*source)], made_from)

        # A view runs with its owner's rights, so the reader's column grants do not stop it.
        views_over: dict[Name, list[Name]] = defaultdict(list)
        leaking: set[Name] = set()
        for view, source, columns in json.loads(facts.get("reads", "[]")):
            views_over[tuple(source)].append(tuple(view))
            if self._hidden_table(tuple(source)) or any(self._hidden(tuple(source), column) for column in columns):
                leaking.add(tuple(view))
        if settings.hide or leaking or any(field.hidden for entity in entities for field in entity.fields):
            leaking |= opaque
        self._leaking = _reachable(leaking, views_over)
        self._shown = {(entity.schema, entity.name): self._find_shown(entity) for entity in entities}

    def shown(self, entity: Entity) -> list[str]:
        """The columns that hold no hidden data."""
        return self._shown[entity.schema, entity.name]

    def readable_secrets(self) -> list[Name]:
        """The relations through which the connection's role can read hidden data."""
        narrowed = {(e.schema, e.name) for e in self._entities if len(self.shown(e)) < len(e.fields)}
        return list(narrowed.union(filter(self._hidden_table, self.readable)))

    def public_secrets(self) -> list[Name]:
        """Those of them, and of their partitions, that every role can read."""
        secrets = _reachable(self.readable_secrets(), self._children)
        return [name for name in self._public if name in secrets or self._hidden_table(name)]

    def _find_shown(self, entity: Entity) -> list[str]:
        name = entity.schema, entity.name
        if name in self._leaking:
            return []
        return [field.name for field in entity.fields if not field.hidden and not self._hidden(name, field.name)]

    def _hidden(self, name: Name, column: str) -> bool:
        return any(
            self._hiding.column(*relative, column) or (relative, column.casefold()) in self._derived
            for relative in self._lineage(name)
        )

    def _hidden_table(self, name: Name) -> bool:
        return any(self._hiding.entity(*relative) for relative in self._lineage(name))

    def _find_lineage(self, name: Name) -> set[Name]:
        # A parent shows its children's rows, and a child holds part of its parent's.
        return _reachable([name], self._parents) | _reachable([name], self._children)


def _reachable[T](start: Iterable[T], edges: Mapping[T, list[T]]) -> set[T]:
    found = set(start)
    pending = list(found)
    while pending:
        new = set(edges.get(pending.pop(), ())) - found
        found |= new
        pending += new
    return found
