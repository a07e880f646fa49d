"""The kinds of reading that an engine is said to lack if it has none, most urgent first."""

READINGS = (
    "blocking",
    "sessions",
    "long_transactions",
    "connections",
    "replication",
    "wraparound",
    "sequences",
    "slow_statements",
    "vacuum",
    "invalid_indexes",
    "duplicate_indexes",
    "unused_indexes",
    "unindexed_foreign_keys",
    "tables_without_key",
    "sizes",
)
