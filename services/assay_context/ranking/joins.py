"""How entities join: by their foreign keys or, where an entity declares none, by what its columns are called."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import takewhile
from typing import NamedTuple

from assay_context.ranking.words import name_terms
from assay_context.snapshot import Name
from assay_proto.v1.schema_pb2 import ENTITY_KIND_MATERIALIZED_VIEW, ENTITY_KIND_VIEW, Entity

# How the names of keys end.
_KEY_ENDINGS = ("id", "key", "code", "no", "num", "number", "nr", "sk", "pk", "fk", "ref")
_VIEWS = (ENTITY_KIND_VIEW, ENTITY_KIND_MATERIALIZED_VIEW)


class Join(NamedTuple):
    fields: tuple[str, ...]
    target: Name
    target_fields: tuple[str, ...]
    inferred: bool = False


class _Reference(NamedTuple):
    column: str
    # The aliases that it could be, likeliest first.
    spellings: Sequence[str]
    # Set where the name alone is too little to go by: `category` may hold a category's id, or its name.
    required_type: str | None


class Ends(NamedTuple):
    """What one entity brings to joins, whatever the others are."""

    declared: Sequence[Join]
    # Its key column, and what a column that refers to it may be called, each with how telling that name is.
    key: str
    key_type: str
    aliases: Mapping[str, int]
    references: Sequence[_Reference]


def ends(entity: Entity) -> Ends:
    declared = [
        Join(tuple(key.fields), (key.target_schema, key.target_name), tuple(key.target_fields))
        for key in entity.foreign_keys
    ]
    columns = {field.name: terms for field in entity.fields if (terms := name_terms(field.name))}
    # In `o_orderkey, o_custkey, o_total` the prefix says only whose column it is.
    places = zip(*(terms[:-1] for terms in columns.values()), strict=False)
    prefix = len(list(takewhile(lambda words: len(words) > 2 and len(set(words)) == 1, places)))
    types = {field.name: field.type for field in entity.fields}
    key = "" if entity.kind in _VIEWS else _key(entity, columns)
    aliases = _aliases(name_terms(entity.name), columns[key], prefix) if key else {}
    references = [
        _Reference(name, _spellings(terms, prefix), None if _is_key(terms) else types[name])
        for name, terms in ({} if declared else columns).items()
    ]
    return Ends(declared, key, types.get(key, ""), aliases, references)


def _key(entity: Entity, columns: Mapping[str, tuple[str, ...]]) -> str:
    """The one column that others would refer to, if there is one."""
    likely: list[Sequence[str]] = [key.fields for key in entity.keys if key.primary]
    likely += [[name] for name, terms in columns.items() if terms in (("id",), (*name_terms(entity.name), "id"))]
    likely += [key.fields for key in entity.keys]
    likely += [[name] for name in columns if _is_initialled(name_terms(entity.name), columns[name])]
    likely += [[name] for name in list(columns)[:1] if _is_key(columns[name])]
    return likely[0][0] if likely and len(likely[0]) == 1 and likely[0][0] in columns else ""


def _aliases(table: tuple[str, ...], key: tuple[str, ...], prefix: int) -> dict[str, int]:
    aliases = {}
    for start in (0, prefix, max(prefix - 1, 0)):
        if (alias := "".join(key[start:])) not in _KEY_ENDINGS and (_is_key(key) or len(key) > 1):
            # `film_id` is the key of `film` sooner than that of `film_text`.
            aliases[alias] = 1 + ("".join(table)[:1] == alias[:1]) + (alias[:3] in "".join(table))
    if _is_initialled(table, key):
        aliases["".join(key)] = 3
    for start in range(len(table)):
        for ending in (key[-1], "id", *([""] if start == 0 else [])):
            alias = "".join(table[start:]) + ending
            aliases[alias] = max(aliases.get(alias, 0), 4 if start == 0 else 2)
    return aliases


def _is_initialled(table: tuple[str, ...], column: tuple[str, ...]) -> bool:
    """`pid` is the key of `publication`, and not of `publication_keyword`."""
    return len(table) == 1 and "".join(column) == f"{table[0][:1]}id"


def _spellings(terms: tuple[str, ...], prefix: int) -> list[str]:
    """`billing_address_id` may be a `billing_address_id` or an `address_id`."""
    starts = {0, prefix, *(range(len(terms) - 1) if _is_key(terms) else ())}
    return ["".join(terms[start:]) for start in sorted(starts)]


def _is_key(terms: tuple[str, ...]) -> bool:
    return terms[-1] in _KEY_ENDINGS or terms[-1].endswith(("id", "key", "code"))


def joins(entities: Mapping[Name, Ends]) -> dict[Name, list[Join]]:
    """Each entity's joins. A name is trusted only within its schema, and only if one entity has it best."""
    claims: dict[str, dict[str, tuple[int, Name | None]]] = defaultdict(dict)
    for name, own in entities.items():
        owners = claims[name[0]]
        for alias, strength in own.aliases.items():
            best, _ = owners.get(alias, (0, None))
            if strength >= best:
                owners[alias] = strength, name if strength > best else None

    def inferred(name: Name) -> Iterator[Join]:
        owners = claims[name[0]]
        for column, spellings, required_type in entities[name].references:
            target = next((owners[spelling][1] for spelling in spellings if spelling in owners), None)
            if target and target != name and required_type in (None, entities[target].key_type):
                yield Join((column,), target, (entities[target].key,), inferred=True)

    return {
        name: [*(join for join in own.declared if join.target in entities), *inferred(name)]
        for name, own in entities.items()
    }
