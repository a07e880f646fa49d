"""What context stores."""

from pathlib import Path

import sqlalchemy as sa

MIGRATIONS = Path(__file__).with_name("migrations")

metadata = sa.MetaData()

# One row for each source. Whoever adds or deletes the source's snapshots and pages holds its lock.
heads = sa.Table(
    "context_heads",
    metadata,
    sa.Column("connection", sa.Text, primary_key=True),
    sa.Column("identity", sa.Text, primary_key=True),
    sa.Column("revision", sa.BigInteger, nullable=False),
    # Until then, some replica is making the first capture.
    sa.Column("claimed_until", sa.Double, nullable=False),
    sa.Column("snapshot_id", sa.Text),
    sa.Column("traits", sa.LargeBinary),
    sa.Column("server", sa.LargeBinary),
    sa.Column("listing", sa.LargeBinary),
)

snapshots = sa.Table(
    "context_snapshots",
    metadata,
    sa.Column("id", sa.Text, primary_key=True),
    sa.Column("connection", sa.Text, nullable=False),
    sa.Column("identity", sa.Text, nullable=False),
    # Digests, with spaces between.
    sa.Column("pages", sa.Text, nullable=False),
    sa.Column("earlier_pages", sa.Text, nullable=False),
    sa.Column("capture_time", sa.Double, nullable=False),
    # When it stopped being the latest. A run may have begun with it until then.
    sa.Column("supersede_time", sa.Double),
)

pages = sa.Table(
    "context_pages",
    metadata,
    sa.Column("connection", sa.Text, primary_key=True),
    sa.Column("identity", sa.Text, primary_key=True),
    sa.Column("digest", sa.Text, primary_key=True),
    sa.Column("body", sa.LargeBinary, nullable=False),
)

vectors = sa.Table(
    "context_vectors",
    metadata,
    # Made from the model, the operator's notes and the entity's fingerprint.
    sa.Column("key", sa.Text, primary_key=True),
    sa.Column("vector", sa.LargeBinary, nullable=False),
    sa.Column("create_time", sa.Double, nullable=False),
)
