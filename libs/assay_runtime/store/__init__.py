"""The store: SQLite or PostgreSQL through SQLAlchemy Core. Each service has its own tables and migrations."""

from assay_runtime.store.bell import Bell
from assay_runtime.store.bulk import Among, Rows, write_rows
from assay_runtime.store.store import Now, Serial, Store, insert_new

__all__ = ["Among", "Bell", "Now", "Rows", "Serial", "Store", "insert_new", "write_rows"]
