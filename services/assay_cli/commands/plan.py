"""assay plan"""

from assay_cli.asking import Question, QuestionCommand
from assay_cli.command import Exit, application, command
from assay_cli.flags import RunLimits
from assay_cli.place import ModelFlags, Place
from assay_proto.v1.run_pb2 import Mode

app = application()


@command(app, cls=QuestionCommand)
async def plan(question: Question, place: Place, model: ModelFlags, limits: RunLimits) -> Exit:
    """Have a model draft one statement from the schema alone. The statement is checked, and never run."""
    return await question.put(Mode.MODE_PLANNING, "", place, model, limits)
