"""Where a command does its work: in services of its own, or at a server."""

import logging
import os
import shlex
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any
from urllib.parse import urlsplit

from typer import Option

from assay import Client
from assay_cli.command import UsageError

if TYPE_CHECKING:
    from assay_executor.engine import Target
    from assay_runtime.settings import Config

_CONNECT_SECONDS = 3

Db = Annotated[str, Option(metavar="URL_OR_FILE", help="One database, with agent mode allowed. [env: ASSAY_DB]")]
ConfigFile = Annotated[str, Option(metavar="FILE", help="A configuration file. [env: ASSAY_CONFIG]")]


@dataclass
class ModelFlags:
    model: Annotated[str, Option(metavar="NAME", help="Any litellm name, as in openai/gpt-5. [env: ASSAY_MODEL]")] = ""
    api_base: Annotated[str, Option(metavar="URL", help="The model's endpoint, if not its provider's.")] = ""

    def settings(self) -> dict[str, str]:
        return {key: value for key, value in (("name", self.model), ("api_base", self.api_base)) if value}

    def flags(self) -> list[str]:
        """As they would be typed again, with nothing that may be a secret."""
        words = ["--model", self.model] if self.model else []
        if self.api_base:
            url = urlsplit(self.api_base)
            words += ["--api-base", url._replace(netloc=url.netloc.rpartition("@")[2], query="").geturl()]
        return words


@dataclass
class Place:
    """A flag overrules all three variables. With neither, the place is the default store and has no database."""

    db: Db = ""
    config: ConfigFile = ""
    server: Annotated[str, Option(metavar="ADDRESS", help="A running `assay serve`. [env: ASSAY_SERVER]")] = ""
    connection: Annotated[str, Option(metavar="NAME", help="One of the file's or the server's connections.")] = ""
    token_file: Annotated[str, Option(metavar="FILE", help="Holds your token, unless ASSAY_TOKEN does.")] = ""
    authority: Annotated[str, Option(metavar="FILE", help="The server's CA. [env: ASSAY_AUTHORITY]")] = ""

    def __post_init__(self) -> None:
        self._typed = bool(self.db or self.config or self.server)
        if not self._typed:
            self.db, self.config, self.server = (os.getenv(f"ASSAY_{key}", "") for key in ("DB", "CONFIG", "SERVER"))
        given = [
            f"--{key}" if self._typed else f"ASSAY_{key.upper()}"
            for key in ("db", "config", "server")
            if getattr(self, key)
        ]
        if len(given) > 1:
            raise UsageError(f"{' and '.join(given)} each say where to work. Give only one.")
        if (self.token_file or self.authority) and not self.server:
            raise UsageError("--token-file and --authority go with --server.")
        if self.db and self.connection:
            raise UsageError(f"--connection goes with --config or --server; {given[0]} is one database already.")

    @cached_property
    def _target(self) -> Target:
        from assay_executor.addresses import describe

        return describe(self.db, Path.cwd())

    @property
    def connection_name(self) -> str:
        """Empty leaves the choice to the server."""
        return self._target.name if self.db else self.connection

    def settings(self, model: ModelFlags | None = None) -> Config:
        from assay_runtime.settings import Config

        overrides: dict[str, Any] = {"model": model.settings()} if model and model.settings() else {}
        if self.db:
            overrides["connections"] = {self._target.name: {"url": self.db, "agent": True}}
        return Config(Path(self.config).expanduser() if self.config else None, overrides)

    @asynccontextmanager
    async def open(self, model: ModelFlags | None = None, *, needs_database: bool = True) -> AsyncIterator[Client]:
        if self.server:
            if model and model.settings():
                raise UsageError("A server has its own model: --model and --api-base go with --db or --config.")
            authority = self.authority or os.getenv("ASSAY_AUTHORITY")
            async with Client(self.server, token=self._token(), authority=authority) as client:
                await client.ready(_CONNECT_SECONDS)
                yield client
        else:
            config = self.settings(model)
            if needs_database and not (self.config or config.current.connections):
                raise UsageError("Say which database: --db URL_OR_FILE, --config FILE or --server ADDRESS.")
            async with quietly_embedded(config) as client:
                yield client

    def _token(self) -> str:
        if not self.token_file:
            return os.getenv("ASSAY_TOKEN", "")
        try:
            return Path(self.token_file).expanduser().read_text("utf-8-sig", "replace")
        except OSError as error:
            raise UsageError(f"Cannot read {self.token_file}: {error.strerror}.") from None

    def resume_command(self, run_id: str, model: ModelFlags | None = None) -> str:
        """What to type to go on with a run in this same place. It holds no password."""
        flags, comment = [], ""
        if self._typed and self.db:
            flags = ["--db", self._target.redacted]
            comment = "  # with the password put back" if self._target.password else ""
        elif self._typed:
            flags = ["--config", self.config] if self.config else ["--server", self.server]
        for flag, value in (("--token-file", self.token_file), ("--authority", self.authority)):
            flags += [flag, value] if value else []
        return shlex.join(["assay", "runs", "resume", run_id, *flags, *(model.flags() if model else [])]) + comment


@asynccontextmanager
async def quietly_embedded(config: Config) -> AsyncIterator[Client]:
    """Embedded services that log only errors, so that the terminal is the command's."""
    from assay_cli.embedded import embedded
    from assay_runtime import logs

    logs.configure(logging.ERROR)
    async with embedded(config) as client:
        yield client
