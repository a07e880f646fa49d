"""Writes one entity for a model to read, within a number of tokens.

film (~1000 rows): film_id integer PK, language_id integer -> language, length smallint /* minutes */
  likely joins, by name: studio_id -> studio.id
"""

import re
from collections.abc import Collection, Iterator, Sequence
from functools import cached_property

from assay.phrases import word
from assay_context.ranking.joins import Join
from assay_context.ranking.words import name_terms, prose_terms
from assay_context.scene import Scene
from assay_context.snapshot import Name
from assay_context.tokens import estimate
from assay_proto.v1.schema_pb2 import ENTITY_KIND_TABLE, EntityKind, Field

_MAX_LABELS = 24
_LONGEST_COMMENT = 400
_SHORTER_TYPES = {
    "character varying": "varchar",
    "timestamp with time zone": "timestamptz",
    "timestamp without time zone": "timestamp",
}
_LONG_TYPE = re.compile("|".join(_SHORTER_TYPES))


def one_line(text: str) -> str:
    """Line breaks and other unprintable characters become escapes, so that no name can pose as another line."""
    return text if text.isprintable() else "".join(each if each.isprintable() else repr(each)[1:-1] for each in text)


def remark(text: str, longest: int = _LONGEST_COMMENT) -> str:
    text = " ".join(text[: 4 * longest].split())
    return (text if len(text) <= longest else text[:longest] + "...").replace("*/", "* /")


