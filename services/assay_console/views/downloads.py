"""Reports and charts as files."""

import asyncio
import json

from starlette.exceptions import HTTPException
from starlette.responses import Response

from assay import export
from assay_console.visit import Visit
from assay_proto.v1.report_pb2 import Chart

_REPORTS = {
    "html": (export.html, "text/html"),
    "md": (export.markdown, "text/markdown"),
    "json": (export.json, "application/json"),
}
_CHARTS = {"svg": (export.chart_svg, "image/svg+xml"), "png": (export.chart_png, "image/png")}
# An image cannot read the style sheet, so these repeat its surface, text, line and accent.
_LIGHT = ("#ffffff", "#565e6b", "#e4e5e9", "#0b6b63")
_DARK = ("#15181d", "#a0a8b5", "#2a2f38", "#55cdbd")


def attachment(name: str) -> dict[str, str]:
    return {"content-disposition": f'attachment; filename="{name}"'}


async def report(visit: Visit) -> Response:
    if visit["format"] not in _REPORTS:
        raise HTTPException(404, f"A report can be had as {', '.join(_REPORTS)}.")
    write, media_type = _REPORTS[visit["format"]]
    run = await visit.run()
    text = await asyncio.to_thread(write, run, await visit.client.artifacts(run))
    return Response(text, media_type=media_type, headers=attachment(f"assay-run-{run.number}.{visit['format']}"))


async def chart(visit: Visit) -> Response:
    run, number = await visit.run(), int(visit["number"])
    if visit["format"] not in _CHARTS or not 1 <= number <= len(run.charts):
        raise HTTPException(404, "The run has no such chart.")
    draw, media_type = _CHARTS[visit["format"]]
    themed = _themed(run.charts[number - 1], *(_DARK if visit["theme"] == "dark" else _LIGHT))
    artifact = await visit.client.artifact(run.id, themed.evidence)
    try:
        image = await asyncio.to_thread(draw, themed, artifact.result)
    except export.ChartsUnavailable as error:
        raise HTTPException(501, str(error)) from None
    name = f"assay-run-{run.number}-chart-{number}.{visit['format']}"
    return Response(image, media_type=media_type, headers=attachment(name))


def _themed(chart: Chart, surface: str, text: str, line: str, accent: str) -> Chart:
    spec = json.loads(chart.spec)
    labels = {"labelColor": text, "titleColor": text, "labelFontSize": 11, "titleFontWeight": "normal"}
    spec["config"] |= {
        "background": surface,
        "mark": {"color": accent},
        "bar": {"cornerRadiusEnd": 3},
        "scale": {"bandPaddingInner": 0.3},
        "axis": {**labels, "gridColor": line, "domainColor": line, "ticks": False, "labelPadding": 6},
        "axisY": {"titlePadding": 14},
        "legend": labels,
        "title": {"color": text, "subtitleColor": text, "offset": 16},
    }
    return Chart(evidence=chart.evidence, spec=json.dumps(spec))
