"""Infers structure from sampled documents and keys. No value is kept, nor any name that looks like one.

Names can be data: {"scores": {"ann@example.com": 3}}, or the key `8812:cart`. Such a name becomes `*`.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from typing import Any

from assay_proto.v1.schema_pb2 import Field

ANY = "*"
MAX_FIELDS = 500
MAX_PREFIXES = 100
_DEEPEST = 6
_ITEMS = 20
# Words, with at most one short number: `sha256`, `line_2`, but no id, date, address or full name.
_WORDS = re.compile(r"[$@]?[^\W\d](?:[^\W\d]|-){0,40}(?:\d{1,3}(?:[^\W\d]|-){0,20})?")
_SEGMENT = re.compile(r"[^:]*:")
_JSON_TYPES = {bool: "boolean", int: "number", float: "number", str: "string", dict: "object", list: "array"}

type Document = Mapping[str, Any]


def json_type(value: object) -> str:
    return _JSON_TYPES.get(type(value), "null")


def sample_note(what: str) -> str:
    return f"Fields are inferred from a sample of {what}, so others may exist. * stands for names that vary."


def infer_fields(
    documents: Sequence[Document], type_of: Callable[[Any], str] = json_type, *, likely_maps: bool = False
) -> list[Field]:
    """Nested fields are named by their path, as `items.sku`. Past MAX_FIELDS, the deepest are left out."""
    fields = sorted(_fields(documents, type_of, "", _DEEPEST, likely_maps), key=lambda field: field.name.count("."))
    return sorted(fields[:MAX_FIELDS], key=lambda field: field.name.split("."))


def _fields(
    objects: Sequence[Document], type_of: Callable[[Any], str], path: str, depth: int, likely_maps: bool = False
) -> Iterator[Field]:
    names = _field_names(objects, nested=bool(path), likely_maps=likely_maps)
    values = defaultdict(list)
    for each in objects:
        for name, value in each.items():
            values[name if name in names else ANY].append(value)
    for name, found in sorted(values.items()):
        items = [item for value in found if isinstance(value, list) for item in value[:_ITEMS]]
        inside = " | ".join(sorted(set(map(type_of, items))))
        types = {f"array<{inside}>" if isinstance(value, list) and inside else type_of(value) for value in found}
        # A sample cannot show that a field is always there.
        yield Field(name=path + name, type=" | ".join(sorted(types - {"null"})) or "null", nullable=True)
        if depth > 1 and (inner := [value for value in found + items if isinstance(value, Mapping)]):
            yield from _fields(inner, type_of, f"{path}{name}.", depth - 1)


def _field_names(objects: Sequence[Document], *, nested: bool, likely_maps: bool) -> set[str]:
    """The names that belong to the structure. Where the objects look like maps, only those that most of them have."""
    counts = Counter(name for each in objects for name in each)
    words = _words(counts, most_alike=4)
    lone = sum(count == 1 for count in counts.values())
    scattered = len(objects) > 1 and 2 * lone > len(counts) and (nested or lone > 10)
    sparse = nested and len(counts) > 10 and 4 * counts.total() < len(counts) * len(objects)
    if likely_maps or scattered or sparse or 2 * len(words) <= len(counts) or (nested and len(counts) > 100):
        return {name for name in words if counts[name] > max(1, len(objects) / 2)}
    return words


def _words(names: Iterable[str], most_alike: int) -> set[str]:
    """Those that read as words, bar a numbered series such as user1, user2, user3."""
    series = defaultdict(list)
    for name in filter(_WORDS.fullmatch, names):
        series[re.sub(r"\d+", "0", name)].append(name)
    return {name for alike in series.values() if len(alike) <= most_alike for name in alike}


def key_patterns(keys: Collection[str], depth: int = 1) -> dict[str, list[str]]:
    """Keys by their first `depth` segments, as `user:*`. A segment is shown only if it is a word that keys share."""
    groups: dict[str, list[str]] = {"": sorted(keys)}
    patterns = defaultdict(list)
    for _ in range(depth):
        deeper = defaultdict(list)
        for prefix, members in groups.items():
            segments = [_SEGMENT.match(key, len(prefix)) for key in members]
            shown = _shared_words(Counter(segment[0][:-1] for segment in segments if segment))
            for key, segment in zip(members, segments, strict=True):
                if segment and segment[0][:-1] in shown:
                    deeper[prefix + segment[0]].append(key)
                else:
                    patterns[prefix + ANY].append(key)
        groups = deeper
    return {**patterns, **{prefix + ANY: members for prefix, members in groups.items()}}


def _shared_words(counts: Counter[str]) -> set[str]:
    words = _words(counts, most_alike=1)
    # So many that they are more likely people or tenants than kinds of key, unless each leads a good share.
    least = 2 if len(words) <= MAX_PREFIXES else max(2, 2 * counts.total() / MAX_PREFIXES)
    return {word for word in words if counts[word] >= least}
