"""Brings one service's tables up to date. A migration is a file such as `0001_runs.py`, revision `0001`."""

import threading
from pathlib import Path

import sqlalchemy as sa

from assay_runtime.errors import SetupError

_ADVISORY_LOCK = int.from_bytes(b"assay")
_alembic = threading.Lock()  # Alembic keeps the migration in progress in module globals


def version_table(service: str) -> str:
    return f"{service}_version"


def migrate(connection: sa.Connection, service: str, folder: Path) -> None:
    """Replicas that start together take turns, and all but the first find nothing to do."""
    if connection.dialect.name == "postgresql":
        connection.exec_driver_sql("SET LOCAL idle_in_transaction_session_timeout = '60s'")
        connection.execute(sa.select(sa.func.pg_advisory_xact_lock(_ADVISORY_LOCK)))
    table = version_table(service)
    latest = max(path.name[:4] for path in folder.glob("[0-9]*.py"))
    found = ""
    if sa.inspect(connection).has_table(table):
        found = connection.scalar(sa.select(sa.column("version_num")).select_from(sa.table(table))) or ""
    if found > latest:
        raise SetupError(f"The store's {service} tables are of format {found}; this Assay knows up to {latest}.")
    if found < latest:
        _upgrade(connection, table, folder)


def _upgrade(connection: sa.Connection, table: str, folder: Path) -> None:
    # Imported here because most starts need no migration, and Alembic takes long to load.
    from alembic.config import Config
    from alembic.runtime.environment import EnvironmentContext
    from alembic.script import ScriptDirectory

    scripts = ScriptDirectory(folder, version_locations=[folder])
    with (
        _alembic,
        EnvironmentContext(Config(), scripts, fn=lambda found, _: scripts._upgrade_revs("head", found)) as environment,
    ):
        environment.configure(connection, version_table=table)
        environment.run_migrations()
