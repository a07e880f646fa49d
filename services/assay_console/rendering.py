"""Templates. Every value is escaped, and none is ever marked safe."""

from base64 import b64encode
from collections.abc import Container, Iterator, Sequence

from starlette.responses import HTMLResponse

from assay import export
from assay.export.page import html_templates
from assay.phrases import counted, word
from assay_proto.v1.audit_service_pb2 import Decision, RecordKind
from assay_proto.v1.report_pb2 import NameCheck, StatementKind
from assay_proto.v1.result_pb2 import DenialReason, Outcome, Result
from assay_proto.v1.run_pb2 import MaterialKind, Mode, ProgressState, RunState, Verdict
from assay_proto.v1.schema_pb2 import EntityKind, Freshness

_ENUMS = (
    *(Decision, DenialReason, EntityKind, Freshness, MaterialKind, Mode, NameCheck, Outcome, ProgressState),
    *(RecordKind, RunState, StatementKind, Verdict),
)


def _csv_link(result: Result) -> str:
    """The file travels in the page, so that saving it runs no statement again."""
    return f"data:text/csv;charset=utf-8;base64,{b64encode(export.csv(result).encode()).decode()}"


def _plain_rows(
    result: Result, numbers: Sequence[bool], marked: Container[tuple[int, int]]
) -> Iterator[list[tuple[str | None, bool, bool]]]:
    """Each cell's text, whether it is a number, and whether it is marked. A template is slow to work these out."""
    for at, row in enumerate(result.rows):
        yield [
            (cell.text if cell.HasField("text") else None, numbers[column], (at, column) in marked)
            for column, cell in enumerate(row.cells)
        ]


_environment = html_templates("assay_console", "templates")
_environment.globals.update({enum.DESCRIPTOR.name: enum for enum in _ENUMS})
_environment.globals.update(word=word, counted=counted, plain_rows=_plain_rows, csv_link=_csv_link)


def render(template: str, /, **values: object) -> str:
    return _environment.get_template(f"{template}.html.j2").render(values)


def page(template: str, status: int = 200, /, **values: object) -> HTMLResponse:
    return HTMLResponse(render(template, **values), status)
