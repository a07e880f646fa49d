"""The workspace: its page, its schema browser, its editor's reads, and the modes that its rail can offer."""

from starlette.exceptions import HTTPException
from starlette.responses import RedirectResponse, Response

from assay import AssayError
from assay_console.listing import first
from assay_console.visit import Visit
from assay_proto.v1.connection_pb2 import Connection
from assay_proto.v1.run_service_pb2 import Capability
from assay_proto.v1.schema_pb2 import Entity

_SHOWN_ENTITIES = 100
_SCANNED_ENTITIES = 1000
_WORKFLOWS = ("investigation", "analysis", "optimization", "assessment", "operations", "checkup")


async def page(visit: Visit) -> Response:
    if visit.caller and visit.caller.roles == ["auditor"] and not visit["run"]:  # who can ask nothing
        return RedirectResponse("/audit", 303)
    connections = await visit.client.connections()
    run = await visit.run() if visit["run"] else None
    if run:  # which can be read even where its connection is gone
        connection = next(
            (each for each in connections if each.name == run.connection), Connection(name=run.connection)
        )
    else:
        connection = _named(connections, visit["connection"])
    return visit.page("workspace", connections=connections, connection=connection, run=run, workflows=_WORKFLOWS)


async def schema(visit: Visit) -> Response:
    connection, search = _named(await visit.client.connections(), visit["connection"]), visit["search"].strip()
    name = connection.name
    grounding = None if search else (await visit.client.snapshot(connection=name)).grounding
    ranked = visit.client.entities(connection=name, search=search, page_size=_SHOWN_ENTITIES)
    found = await first(ranked, _SHOWN_ENTITIES)
    scanned = 0
    if search and not found:  # ranking goes by words, and this may be half of one
        listed = await first(visit.client.entities(connection=name, page_size=_SCANNED_ENTITIES), _SCANNED_ENTITIES)
        found = [entity for entity in listed if _spells(entity, search.casefold())][:_SHOWN_ENTITIES]
        scanned = len(listed)
    cut = scanned if scanned == _SCANNED_ENTITIES else 0
    return visit.page("schema", entities=found, grounding=grounding, traits=connection.traits, scan_cut_at=cut)


async def query(visit: Visit) -> Response:
    response = await visit.client.query(visit["statement"], connection=visit["connection"])
    return visit.page("answer", response=response, title="Result")


async def explain(visit: Visit) -> Response:
    analyze = bool(visit["analyze"])
    response = await visit.client.explain(visit["statement"], connection=visit["connection"], analyze=analyze)
    return visit.page("answer", response=response, title="Measured plan" if analyze else "Estimated plan")


async def modes(visit: Visit) -> Response:
    """Why agent mode cannot be had, or nothing. It is asked when someone chooses that mode, as a probe costs tokens."""
    connection = _named(await visit.client.connections(), visit["connection"])
    if not connection.agent:
        return visit.page(
            "modes", reason=f"Agent mode is off for {connection.name}, or is not open to you.", plans=True
        )
    if visit["workflow"] == "checkup":
        return Response()
    if not connection.traits.runs_statements and visit["workflow"] != "operations":
        reason = f"Assay runs no drafted statement on {connection.traits.engine}. Operations and a checkup are open."
        return visit.page("modes", reason=reason, plans=True)
    if not visit.site.config.current.model.probe:
        return Response()
    try:
        seen = await visit.client.probe_model()
    except AssayError as error:
        if error.reason != "NO_MODEL":
            raise
        return visit.page("modes", reason="No model is set. A checkup needs none.", plans=False)
    if Capability.CAPABILITY_ABSENT in (seen.tool_calling, seen.structured_arguments):
        return visit.page("modes", reason=f"{seen.model} failed its probe. {seen.message}", plans=True)
    return Response()


def _spells(entity: Entity, part: str) -> bool:
    return any(part in name.casefold() for name in (entity.name, *(field.name for field in entity.fields)))


def _named(connections: list[Connection], name: str) -> Connection:
    for connection in connections:
        if name in ("", connection.name):
            return connection
    missing = f"There is no connection {name}." if name else "No connection is open to you."
    raise HTTPException(404, f"{missing} Connections are set in the configuration file, or with --db.")
