"""The orchestrator's tables. A run's row is derived from its entries, and written in the same transaction."""

from pathlib import Path

import sqlalchemy as sa

from assay_runtime.store import Serial

MIGRATIONS = Path(__file__).parent / "migrations"

metadata = sa.MetaData()

runs = sa.Table(
    "orchestrator_runs",
    metadata,
    sa.Column("number", Serial, primary_key=True),
    sa.Column("id", sa.Text, nullable=False, unique=True),
    sa.Column("actor", sa.Text, nullable=False),
    sa.Column("request_id", sa.Text),
    sa.Column("parent_id", sa.Text, sa.ForeignKey("orchestrator_runs.id")),
    sa.Column("connection", sa.Text, nullable=False),
    # An assay.v1.Run, and the parts of it that queries need.
    sa.Column("body", sa.LargeBinary, nullable=False),
    sa.Column("sequence", sa.Integer, nullable=False),
    sa.Column("state", sa.Integer, nullable=False),
    sa.Column("verdict", sa.Integer, nullable=False),
    sa.Column("progress", sa.Integer, nullable=False),
    sa.Column("quiet_since", sa.Double),
    sa.Column("snapshot_id", sa.Text, nullable=False),
    sa.Column("end_time", sa.Double),
    # What a replica must know of the connection to claim the run.
    sa.Column("route", sa.Text, nullable=False),
    # When it may be claimed: at once if queued, when its lease ends if held, at the idle timeout if waiting.
    sa.Column("due", sa.Double),
    # Its round in the queue. Each caller has one run in a round; a run that has been driven is in round 0.
    sa.Column("round", sa.BigInteger, nullable=False),
    sa.Column("holder", sa.Text),
    sa.Column("epoch", sa.Integer, nullable=False),
    # Since its last step.
    sa.Column("takeovers", sa.Integer, nullable=False, server_default="0"),
    # It is hidden already, and goes once the gate has forgotten its artifacts.
    sa.Column("deleted", sa.Boolean, nullable=False, server_default=sa.false()),
    sa.UniqueConstraint("actor", "request_id"),
    sqlite_autoincrement=True,
)


def _index(name: str, *columns: str, where: str | None = None) -> None:
    condition = None if where is None else sa.text(where)
    parts = [runs.c[column] for column in columns]
    sa.Index(f"orchestrator_runs_{name}", *parts, postgresql_where=condition, sqlite_where=condition)


for _column in ("actor", "connection", "state", "verdict", "progress"):
    _index(f"by_{_column}", _column, "number")
_index("due", "round", "number", where="due IS NOT NULL")
_index("ended", "end_time", where="end_time IS NOT NULL")
_index("follow_ups", "parent_id", where="parent_id IS NOT NULL")
_index("deleted", "deleted", where="deleted")

entries = sa.Table(
    "orchestrator_entries",
    metadata,
    sa.Column("run_id", sa.Text, sa.ForeignKey("orchestrator_runs.id", ondelete="CASCADE"), primary_key=True),
    sa.Column("sequence", sa.Integer, primary_key=True),
    # An assay.internal.v1.Entry.
    sa.Column("body", sa.LargeBinary, nullable=False),
)

# By the day since 1970, in UTC. It outlives the runs that it counts.
spending = sa.Table(
    "orchestrator_spending",
    metadata,
    sa.Column("day", sa.Integer, primary_key=True, autoincrement=False),
    sa.Column("actor", sa.Text, primary_key=True),
    sa.Column("connection", sa.Text, primary_key=True),
    *(sa.Column(name, sa.BigInteger, nullable=False) for name in ("runs", "statements", "tokens")),
    *(sa.Column(name, sa.Double, nullable=False) for name in ("cost", "database_seconds")),
)

probes = sa.Table(
    "orchestrator_probes",
    metadata,
    # A digest of the model's settings.
    sa.Column("model", sa.Text, primary_key=True),
    # An assay.v1.ProbeModelResponse.
    sa.Column("body", sa.LargeBinary, nullable=False),
    sa.Column("time", sa.Double, nullable=False),
)
