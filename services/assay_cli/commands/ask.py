"""assay ask"""

from typing import Annotated

from typer import Option

from assay_cli.asking import Question, QuestionCommand
from assay_cli.command import Exit, application, command
from assay_cli.flags import RunLimits
from assay_cli.place import ModelFlags, Place
from assay_proto.v1.run_pb2 import Mode

app = application()

Workflow = Annotated[
    str, Option(metavar="NAME", help="investigation (the default), analysis, optimization, assessment or operations.")
]


@command(app, cls=QuestionCommand)
async def ask(
    *, question: Question, workflow: Workflow = "", place: Place, model: ModelFlags, limits: RunLimits
) -> Exit:
    """Let a model read the database and answer, with claims that cite what it read.

    Ctrl-C pauses the run. A --max flag can only lower the connection's limit.
    """
    return await question.put(Mode.MODE_AGENT, workflow, place, model, limits)
