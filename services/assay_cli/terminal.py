"""All that a command writes passes through here, so that no text of a database or a model acts on a terminal."""

import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

from google.protobuf.json_format import MessageToDict
from google.protobuf.message import Message
from rich.console import Console, RenderableType
from rich.text import Text
from rich.theme import Theme

from assay.text import visible
from assay_runtime.errors import SetupError

_PIPE_WIDTH = 400
_THEME = Theme({"good": "green", "warn": "yellow", "bad": "red", "note": "dim", "code": "cyan", "plain": "none"})


def styled(*parts: str | tuple[str, str] | Text) -> Text:
    """Text from parts, each with a style if it is a pair. No part is read as markup."""
    text = Text()
    for part in parts:
        if isinstance(part, Text):
            text.append_text(part)
        else:
            words, style = part if isinstance(part, tuple) else (part, None)
            text.append(visible(words), style)
    return text


def console(*, stderr: bool = False) -> Console:
    stream: Any = sys.stderr if stderr else sys.stdout
    if stream.errors != "backslashreplace":
        stream.reconfigure(errors="backslashreplace")  # for what the locale cannot write
    return Console(file=stream, theme=_THEME, markup=False, emoji=False, highlight=False, soft_wrap=True)


def width() -> int:
    """The room for a line. A pipe has plenty, so that rows stay whole for grep."""
    return console().width if sys.stdout.isatty() else _PIPE_WIDTH


def show(*parts: RenderableType) -> None:
    out = console()
    for part in parts:
        text = styled(part) if isinstance(part, str) else part
        if isinstance(text, Text) and not out.is_terminal:
            print(text.plain)  # many times faster, and tabs stay tabs
        else:
            out.print(text)
    sys.stdout.flush()


def remark(text: str) -> None:
    """Say something beside the output, where no program reads."""
    console(stderr=True).print(styled(text))


def complain(text: str, label: str = "Error") -> None:
    console(stderr=True).print(styled((f"{label}: ", "bold red"), text))


def as_data(message: Message) -> dict[str, Any]:
    return MessageToDict(message, preserving_proto_field_name=True, always_print_fields_with_no_presence=True)


def json_line(value: Message | dict[str, Any]) -> str:
    """In ASCII, and so as safe on a terminal as in a pipe."""
    return json.dumps(as_data(value) if isinstance(value, Message) else value) + "\n"


def emit(value: Message | dict[str, Any]) -> None:
    print(json_line(value), end="", flush=True)


@contextmanager
def destination(path: Path | None) -> Iterator[BinaryIO]:
    """A file, or standard output."""
    if path is None:
        yield sys.stdout.buffer
        return
    try:
        with path.open("wb") as file:
            yield file
    except OSError as error:
        raise SetupError(f"Cannot write {path}: {error.strerror}.") from None


def deliver(document: str | bytes, path: Path | None = None) -> None:
    """Write a document exactly, to a file or a pipe. On a terminal it is only shown."""
    if path or not sys.stdout.isatty():
        with destination(path) as file:
            file.write(document.encode() if isinstance(document, str) else document)
    elif isinstance(document, str):
        show(document.replace("\r\n", "\n").removesuffix("\n"))
    else:
        raise SetupError("This format is not for a terminal. Give --output FILE.")
