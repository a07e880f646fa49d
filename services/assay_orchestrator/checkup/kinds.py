"""Every kind of reading that any engine gives, most urgent first, each with a line for the model."""

# An engine that lacks one of these is said to.
READINGS = {
    "blocking": "sessions that wait for locks, and those at the head of each chain",
    "sessions": "what each client session is doing",
    "long_transactions": "open transactions, oldest first",
    "connections": "connections in use against each limit",
    "replication": "replicas and slots, with their state and lag",
    "wraparound": "how near transaction ids are to wrapping around",
    "sequences": "how near each sequence, or the column that it feeds, is to its end",
    "slow_statements": "statements by the time that they have taken in all",
    "vacuum": "dead rows or free space, and when tables were last vacuumed and analyzed",
    "invalid_indexes": "indexes left unusable by a failed build",
    "duplicate_indexes": "indexes that another makes needless",
    "unused_indexes": "indexes never scanned, with the age of the statistics",
    "unindexed_foreign_keys": "foreign keys with no index on their own columns",
    "tables_without_key": "tables with no primary key or the like",
    "sizes": "tables by size",
}

# These belong to a few engines, and nobody misses them on the others.
PARTICULAR_READINGS = {
    "capacity": "memory or disk in use against its limit",
    "persistence": "whether data is being saved to disk",
    "parts": "the most parts in any one partition of each table",
    "mutations": "mutations that have not finished, oldest first",
}
