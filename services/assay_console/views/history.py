"""The runs that the caller may see."""

from starlette.responses import Response

from assay_console.listing import choices, chosen, paged
from assay_console.visit import Visit
from assay_proto.v1.run_pb2 import ProgressState, RunState, Verdict


async def page(visit: Visit) -> Response:
    runs = visit.client.runs(
        connection=visit["connection"],
        actor=visit["actor"].strip(),
        state=chosen(visit, "state", RunState),
        verdict=chosen(visit, "verdict", Verdict),
        material_progress=chosen(visit, "progress", ProgressState),
        page_size=200,
    )
    connections = await visit.client.connections()
    return visit.page("history", page=await paged(visit, runs), connections=connections, choices=choices)
