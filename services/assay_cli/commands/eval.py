"""assay eval"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from assay_cli.command import application, command
from assay_cli.evaluation import evaluate
from assay_cli.flags import Json
from assay_cli.place import ModelFlags, Place

app = application()


@command(app, "eval")
async def score(
    file: Annotated[Path, Argument(metavar="FILE", help="Questions, each with a reference statement.")],
    place: Place,
    model: ModelFlags,
    concurrency: Annotated[int, Option(min=1, max=256, metavar="N", help="Questions at once.")] = 4,
    as_json: Json = False,
) -> int:
    """Put each question to the model, and report its accuracy, turns, tokens and cost."""
    async with place.open(model) as client:
        return await evaluate(client, place.connection_name, file, concurrency=concurrency, as_json=as_json)
