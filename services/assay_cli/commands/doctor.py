"""assay doctor"""

from collections.abc import AsyncIterator

from assay import AssayError, Client
from assay_cli import terminal
from assay_cli.command import Exit, application, command
from assay_cli.flags import Json
from assay_cli.place import ModelFlags, Place
from assay_cli.views.layout import MARKS, code, item
from assay_proto.v1.database_service_pb2 import FINDING_LEVEL_ERROR as ERROR
from assay_proto.v1.database_service_pb2 import FINDING_LEVEL_OK as OK
from assay_proto.v1.database_service_pb2 import FINDING_LEVEL_WARNING as WARNING
from assay_proto.v1.database_service_pb2 import CheckConnectionResponse as Check
from assay_proto.v1.database_service_pb2 import Finding
from assay_proto.v1.run_service_pb2 import Capability, ProbeModelResponse

app = application()

_TONES = {OK: "good", WARNING: "warn", ERROR: "bad"}


@command(app)
async def doctor(place: Place, model: ModelFlags, as_json: Json = False) -> Exit:
    """Check the store, the model and each connection, and print the grants that a role needs.

    Exits with 1 if something does not work. A warning alone does not count.
    """
    healthy = True
    async with place.open(model, needs_database=False) as client:
        async for subject, check in _checks(client, place.connection_name):
            healthy &= all(finding.level != ERROR for finding in check.findings)
            if as_json:
                terminal.emit({"subject": subject, **terminal.as_data(check)})
            else:
                _show(subject, check)
    return Exit.OK if healthy else Exit.ERROR


async def _checks(client: Client, connection: str) -> AsyncIterator[tuple[str, Check]]:
    yield "Store", Check(findings=[await _store(client)])
    yield "Model", Check(findings=[await _model(client)])
    names = [connection] if connection else [each.name for each in await client.connections()]
    if not names:
        yield "Connections", Check(findings=[Finding(level=WARNING, text="There are none. Give --db or --config.")])
    for name in names:
        try:
            check = await client.check_connection(connection=name)
        except AssayError as error:
            check = Check(findings=[Finding(level=ERROR, text=error.message)])
        yield f"Connection {name}", check


async def _store(client: Client) -> Finding:
    try:
        await anext(client.runs(page_size=1), None)
        await anext(client.records(page_size=1), None)
    except AssayError as error:
        return Finding(level=ERROR, text=error.message)
    return Finding(level=OK, text="Runs and audit records can be read.")


async def _model(client: Client) -> Finding:
    try:
        return probe_finding(await client.probe_model(refresh=True))
    except AssayError as error:
        return Finding(level=WARNING if error.reason == "NO_MODEL" else ERROR, text=error.message)


def probe_finding(probe: ProbeModelResponse) -> Finding:
    seen = {
        "tool calling": probe.tool_calling,
        "structured arguments": probe.structured_arguments,
        "streaming": probe.streaming,
    }
    if not probe.tool_calling:
        return Finding(level=ERROR, text=f"{probe.model}: {probe.message}")
    present = [name for name, capability in seen.items() if capability == Capability.CAPABILITY_PRESENT]
    if len(present) == len(seen):
        return Finding(level=OK, text=f"{probe.model} showed {', '.join(present)}.")
    lacking = ", ".join(name for name in seen if name not in present)
    return Finding(level=WARNING, text=f"{probe.model} did not show {lacking}. {probe.message}")


def _show(subject: str, check: Check) -> None:
    lines = [terminal.styled((subject, "bold"))]
    for finding in check.findings:
        tone = _TONES.get(finding.level, "note")
        lines += item(MARKS[tone], finding.text, terminal.width(), tone)
    if check.grant_script:
        lines += [
            terminal.styled("\n  A role with no more than Assay needs (not executed):"),
            *code(check.grant_script),
        ]
    terminal.show(*lines, "")
