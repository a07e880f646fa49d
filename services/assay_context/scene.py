"""A view with what is known of its source just now, and the way that its names are written and read."""

from dataclasses import dataclass

from rapidfuzz import process
from rapidfuzz.distance import OSA

from assay_context.snapshot import Head, Name, dotted
from assay_context.view import View
from assay_proto.v1.schema_pb2 import Entity
from assay_sql import identifiers
from assay_sql.dialects import DIALECTS
from assay_sql.tokens import fold

_LONGEST_NAME = 1000


@dataclass(frozen=True)
class Scene:
    view: View
    head: Head

    @property
    def noun(self) -> str:
        return self.head.traits.entity_noun or "table"

    def entity(self, name: Name) -> Entity:
        entity = self.view.entity(name)
        if (rows := self.head.estimates.get(name, -1)) >= 0:
            entity.estimated_rows = rows
        return entity

    def quote(self, name: str) -> str:
        dialect = self.head.traits.dialect
        return identifiers.quote(name, dialect) if dialect else name

    def folded(self, name: str) -> str:
        """An exact name as the engine compares it. SQLite ignores case even inside quotes."""
        rules = DIALECTS.get(self.head.traits.dialect)
        return fold(name, rules) if rules else name

    def label(self, name: Name) -> str:
        """As a statement would write it: bare only if nothing else can be meant."""
        alone = len(self.view.namesakes[name[1].casefold()]) == 1
        if not name[0] or (alone and [name[0]] == self.head.server.search_path[:1]):
            return self.quote(name[1])
        return f"{self.quote(name[0])}.{self.quote(name[1])}"

    def exactly(self, text: str) -> list[Name]:
        """What the engine would take a name for, if anything."""
        return self._found(self._readings(text)[:1])

    def resolve(self, text: str) -> list[Name]:
        """What a name must mean; failing that, all that it could be in another case or schema."""
        readings = self._readings(text)
        if found := self._found(readings):
            return found
        for schema, bare in readings:
            namesakes = self.view.namesakes.get(bare.casefold(), [])
            if found := [name for name in namesakes if schema.casefold() in ("", name[0].casefold())]:
                return found
        return []

    def _readings(self, text: str) -> list[Name]:
        """As SQL, then as `entities` lists give names: exact, and unquoted even where they hold dots."""
        text, dialect = text.strip()[:_LONGEST_NAME], self.head.traits.dialect
        splits = [(text[:at], text[at + 1 :]) for at, each in enumerate(text) if each == "."]
        return [*([identifiers.split_name(text, dialect)] if dialect else []), ("", text), *splits]

    def _found(self, readings: list[Name]) -> list[Name]:
        return [
            name
            for schema, bare in readings
            for where in ([schema] if schema else [*self.head.server.search_path, ""])
            for name in self.view.namesakes.get(bare.casefold(), [])
            if list(map(self.folded, name)) == [self.folded(where), self.folded(bare)]
        ][:1]

    def nearest(self, text: str, most: int = 3) -> list[Name]:
        bare = text[:_LONGEST_NAME].rpartition(".")[2].strip('"`[] ')
        found = [name for near in similar(bare, list(self.view.namesakes), most) for name in self.view.namesakes[near]]
        return sorted(found, key=lambda name: not text.casefold().startswith(dotted((name[0], ""))))[:most]


def similar(text: str, choices: list[str], most: int) -> list[str]:
    """The choices that differ from the text by a few letters, then those that contain it or that it contains."""
    text = text[:_LONGEST_NAME].casefold()
    close = process.extract(
        text, choices, scorer=OSA.normalized_similarity, processor=str.casefold, score_cutoff=0.6, limit=most
    )
    overlapping = [
        choice
        for choice in choices
        if min(len(text), len(choice)) >= 3 and (text in choice.casefold() or choice.casefold() in text)
    ]
    overlapping.sort(key=lambda choice: abs(len(choice) - len(text)))
    return list(dict.fromkeys([*(choice for choice, _, _ in close), *overlapping]))[:most]
