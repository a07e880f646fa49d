"""Turns a connection's privileges and schema into findings and a grant script."""

from collections.abc import Iterator, Sequence

from assay_orchestrator.doctor.exposure import Exposure
from assay_orchestrator.doctor.personal import looks_personal
from assay_orchestrator.doctor.script import grant_script
from assay_proto.internal.v1.gate_service_pb2 import Settlement
from assay_proto.v1.connection_pb2 import Connection
from assay_proto.v1.database_service_pb2 import (
    FINDING_LEVEL_ERROR,
    FINDING_LEVEL_OK,
    FINDING_LEVEL_WARNING,
    CheckConnectionResponse,
    Finding,
)
from assay_proto.v1.schema_pb2 import Entity
from assay_runtime.settings.connection import ConnectionSettings

LEVELS = {"ok": FINDING_LEVEL_OK, "warning": FINDING_LEVEL_WARNING}
MAX_NAMES = 30


def check_connection(
    connection: Connection, settings: ConnectionSettings, privileges: Settlement, entities: Sequence[Entity]
) -> CheckConnectionResponse:
    """`entities` are as context gives them: hidden tables are absent, and hidden columns are marked."""
    result = privileges.artifact.result
    rows = [(kind.text, text.text) for kind, text in (row.cells for row in result.rows)]
    facts = dict(rows)
    findings = [_reach(connection, privileges)]
    findings += [Finding(level=LEVELS[kind], text=text) for kind, text in rows if kind in LEVELS]
    own = [entity for entity in entities if not entity.extension]  # an extension makes its own grants
    exposure = Exposure(settings, facts, own)

    script = ""
    if result.truncated:  # a script from part of the facts could grant a view over a hidden column
        text = "There is no grant script, as the privileges do not fit the connection's limits. Raise result_bytes."
        findings.append(Finding(level=FINDING_LEVEL_WARNING, text=text))
    elif exposure.readable and not entities:  # a script would revoke every grant, and make none
        findings.append(Finding(level=FINDING_LEVEL_WARNING, text="There is no grant script, as no table is known."))
    elif "grant_table" in facts:
        findings += _hiding_findings(exposure, own)
        script = grant_script(facts, own, exposure, connection.traits.dialect)

    personal = [
        (entity.schema, entity.name, column)
        for entity in own
        for column in exposure.shown(entity)
        if looks_personal(entity.name, column)
    ]
    findings += _warn("These readable columns look personal. Add to `hide` any that a model must not see", personal)
    return CheckConnectionResponse(findings=findings, grant_script=script)


def _reach(connection: Connection, privileges: Settlement) -> Finding:
    if privileges.HasField("artifact"):
        return Finding(level=FINDING_LEVEL_OK, text=f"Connected to {connection.traits.engine}.")
    if privileges.HasField("denial"):
        return Finding(level=FINDING_LEVEL_WARNING, text=f"The role was not checked. {privileges.denial.message}")
    return Finding(level=FINDING_LEVEL_ERROR, text=f"The connection does not work: {privileges.failure.message}")


def _hiding_findings(exposure: Exposure, entities: Sequence[Entity]) -> Iterator[Finding]:
    yield from _warn(
        "Only the gate keeps this role from hidden data. The grant script has the database enforce that too, for",
        exposure.readable_secrets(),
    )
    yield from _warn(
        "Every role can read hidden data, whatever the script grants. Revoke SELECT from PUBLIC on",
        exposure.public_secrets(),
    )
    yield from _warn(
        "The grant script leaves these out, as they could show hidden data",
        [(entity.schema, entity.name) for entity in entities if entity.fields and not exposure.shown(entity)],
    )


def _warn(text: str, names: Sequence[tuple[str, ...]]) -> Iterator[Finding]:
    if names:
        listed = ", ".join(".".join(filter(None, name)) for name in sorted(names)[:MAX_NAMES])
        more = f" and {len(names) - MAX_NAMES:,} more" if len(names) > MAX_NAMES else ""
        yield Finding(level=FINDING_LEVEL_WARNING, text=f"{text}: {listed}{more}.")
