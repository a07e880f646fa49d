"""Makes a command of an async function: shared groups of flags, an event loop, plain errors and an exit code."""

import dataclasses
import errno
import inspect
import sys
from collections.abc import Callable, Coroutine
from enum import IntEnum
from typing import Any

import typer
import uvloop

from assay import AssayError
from assay_cli import terminal
from assay_runtime.errors import SetupError


class Exit(IntEnum):
    OK = 0
    ERROR = 1
    USAGE = 2
    UNANSWERED = 3


class UsageError(Exception):
    """The command line must change. The message says how."""


def application(description: str | None = None) -> typer.Typer:
    """With one command it is that command, and with several, a group."""
    return typer.Typer(help=description, no_args_is_help=True, add_completion=False, rich_markup_mode=None)


def command[Perform: Callable[..., Coroutine[Any, Any, int | None]]](
    app: typer.Typer, name: str | None = None, **settings: Any
) -> Callable[[Perform], Perform]:
    """Add a function to `app`. A parameter whose type is a dataclass stands for one flag for each field."""

    def add(perform: Perform) -> Perform:
        own = inspect.signature(perform).parameters
        groups: dict[str, Any] = {key: p.annotation for key, p in own.items() if dataclasses.is_dataclass(p.annotation)}
        flags = [p for key, p in own.items() if key not in groups]
        flags += [p for group in groups.values() for p in inspect.signature(group).parameters.values()]

        def callback(**values: Any) -> None:
            raise typer.Exit(_run(perform, groups, values))

        callback.__signature__ = inspect.Signature([p.replace(kind=p.KEYWORD_ONLY) for p in flags])  # type: ignore[attr-defined]
        callback.__annotations__ = {p.name: p.annotation for p in flags}
        app.command(name or perform.__name__, help=inspect.getdoc(perform), **settings)(callback)
        return perform

    return add


def _run(
    perform: Callable[..., Coroutine[Any, Any, int | None]], groups: dict[str, Any], values: dict[str, Any]
) -> int:
    """Ctrl-C cancels the command, and typer then exits with 130. It also keeps a closed pipe quiet."""
    try:
        _require_text(values)
        for key, group in groups.items():
            values[key] = group(**{field.name: values.pop(field.name) for field in dataclasses.fields(group)})
        code = uvloop.run(perform(**values))
        sys.stdout.flush()
        return code or Exit.OK
    except (UsageError, SetupError, AssayError) as error:
        terminal.complain(str(error))
        return Exit.USAGE if isinstance(error, UsageError) else Exit.ERROR
    except OSError as error:
        if error.errno != errno.ENOSPC:
            raise
        terminal.complain(f"{error.strerror}.")
        return Exit.ERROR


def _require_text(values: dict[str, Any]) -> None:
    try:
        "".join(value for value in values.values() if isinstance(value, str)).encode()
    except UnicodeEncodeError:
        raise UsageError("An argument is not valid UTF-8.") from None
