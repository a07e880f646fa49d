"""assay usage"""

from typing import Annotated

from rich.text import Text
from typer import Option

from assay_cli import terminal
from assay_cli.command import application, command
from assay_cli.flags import Json
from assay_cli.place import Place
from assay_cli.views.tables import grid, shown
from assay_proto.v1.access_service_pb2 import GetUsageResponse, Spending

app = application()

_HEADER = ("caller", "connection", "runs", "statements", "tokens", "cost", "database time")


@command(app)
async def usage(
    place: Place,
    days: Annotated[int, Option(min=1, max=400, metavar="N", help="Today and the days before it, in UTC.")] = 1,
    as_json: Json = False,
) -> None:
    """Show who spent what. A user sees its own spending, and an auditor everyone's on its connections."""
    async with place.open(needs_database=False) as client:
        spending = [each for each in await client.usage(days=days) if place.connection_name in ("", each.connection)]
    if as_json:
        terminal.emit(GetUsageResponse(spending=spending))
    elif spending:
        terminal.show(*grid(_HEADER, [_row(each) for each in spending], right=range(2, len(_HEADER))))
    else:
        terminal.show("Nothing has been spent today." if days == 1 else f"Nothing has been spent in {days} days.")


def _row(spent: Spending) -> list[Text]:
    counts = (f"{count:,}" for count in (spent.runs, spent.statements, spent.tokens))
    cells = (shown(spent.actor), spent.connection, *counts, f"${spent.cost:,.4f}", f"{spent.database_seconds:,.2f} s")
    return [terminal.styled(cell) for cell in cells]
