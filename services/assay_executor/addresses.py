"""Finds the engine that an address belongs to. No message here quotes an address, which may hold a password."""

import re
from dataclasses import dataclass, replace
from importlib import import_module
from pathlib import Path
from typing import Any

from assay_executor.database_files import file_problem
from assay_executor.engine import Engine, Target
from assay_proto.v1.connection_pb2 import Traits
from assay_runtime.errors import SetupError


@dataclass(frozen=True)
class EngineRow:
    package: str
    # A leading `jdbc:` and a trailing `+driver` are not part of the scheme.
    schemes: tuple[str, ...]
    # A pattern for the addresses that it takes without a scheme.
    bare: str | None = None
    # The extra that installs its driver, where that is not always installed.
    extra: str | None = None

    def traits(self) -> Traits:
        traits: Traits = self._load("", "TRAITS")
        return traits

    def parse(self, text: str, folder: Path) -> Target:
        target: Target = self._load(".address", "parse")(text, folder)
        return target

    def engine(self) -> type[Engine]:
        engine: type[Engine] = self._load(".engine", "ENGINE")
        return engine

    def _load(self, module: str, name: str) -> Any:
        try:
            return getattr(import_module(f"{self.package}{module}"), name)
        except ImportError as error:
            problem = f"The driver for {self.schemes[0]}:// is not installed ({error})."
            if self.extra:
                problem += f" It needs the {self.extra} extra. In a checkout of Assay: pip install '.[{self.extra}]'"
            raise SetupError(problem) from None


# The first row that matches wins, so SQLite, which takes any path, stays last.
ENGINES = [
    EngineRow(
        "assay_executor.postgresql",
        ("postgresql", "postgres"),
        bare=r"(?s)(?=\w+\s*=).*\b(host|hostaddr|dbname|user|service)\s*=",
    ),
    EngineRow("assay_executor.mysql", ("mysql", "mariadb"), extra="mysql"),
    EngineRow("assay_executor.duckdb", ("duckdb",), bare=r"(?is).*\.(duckdb|ddb)$", extra="duckdb"),
    EngineRow("assay_executor.clickhouse", ("clickhouse", "clickhouses")),
    EngineRow("assay_executor.mongodb", ("mongodb",), extra="mongodb"),
    EngineRow("assay_executor.redis", ("redis", "rediss"), extra="redis"),
    EngineRow("assay_executor.sqlserver", ("mssql", "sqlserver"), extra="sqlserver"),
    EngineRow("assay_executor.oracle", ("oracle",), extra="oracle"),
    EngineRow("assay_executor.druid", ("druid", "druids")),
    EngineRow("assay_executor.couchbase", ("couchbase", "couchbases")),
    EngineRow("assay_executor.libredb", ("libredb",), bare=r"(?is).*\.libredb$"),
    EngineRow("assay_executor.sqlite", ("sqlite", "sqlite3", "file"), bare=r"."),
]

_SCHEME = re.compile(r"(?:jdbc:)?([a-z][a-z0-9]*)(?:\+\w+)?:(//)?", re.IGNORECASE)


def identify(text: str) -> tuple[EngineRow, str]:
    """The engine, and the address without the blanks and quotation marks that pasting leaves around it."""
    text = re.sub(r"""(?s)^(["'])(.*)\1$""", r"\2", text.strip())
    if re.search(r"[\x00\ud800-\udfff]", text):
        raise SetupError("The database's address is not UTF-8 text.")
    scheme = _SCHEME.match(text)
    rows = [row for row in ENGINES if scheme and scheme[1].lower() in row.schemes]
    if not rows and not (scheme and (scheme[2] or text.startswith("jdbc:"))):
        rows = [row for row in ENGINES if row.bare and re.match(row.bare, text)]
    if not rows:
        problem = f"No engine reads {scheme[1]}:// addresses" if scheme else "The database's address is empty"
        known = ", ".join(f"{row.schemes[0]}://" for row in ENGINES)
        raise SetupError(f"{problem}. Expected the path of a database file, or one of: {known}")
    return rows[0], text


def describe(text: str, folder: Path) -> Target:
    """Check an address without connecting. Its `name` is valid for a connection; relative paths start at `folder`."""
    row, text = identify(text)
    target = row.parse(text, folder)
    if target.file and (problem := file_problem(target.file)):
        raise SetupError(problem)
    name = re.sub(r"[^\w.-]+", "_", target.name).strip("_.-")[:63]
    return replace(target, name=name or row.schemes[0])
