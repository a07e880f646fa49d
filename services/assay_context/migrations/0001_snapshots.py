import sqlalchemy as sa
from alembic import op

revision, down_revision = "0001", None


def upgrade() -> None:
    op.create_table(
        "context_heads",
        sa.Column("connection", sa.Text, primary_key=True),
        sa.Column("identity", sa.Text, primary_key=True),
        sa.Column("revision", sa.BigInteger, nullable=False),
        sa.Column("claimed_until", sa.Double, nullable=False),
        sa.Column("snapshot_id", sa.Text),
        sa.Column("traits", sa.LargeBinary),
        sa.Column("server", sa.LargeBinary),
        sa.Column("listing", sa.LargeBinary),
    )
    op.create_table(
        "context_snapshots",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("connection", sa.Text, nullable=False),
        sa.Column("identity", sa.Text, nullable=False),
        sa.Column("pages", sa.Text, nullable=False),
        sa.Column("earlier_pages", sa.Text, nullable=False),
        sa.Column("capture_time", sa.Double, nullable=False),
        sa.Column("supersede_time", sa.Double),
    )
    op.create_table(
        "context_pages",
        sa.Column("connection", sa.Text, primary_key=True),
        sa.Column("identity", sa.Text, primary_key=True),
        sa.Column("digest", sa.Text, primary_key=True),
        sa.Column("body", sa.LargeBinary, nullable=False),
    )
    op.create_table(
        "context_vectors",
        sa.Column("key", sa.Text, primary_key=True),
        sa.Column("vector", sa.LargeBinary, nullable=False),
        sa.Column("create_time", sa.Double, nullable=False),
    )
