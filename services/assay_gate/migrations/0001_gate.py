"""Grants, calls and audit records."""

import sqlalchemy as sa
from alembic import op

from assay_runtime.store import Serial

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "gate_grants",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("body", sa.LargeBinary, nullable=False),
        sa.Column("head", sa.LargeBinary),
        sa.Column("stops", sa.Integer, nullable=False),
        sa.Column("expiry", sa.Double, index=True),
        sa.Column("seal_time", sa.Double, index=True),
    )
    op.create_table(
        "gate_calls",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("grant_id", sa.Text, sa.ForeignKey("gate_grants.id"), nullable=False, index=True),
        sa.Column("body", sa.LargeBinary, nullable=False),
    )
    op.create_table(
        "gate_records",
        sa.Column("id", Serial, primary_key=True),
        sa.Column("grant_id", sa.Text, nullable=False),
        sa.Column("sequence", sa.Integer, nullable=False),
        sa.Column("micros", sa.BigInteger, nullable=False),
        sa.Column("actor", sa.Text, nullable=False),
        sa.Column("connection", sa.Text, nullable=False),
        sa.Column("run_id", sa.Text, nullable=False),
        sa.Column("decision", sa.Integer, nullable=False),
        sa.Column("body", sa.LargeBinary, nullable=False),
        sa.Column("mac", sa.Text, nullable=False),
        sqlite_autoincrement=True,
    )
    op.create_index("gate_records_by_chain", "gate_records", ["grant_id", "sequence"], unique=True)
    op.create_index("gate_records_by_time", "gate_records", ["micros", "id"])
    # Most selective last: with no statistics, SQLite takes the latest of equal indexes.
    for name in ("decision", "connection", "actor", "run_id"):
        op.create_index(f"gate_records_by_{name}", "gate_records", [name, "micros", "id"])