class Block:
    """`detailed` adds nullability, defaults, unique keys and indexes. `beside` limits the joins given."""

    def __init__(
        self, scene: Scene, name: Name, asked: Collection[str], beside: Collection[Name] | None, detailed: bool = False
    ) -> None:
        self._scene = scene
        self._asked = asked
        self._detailed = detailed
        self.entity = entity = scene.entity(name)
        hidden = {field.name for field in entity.fields if field.hidden}
        self._joins = [
            join
            for join in scene.view.index().joins[name]
            if (beside is None or join.target in beside) and not (join.inferred and hidden.intersection(join.fields))
        ]
        # A declared key of one column is written beside that column, which saves naming it again.
        self._references = {
            join.fields[0]: join
            for join in self._joins
            if len(join.fields) == 1 and not join.inferred and join.fields[0] not in hidden
        }
        self._primary = next((list(key.fields) for key in entity.keys if key.primary), [])
        self._label = scene.label(name)

    @cached_property
    def whole(self) -> str:
        return self._text([self._column(field, True) for field in self.entity.fields], self._notes(), _LONGEST_COMMENT)

    @cached_property
    def cost(self) -> int:
        return estimate(self.whole)

    def within(self, tokens: int) -> str:
        """As much as fits, or nothing. Comments that the question does not touch go first, then such columns."""
        if self.cost <= tokens:
            return self.whole
        fields = self.entity.fields
        notes = self._notes()
        while notes and estimate(self._text([], notes, tokens // 2)) > tokens * 0.6:
            notes.pop()
        left = tokens - estimate(self._text([], notes, tokens // 2))
        if left < 0:
            return ""
        relevance = list(map(self._relevance, fields))
        order = sorted(range(len(fields)), key=lambda place: -relevance[place])
        touched = [place for place in order if relevance[place]]
        columns: dict[int, str] = {}
        for places, commented in [(touched, False), (touched[:8], True), (order, False), (order, True)]:
            for place in places:
                if left > 0 and (place in columns) == commented:
                    text = self._column(fields[place], commented)
                    extra = _cost(text) - (_cost(columns[place]) if commented else 0)
                    if extra <= left:
                        columns[place], left = text, left - extra
        return self._text([columns[place] for place in sorted(columns)], notes, tokens // 2)

    def _relevance(self, field: Field) -> float:
        terms = name_terms(field.name)
        named = sum(term in self._asked for term in terms) / max(len(terms), 1)
        described = any(term in self._asked for term in prose_terms(" ".join([field.comment, *field.enum_labels])))
        keyed = field.name in self._primary or any(field.name in join.fields for join in self._joins)
        return 0 if field.hidden else 2 * named + 0.5 * described + 1.5 * keyed

    def _text(self, columns: Sequence[str], notes: Sequence[str], longest_comment: int) -> str:
        entity = self.entity
        if omitted := len(entity.fields) - len(columns):
            columns = [*columns, f"... {omitted} more columns"]
        facts = ", ".join(self._facts())
        comment = remark(entity.comment, min(longest_comment, _LONGEST_COMMENT))
        head = self._label + (f" ({facts})" if facts else "") + (f" /* {comment} */" if comment else "")
        return "".join(one_line(line) + "\n" for line in [f"{head}: {', '.join(columns)}".rstrip(), *notes])

    def _facts(self) -> Iterator[str]:
        entity = self.entity
        if entity.partition_key:
            yield f"partitioned by {entity.partition_key}, {entity.partition_count} partitions"
        elif entity.kind and entity.kind != ENTITY_KIND_TABLE:
            yield word(EntityKind, entity.kind)
        if entity.extension:
            yield f"of extension {entity.extension}"
        if entity.HasField("estimated_rows"):
            yield f"~{entity.estimated_rows} rows"

    def _column(self, field: Field, commented: bool) -> str:
        name = self._scene.quote(field.name)
        if field.hidden:
            return f"{name} HIDDEN"
        words = [name, self._type(field), "PK" if self._primary == [field.name] else ""]
        if self._detailed:
            words.append("" if field.nullable else "NOT NULL")
            words.append(field.default_expression and f"DEFAULT {remark(field.default_expression)}")
        if join := self._references.get(field.name):
            same_name = join.target_fields == join.fields
            words.append(f"-> {self._scene.label(join.target) if same_name else self._target(join)}")
        # A comment that only spells the name out tells a model nothing.
        if commented and field.comment and name_terms(field.comment[:200]) != name_terms(field.name):
            words.append(f"/* {remark(field.comment)} */")
        return " ".join(filter(None, words))

    def _type(self, field: Field) -> str:
        if not field.enum_labels:
            return _LONG_TYPE.sub(lambda match: _SHORTER_TYPES[match[0]], field.type)
        labels = list(field.enum_labels)
        if len(labels) > _MAX_LABELS and not self._detailed:
            labels.sort(key=lambda label: not any(term in self._asked for term in name_terms(label)))
            del labels[_MAX_LABELS:]
        listed = ["'" + label.replace("'", "''") + "'" for label in labels]
        if more := len(field.enum_labels) - len(labels):
            listed.append(f"... {more} more")
        return f"enum({','.join(listed)})" + ("[]" if field.type.endswith("[]") else "")

    def _notes(self) -> list[str]:
        """The lines under the columns, those that can least be spared first."""
        entity = self.entity
        joins = [join for join in self._joins if join not in self._references.values()]
        notes = {
            "note": [remark(entity.note)] if entity.note else [],
            "joins": [self._join(join) for join in joins if not join.inferred],
            "likely joins, by name": [self._join(join) for join in joins if join.inferred],
            "PK": [self._names(self._primary)] if len(self._primary) > 1 else [],
        }
        if self._detailed:
            notes["unique"] = [self._names(key.fields) for key in entity.keys if not key.primary]
            notes["indexes"] = list(self._indexes())
        return [f"  {title}: {'; '.join(items)}" for title, items in notes.items() if items]

    def _join(self, join: Join) -> str:
        return f"{self._names(join.fields)} -> {self._target(join)}"

    def _target(self, join: Join) -> str:
        dot = "." if len(join.fields) == 1 else ""
        return f"{self._scene.label(join.target)}{dot}{self._names(join.target_fields)}"

    def _indexes(self) -> Iterator[str]:
        columns = {field.name for field in self.entity.fields}
        for index in self.entity.indexes:
            parts = ", ".join(self._scene.quote(part) if part in columns else part for part in index.parts)
            words = [self._scene.quote(index.name), "UNIQUE" * index.unique, index.method, f"({parts})"]
            yield " ".join(filter(None, [*words, index.predicate and f"WHERE {index.predicate}"]))

    def _names(self, names: Sequence[str]) -> str:
        listed = ", ".join(map(self._scene.quote, names))
        return listed if len(names) == 1 else f"({listed})"


def _cost(column: str) -> int:
    return estimate(one_line(column) + ", ")
