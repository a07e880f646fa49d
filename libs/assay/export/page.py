"""A run as one HTML file that has no script and loads nothing."""

import re
from collections.abc import Iterator, Mapping
from functools import cache
from typing import TYPE_CHECKING

from assay.export import wording
from assay.export.charts import ChartsUnavailable, chart_svg
from assay.export.data import NUMBER
from assay_proto.v1.report_pb2 import CellReference, Chart, Claim, Support
from assay_proto.v1.result_pb2 import Artifact, Result
from assay_proto.v1.run_pb2 import Run

if TYPE_CHECKING:
    from jinja2 import Environment, Template


def html(run: Run, artifacts: Mapping[str, Artifact]) -> str:
    return _template().render(
        run=run,
        artifacts=artifacts,
        matched=wording.matched_cells(run),
        charts=[(chart, *_drawn(chart, artifacts.get(chart.evidence))) for chart in run.charts],
    )


def html_templates(package: str, folder: str) -> Environment:
    """Templates that escape every value, and spell out whatever in it would act."""
    from jinja2 import Environment, PackageLoader, StrictUndefined

    environment = Environment(
        loader=PackageLoader(package, folder),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: wording.printable(value) if type(value) is str else value,
    )
    environment.globals.update(wording=wording, pieces=pieces, numeric=numeric, Support=Support)
    return environment


@cache
def _template() -> Template:
    return html_templates("assay.export", ".").get_template("page.html.j2")


def _drawn(chart: Chart, artifact: Artifact | None) -> tuple[str, str]:
    """The chart as SVG, or why there is none."""
    if artifact is None:
        return "", "The rows of this chart are not included."
    try:
        return chart_svg(chart, artifact.result), ""
    except ChartsUnavailable as error:
        return "", str(error)


def pieces(claim: Claim) -> Iterator[tuple[str, CellReference | None]]:
    """The claim's text in order, each figure with the first cell that it rests on."""
    position = 0
    for match in claim.matches:
        found = re.compile(rf"(?<![\w.]){re.escape(match.figure)}(?![.,]?\d)").search(claim.text, position)
        if found and match.cells:
            yield claim.text[position : found.start()], None
            yield found[0], match.cells[0]
            position = found.end()
    yield claim.text[position:], None


def numeric(result: Result) -> list[bool]:
    return [
        all(NUMBER.fullmatch(row.cells[column].text or "0") for row in result.rows)
        for column in range(len(result.columns))
    ]
