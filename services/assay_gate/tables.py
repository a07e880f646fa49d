"""The gate's tables. A blob is the truth; the columns beside it are there to be searched."""

from pathlib import Path

import sqlalchemy as sa

from assay_runtime.store import Serial

MIGRATIONS = Path(__file__).with_name("migrations")

metadata = sa.MetaData()

grants = sa.Table(
    "gate_grants",
    metadata,
    sa.Column("id", sa.Text, primary_key=True),
    sa.Column("body", sa.LargeBinary, nullable=False),  # a Grant
    sa.Column("head", sa.LargeBinary),  # a ChainHead, while the grant has records
    sa.Column("stops", sa.Integer, nullable=False),
    sa.Column("expiry", sa.Double, index=True),  # the earliest among its intents
    sa.Column("seal_time", sa.Double, index=True),
)

# The settled calls of runs.
calls = sa.Table(
    "gate_calls",
    metadata,
    sa.Column("id", sa.Text, primary_key=True),  # also its artifact's
    sa.Column("grant_id", sa.Text, sa.ForeignKey(grants.c.id), nullable=False, index=True),
    sa.Column("body", sa.LargeBinary, nullable=False),  # a Settlement
)

records = sa.Table(
    "gate_records",
    metadata,
    sa.Column("id", Serial, primary_key=True),
    sa.Column("grant_id", sa.Text, nullable=False),
    sa.Column("sequence", sa.Integer, nullable=False),
    sa.Column("micros", sa.BigInteger, nullable=False),
    sa.Column("actor", sa.Text, nullable=False),
    sa.Column("connection", sa.Text, nullable=False),
    sa.Column("run_id", sa.Text, nullable=False),
    sa.Column("decision", sa.Integer, nullable=False),
    sa.Column("body", sa.LargeBinary, nullable=False),  # a Record without its mac, exactly as signed
    sa.Column("mac", sa.Text, nullable=False),
    sa.Index("gate_records_by_chain", "grant_id", "sequence", unique=True),
    sa.Index("gate_records_by_time", "micros", "id"),
    *(
        sa.Index(f"gate_records_by_{name}", name, "micros", "id")
        for name in ("decision", "connection", "actor", "run_id")
    ),
    sqlite_autoincrement=True,  # or a watcher's cursor could pass over an id that was given out again
)
