"""The list of commands. Only the one that is asked for is imported."""

import importlib
from typing import Annotated, Any

import typer
from typer.core import TyperCommand, TyperGroup

# Each is the module of that name in `assay_cli.commands`, whose `app` comes from `assay_cli.command.application`.
COMMANDS = {
    "demo": "Watch an investigation of a sample shop, with no key.",
    "ask": "Answer a question, with claims that cite what was read.",
    "plan": "Draft one statement, and run nothing.",
    "checkup": "Find what is wrong with a database, with no model.",
    "query": "Run one bounded, audited read.",
    "schema": "Show a schema, or the part that a question needs.",
    "runs": "List, follow, control and export runs.",
    "audit": "Read and check the record of every call.",
    "usage": "Show who spent what.",
    "doctor": "Check the store, the model and each connection.",
    "eval": "Score a model on questions about your own data.",
    "mcp": "Let a coding agent investigate, over the Model Context Protocol.",
    "serve": "Run the services.",
}


class _LazyGroup(TyperGroup):
    def __init__(self, **attributes: Any) -> None:
        super().__init__(**attributes)
        self.commands = {name: TyperCommand(name, help=summary) for name, summary in COMMANDS.items()}

    def resolve_command(self, ctx: Any, args: list[str]) -> Any:
        if (name := args[0]) in COMMANDS:
            self.commands[name] = typer.main.get_command(importlib.import_module(f"assay_cli.commands.{name}").app)
        return super().resolve_command(ctx, args)


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        typer.echo(f"assay {version('assay')}")
        raise typer.Exit


app = typer.Typer(
    cls=_LazyGroup,
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)


@app.callback(epilog="Exit codes: 0 answered, 1 error, 2 usage, 3 not plainly answered or denied, 130 interrupted.")
def assay(
    version: Annotated[bool, typer.Option("--version", callback=_print_version, help="Show the version.")] = False,
) -> None:
    """Assay answers questions about a database, read-only, and shows the evidence."""
