"""What `ask` and `plan` share: a question for a model, which may follow up an earlier one."""

import re
from dataclasses import dataclass
from typing import Annotated, Any

from typer import Argument, Option
from typer.core import TyperCommand

from assay_cli.command import Exit
from assay_cli.flags import LATEST, Json, RunLimits, run_id
from assay_cli.following import attend
from assay_cli.place import ModelFlags, Place
from assay_proto.v1.run_pb2 import Mode


class QuestionCommand(TyperCommand):
    """Lets --continue go without its value, which typer cannot."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        bare = [not re.fullmatch(rf"[0-9a-f]{{6,}}|{LATEST}", following) for following in [*args[1:], ""]]
        filled = [f"{arg}={LATEST}" if arg == "--continue" and bare[n] else arg for n, arg in enumerate(args)]
        return super().parse_args(ctx, filled)


@dataclass
class Question:
    question: Annotated[str, Argument(metavar="QUESTION", help="In plain words.")]
    follows: Annotated[str, Option("--continue", metavar="[RUN]", help="Follow up a run, or the latest.")] = ""
    as_json: Json = False

    async def put(
        self, mode: Mode.ValueType, workflow: str, place: Place, model: ModelFlags, limits: RunLimits
    ) -> Exit:
        lowered = limits.message()
        async with place.open(model) as client:
            connection = place.connection_name
            parent = await run_id(client, self.follows, connection, finished=True)
            run = await client.start(
                self.question, connection=connection, mode=mode, workflow=workflow, limits=lowered, parent_run_id=parent
            )
            return await attend(client, run, place.resume_command(run.id, model), as_json=self.as_json)
