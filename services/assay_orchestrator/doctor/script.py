"""Fills the engine's statement patterns to make a role that reads what is not hidden, and nothing else."""

from collections.abc import Mapping, Sequence

from assay_orchestrator.doctor.exposure import Exposure
from assay_proto.v1.schema_pb2 import Entity
from assay_sql.identifiers import qualified, quote


def grant_script(patterns: Mapping[str, str], entities: Sequence[Entity], exposure: Exposure, dialect: str) -> str:
    """Each table is granted by name. A grant on a whole schema would take in its partitions and views too."""
    lines = [patterns["opening"]]
    schemas = set()
    for entity in sorted(entities, key=lambda entity: (entity.schema, entity.name)):
        columns = exposure.shown(entity)
        if not columns:
            continue
        if entity.schema not in schemas:
            schemas.add(entity.schema)
            lines += ["", patterns["grant_schema"].format(schema=quote(entity.schema, dialect))]
        # Where the present role has column grants, the entity lacks the columns that it may not read.
        whole = len(columns) == len(entity.fields) and (entity.schema, entity.name) in exposure.readable
        lines.append(
            patterns["grant_table" if whole else "grant_columns"].format(
                table=qualified(entity.schema, entity.name, dialect),
                columns=", ".join(quote(column, dialect) for column in columns),
            )
        )
    return "\n".join([*lines, patterns["closing"], ""])
