"""A snapshot as one connection's settings show it. Every answer is made from one, so none shows what is hidden."""

import threading
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple, Self

from assay_context.snapshot import Entry, Name, Snapshot, dotted
from assay_proto.v1.schema_pb2 import Entity
from assay_runtime.settings.connection import ConnectionSettings
from assay_sql.hiding import Hiding

if TYPE_CHECKING:
    from assay_context.ranking.index import Index

WITHHELD = "(hidden)"


class Lens(NamedTuple):
    """The settings that bear on what is shown."""

    hide: tuple[str, ...] = ()
    show: tuple[str, ...] = ()
    notes: tuple[tuple[str, str], ...] = ()
    glossary: tuple[tuple[str, str], ...] = ()

    @classmethod
    def of(cls, settings: ConnectionSettings) -> Self:
        return cls(settings.hide, settings.show, tuple(settings.notes.items()), tuple(settings.glossary.items()))


class View:
    """`earlier` is a view of the same source and lens, whose work on unchanged entities is taken over."""

    def __init__(self, snapshot: Snapshot, lens: Lens, earlier: Self | None = None) -> None:
        self.snapshot = snapshot
        self.lens = lens
        self.hiding = Hiding(lens.hide, lens.show)
        self._notes = {subject.casefold(): note for subject, note in lens.notes}
        self._index: Index | None = None
        self._inherited: Index | None = (earlier._index or earlier._inherited) if earlier else None
        self._indexing = threading.Lock()
        self.entries = snapshot.entries
        if lens.hide:
            self.entries = {name: entry for name, entry in self.entries.items() if not self.hiding.entity(*name)}

    @cached_property
    def names(self) -> list[Name]:
        return [name for name in self.snapshot.names if name in self.entries]

    @cached_property
    def namesakes(self) -> dict[str, list[Name]]:
        """Entities by their bare name, in any case."""
        found = defaultdict(list)
        for name in self.names:
            found[name[1].casefold()].append(name)
        return dict(found)

    @cached_property
    def unmatched_hide_entries(self) -> list[str]:
        entities = (entry.entity() for entry in self.snapshot.entries.values())
        return self.hiding.unmatched(entities) if self.lens.hide else []

    def index(self) -> Index:
        from assay_context.ranking.index import Index  # numpy is slow to load, and only ranking needs it

        with self._indexing:
            if self._index is None:
                fingerprints = {name: self.entries[name].fingerprint for name in self.names}
                self._index = Index(fingerprints, self._to_rank, self._inherited)
                self._inherited = None
            return self._index

    def entity(self, name: Name) -> Entity:
        """With the operator's notes, and only the foreign keys whose targets are shown."""
        entity = self._annotated(self.redacted(self.entries[name]))
        keys = [key for key in entity.foreign_keys if (key.target_schema, key.target_name) in self.entries]
        if len(keys) < len(entity.foreign_keys):
            entity.ClearField("foreign_keys")
            entity.foreign_keys.extend(keys)
        return entity

    def redacted(self, entry: Entry) -> Entity:
        """Hidden columns are marked, and lose whatever could quote one of their values."""
        entity = entry.entity()
        hidden = []
        for field in entity.fields:
            if self.hiding.column(entity.schema, entity.name, field.name):
                hidden.append(field.name)
                field.hidden = True
                field.ClearField("default_expression")
                field.ClearField("enum_labels")
        if hidden:
            _drop_nested(entity)
            _withhold_expressions(entity, hidden)
        return entity

    def _to_rank(self, name: Name) -> Entity:
        """Of what hiding takes away only enum labels are ranked, so most entities skip that work."""
        entity = self.entries[name].entity()
        labelled = any(field.enum_labels for field in entity.fields)
        return self._annotated(self.redacted(self.entries[name]) if labelled else entity)

    def _annotated(self, entity: Entity) -> Entity:
        if self._notes:
            subjects = list(dict.fromkeys([entity.name, dotted((entity.schema, entity.name))]))
            entity.comment = self._with_notes(entity.comment, subjects)
            for field in entity.fields:
                field.comment = self._with_notes(field.comment, [f"{subject}.{field.name}" for subject in subjects])
        return entity

    def _with_notes(self, comment: str, subjects: Sequence[str]) -> str:
        return "; ".join(filter(None, [*(self._notes.get(subject.casefold()) for subject in subjects), comment]))


def _drop_nested(entity: Entity) -> None:
    """What is inside a hidden part of a document is not even named, since its names may be data."""
    inside = tuple(f"{field.name}." for field in entity.fields if field.hidden and "object" in field.type)
    for place in reversed(range(len(entity.fields))):
        if entity.fields[place].name.startswith(inside):
            del entity.fields[place]


def _withhold_expressions(entity: Entity, hidden: Sequence[str]) -> None:
    # By substring, however the name is quoted: withholding too much is harmless.
    spellings = {spelling.casefold() for name in hidden for spelling in (name, name.replace('"', '""'))}
    columns = {field.name for field in entity.fields}

    def shown(text: str) -> str:
        return WITHHELD if text not in columns and any(name in text.casefold() for name in spellings) else text

    entity.partition_key = shown(entity.partition_key)
    for field in entity.fields:
        field.default_expression = shown(field.default_expression)
    for index in entity.indexes:
        index.predicate = shown(index.predicate)
        index.parts[:] = list(map(shown, index.parts))
