"""A run in the rail, and its evidence and charts in the panel."""

from importlib.util import find_spec

from starlette.exceptions import HTTPException
from starlette.responses import Response

from assay_console.listing import chosen
from assay_console.visit import Visit
from assay_proto.v1.run_pb2 import Mode


async def start(visit: Visit) -> Response:
    mode = chosen(visit, "mode", Mode)
    run = await visit.client.start(
        visit["objective"],
        connection=visit["connection"],
        mode=mode,
        workflow=visit["workflow"] if mode == Mode.MODE_AGENT else "",
        parent_run_id=visit["parent"],
        request_id=visit["request"],
    )
    return visit.page("run", 201, run=run)


async def rail(visit: Visit) -> Response:
    return visit.page("run", run=await visit.run())


async def control(visit: Visit) -> Response:
    """The event stream shows what comes of it."""
    match visit["action"]:
        case "pause":
            await visit.client.pause(visit["run"])
        case "resume":
            await visit.client.resume(visit["run"], visit["note"])
        case "cancel":
            await visit.client.cancel(visit["run"])
        case _:
            raise HTTPException(400, "action must be pause, resume or cancel.")
    return Response(status_code=204)


async def evidence(visit: Visit) -> Response:
    """With the cells that one claim rests on marked, or without `claim`, those of every claim."""
    artifact = await visit.client.artifact(visit["run"], visit["evidence"])
    run = await visit.run()
    cited = next(each for each in run.evidence if each.artifact_id == artifact.id)
    claims = [claim for number, claim in enumerate(run.report.claims) if visit["claim"] in ("", str(number))]
    cells = (cell for claim in claims for match in claim.matches for cell in match.cells)
    marked = {(cell.row, cell.column) for cell in cells if cell.evidence == cited.id}
    return visit.page("evidence", run=run, evidence=cited, result=artifact.result, marked=marked)


async def charts(visit: Visit) -> Response:
    return visit.page("charts", run=await visit.run(), drawable=bool(find_spec("vl_convert")))
