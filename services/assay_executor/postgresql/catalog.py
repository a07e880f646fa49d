"""Looks up the names in a statement, for the gate to judge it by.

It reads only pg_catalog, so it waits for no lock on a user's table. Plain tables and functions take one query; views,
partitions and generated columns take more.
"""

import json
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any

from assay_executor.postgresql import wire
from assay_proto.internal.v1.catalog_pb2 import CatalogFacts, CatalogNames, ColumnFacts, RelationFacts, RelationName
from assay_sql.hiding import is_credential

type Row = dict[str, Any]


async def look_up(connection: wire.Connection, names: CatalogNames) -> CatalogFacts:
    functions, rows = await _find(connection, names)
    relations: dict[int, RelationFacts] = {}
    uses: list[tuple[int, Row]] = []
    wanted = {function["returns"] for function in functions if function["returns"]}
    while True:
        relations |= {row["oid"]: _relation(row) for row in rows}
        if linked := [row["oid"] for row in rows if row["linked"]]:
            uses += await _link(connection, linked, relations)
        if not (wanted := (wanted | {use["oid"] for _, use in uses}) - relations.keys()):
            break
        _, rows = await _find(connection, CatalogNames(), wanted)
        assert rows, "one snapshot holds all that its catalog refers to"

    for oid, use in uses:
        relations[oid].uses.add(relation=_name(relations[use["oid"]]), columns=use["columns"], whole=use["whole"])
    facts = CatalogFacts(relations=relations.values())
    for function in functions:
        returns = relations.get(function.pop("returns"))
        facts.functions.add(**function, returns=returns and _name(returns))
    if names.settings or any(relation.schema == "pg_catalog" for relation in facts.relations):
        settings = await (await connection.execute(_sql("settings"))).fetchall()
        facts.secret_settings.extend(name for name, secret in settings if secret or is_credential(name))
    return facts


async def _find(
    connection: wire.Connection, names: CatalogNames, oids: Iterable[int] = ()
) -> tuple[list[Row], list[Row]]:
    """Functions and relations, in one round trip."""
    parameters = {
        "functions": list(names.functions),
        "names": [*(relation.name for relation in names.relations), *names.analyzed],
        "schemas": [relation.schema for relation in names.relations],
        "analyzed": list(names.analyzed),
        "oids": sorted(oids),
    }
    found = await wire.kept_query(connection, _look_up(), json.dumps(parameters, ensure_ascii=False))
    functions, relations = json.loads(found)
    return functions or [], relations or []


async def _link(
    connection: wire.Connection, oids: list[int], relations: dict[int, RelationFacts]
) -> list[tuple[int, Row]]:
    """Fill in kin and generated columns, and give what each relation is built on."""
    uses: list[tuple[int, Row]] = []
    for oid, kin, generated, used in await (await connection.execute(_sql("links"), {"oids": oids})).fetchall():
        relations[oid].kin.extend(RelationName(schema=schema, name=name) for schema, name in kin)
        columns = {column.name: column for column in relations[oid].columns}
        for made, source in generated:
            columns[made].derived_from.append(source)
        uses += [(oid, use) for use in used or ()]
    return uses


def _relation(row: Row) -> RelationFacts:
    columns = [ColumnFacts(name=name) for name in row["columns"]]
    return RelationFacts(schema=row["schema"], name=row["name"], visible=row["visible"], columns=columns)


def _name(relation: RelationFacts) -> RelationName:
    return RelationName(schema=relation.schema, name=relation.name)


@cache
def _look_up() -> str:
    return _sql("look_up").format(functions=_sql("functions"), relations=_sql("relations"))


@cache
def _sql(name: str) -> str:
    return (Path(__file__).parent / "catalog_sql" / f"{name}.sql").read_text()
