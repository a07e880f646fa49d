"""Runs, their entries, what was spent, and what the model's probe saw."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "orchestrator_runs",
        sa.Column("number", sa.BigInteger().with_variant(sa.Integer(), "sqlite"), primary_key=True),
        sa.Column("id", sa.Text, nullable=False, unique=True),
        sa.Column("actor", sa.Text, nullable=False),
        sa.Column("request_id", sa.Text),
        sa.Column("parent_id", sa.Text, sa.ForeignKey("orchestrator_runs.id")),
        sa.Column("connection", sa.Text, nullable=False),
        sa.Column("body", sa.LargeBinary, nullable=False),
        sa.Column("sequence", sa.Integer, nullable=False),
        sa.Column("state", sa.Integer, nullable=False),
        sa.Column("verdict", sa.Integer, nullable=False),
        sa.Column("progress", sa.Integer, nullable=False),
        sa.Column("quiet_since", sa.Double),
        sa.Column("snapshot_id", sa.Text, nullable=False),
        sa.Column("end_time", sa.Double),
        sa.Column("route", sa.Text, nullable=False),
        sa.Column("due", sa.Double),
        sa.Column("round", sa.BigInteger, nullable=False),
        sa.Column("holder", sa.Text),
        sa.Column("epoch", sa.Integer, nullable=False),
        sa.Column("takeovers", sa.Integer, nullable=False, server_default="0"),
        sa.Column("deleted", sa.Boolean, nullable=False, server_default=sa.false()),
        sa.UniqueConstraint("actor", "request_id"),
        sqlite_autoincrement=True,
    )
    for column in ("actor", "connection", "state", "verdict", "progress"):
        op.create_index(f"orchestrator_runs_by_{column}", "orchestrator_runs", [column, "number"])
    for name, columns, condition in (
        ("due", ["round", "number"], sa.text("due IS NOT NULL")),
        ("ended", ["end_time"], sa.text("end_time IS NOT NULL")),
        ("follow_ups", ["parent_id"], sa.text("parent_id IS NOT NULL")),
        ("deleted", ["deleted"], sa.text("deleted")),
    ):
        op.create_index(
            f"orchestrator_runs_{name}",
            "orchestrator_runs",
            columns,
            postgresql_where=condition,
            sqlite_where=condition,
        )
    op.create_table(
        "orchestrator_entries",
        sa.Column("run_id", sa.Text, sa.ForeignKey("orchestrator_runs.id", ondelete="CASCADE"), primary_key=True),
        sa.Column("sequence", sa.Integer, primary_key=True),
        sa.Column("body", sa.LargeBinary, nullable=False),
    )
    op.create_table(
        "orchestrator_spending",
        sa.Column("day", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("actor", sa.Text, primary_key=True),
        sa.Column("connection", sa.Text, primary_key=True),
        *(sa.Column(name, sa.BigInteger, nullable=False) for name in ("runs", "statements", "tokens")),
        *(sa.Column(name, sa.Double, nullable=False) for name in ("cost", "database_seconds")),
    )
    op.create_table(
        "orchestrator_probes",
        sa.Column("model", sa.Text, primary_key=True),
        sa.Column("body", sa.LargeBinary, nullable=False),
        sa.Column("time", sa.Double, nullable=False),
    )
