from pydantic import Field

from assay_orchestrator.checking import MARKS, chart_spec
from assay_orchestrator.prompts import nudge, untrusted
from assay_orchestrator.tools.call import Answer, Call, sent_back
from assay_orchestrator.tools.tool import Arguments, Tool
from assay_proto.v1.event_pb2 import CallSettled, NudgeKind
from assay_proto.v1.report_pb2 import Chart
from assay_proto.v1.result_pb2 import Outcome
from assay_runtime.operations import Operation


class Drawing(Arguments):
    evidence: str
    title: str = Field(max_length=200)
    mark: str = Field(json_schema_extra={"enum": [*MARKS]})
    x: str
    y: str
    color: str = ""


async def handle(call: Call, arguments: Drawing) -> Answer:
    name = arguments.evidence
    if refused := await call.admit(Operation.ARTIFACT_CHART, name):
        return refused
    if name not in call.evidence:
        problem = f"evidence: expected the id of a result that you have seen ({', '.join(call.evidence) or 'none yet'})"
    else:
        result = (await call.artifacts.of([call.evidence[name]]))[name].result
        try:
            spec = chart_spec(result, **arguments.model_dump(exclude={"evidence"}))
        except ValueError as error:
            problem = untrusted(str(error))
        else:
            chart = Chart(evidence=name, title=arguments.title, spec=spec)
            settled = CallSettled(outcome=Outcome.OUTCOME_OK, summary=arguments.title, chart=chart)
            return Answer(settled, "The chart will be shown with the report.")
    advice = nudge(NudgeKind.NUDGE_KIND_BAD_ARGUMENTS, tool=TOOL.name, problems=[problem])
    return sent_back(advice, "the chart does not fit the evidence")


TOOL: Tool[Drawing] = Tool(
    "artifact_chart",
    Operation.ARTIFACT_CHART,
    "Add a chart of a result to the report. x, y and color name its columns.",
    Drawing,
    handle,
)
