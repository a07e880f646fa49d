"""Templates. Every value is escaped, and none is ever marked safe."""

from base64 import b64encode

from jinja2 import Environment, PackageLoader, StrictUndefined
from starlette.responses import HTMLResponse

from assay import export, timeline
from assay.export import wording
from assay.export.page import numeric, pieces
from assay_proto.v1.audit_service_pb2 import Decision, RecordKind
from assay_proto.v1.report_pb2 import NameCheck, StatementKind, Support
from assay_proto.v1.result_pb2 import DenialReason, Outcome, Result
from assay_proto.v1.run_pb2 import MaterialKind, Mode, ProgressState, RunState, Verdict
from assay_proto.v1.schema_pb2 import EntityKind, Freshness

_ENUMS = (
    *(Decision, DenialReason, EntityKind, Freshness, MaterialKind, Mode, NameCheck, Outcome, ProgressState),
    *(RecordKind, RunState, StatementKind, Support, Verdict),
)


def _csv_link(result: Result) -> str:
    """The file travels in the page, so that saving it runs no statement again."""
    return f"data:text/csv;charset=utf-8;base64,{b64encode(export.csv(result).encode()).decode()}"


_environment = Environment(
    loader=PackageLoader("assay_console"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    finalize=lambda value: wording.printable(value) if type(value) is str else value,
)
_environment.globals.update({enum.DESCRIPTOR.name: enum for enum in _ENUMS})
_environment.globals.update(
    word=timeline.word, counted=timeline.counted, wording=wording, pieces=pieces, numeric=numeric, csv_link=_csv_link
)


def render(template: str, /, **values: object) -> str:
    return _environment.get_template(f"{template}.html.j2").render(values)


def page(template: str, status: int = 200, /, **values: object) -> HTMLResponse:
    return HTMLResponse(render(template, **values), status)
