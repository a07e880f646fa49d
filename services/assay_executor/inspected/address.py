"""Reads a URL whose few parameters each have a fixed choice of values."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from assay_executor.engine import Target
from assay_executor.server_urls import one_server, split_url
from assay_runtime.errors import SetupError


def server_with_choices(text: str, folder: Path, port: int, choices: Mapping[str, Sequence[str]]) -> Target:
    """The first choice is the default. Any other parameter is refused, since it might have asked for safety."""
    url = split_url(text)
    if any(value not in choices.get(name, ()) for name, value in url.parameters.items()):
        known = ", ".join(f"{name}={'|'.join(values)}" for name, values in choices.items())
        raise SetupError(f"Besides user and password, {url.scheme}:// addresses take only these parameters: {known}.")
    target = one_server(text, folder, (port, port), list(choices))
    return replace(target, options={name: values[0] for name, values in choices.items()} | dict(target.options))
