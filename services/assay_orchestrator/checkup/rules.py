"""What counts as a finding. A rule knows the column names of its kind of reading, and never the engine.

A figure in a sentence must be a cell of the row as it stands, since the report is checked against its evidence.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from assay_proto.v1.report_pb2 import SEVERITY_HIGH as HIGH
from assay_proto.v1.report_pb2 import SEVERITY_INFO as INFO
from assay_proto.v1.report_pb2 import SEVERITY_LOW as LOW
from assay_proto.v1.report_pb2 import SEVERITY_MEDIUM as MEDIUM
from assay_proto.v1.report_pb2 import Severity

# Cells by column name. A NULL is absent, like a column that the engine does not give.
type Row = Mapping[str, str]

MINUTE, HOUR = 60, 3600
MB, GB = 2**20, 2**30
# Long enough to have seen a month-end job.
TRUSTED_STATISTICS_DAYS = 31


@dataclass(frozen=True)
class Rule:
    kind: str
    # What its findings are called, in the plural.
    title: str
    # None where the row is no finding.
    grade: Callable[[Row], Severity.ValueType | None]
    # Each is said only if the row has every cell that it names.
    sentences: tuple[str, ...]
    # The column that holds the statement to copy.
    fix: str = "fix"
    most: int = 5


def _number(row: Row, column: str) -> float:
    return float(row.get(column, 0))


def _scale(row: Row, column: str, *steps: tuple[float, Severity.ValueType]) -> Severity.ValueType | None:
    """The severity of the highest step that the cell reaches."""
    return max((severity for least, severity in steps if _number(row, column) >= least), default=None)


def _by_size(row: Row) -> Severity.ValueType | None:
    return _scale(row, "bytes", (0, LOW), (10 * MB, MEDIUM))


def _blocker(row: Row) -> Severity.ValueType | None:
    return _scale(row, "wait_seconds", (0, MEDIUM), (5, HIGH)) if "sessions_waiting" in row else None


def _open_transaction(row: Row) -> Severity.ValueType | None:
    # One that is at work may be a report or a dump. One that is idle has been forgotten.
    low, medium, high = (5 * MINUTE, HOUR, 6 * HOUR) if row.get("state") == "active" else (MINUTE, 5 * MINUTE, HOUR)
    return _scale(row, "transaction_seconds", (low, LOW), (medium, MEDIUM), (high, HIGH))


def _follower(row: Row) -> Severity.ValueType | None:
    by_state = {"lost": HIGH, "inactive": MEDIUM, "disconnected": MEDIUM}.get(row.get("state", ""))
    by_bytes = _scale(row, "lag_bytes", (GB, MEDIUM), (10 * GB, HIGH))
    by_time = _scale(row, "lag_seconds", (MINUTE, MEDIUM), (HOUR, HIGH))
    return max(filter(None, (by_state, by_bytes, by_time)), default=None)


def _slow_statement(row: Row) -> Severity.ValueType | None:
    # A statement run once or twice is most likely a migration, or someone's own question.
    return _scale(row, "mean_ms", (1000, LOW), (10_000, MEDIUM)) if _number(row, "calls") >= 10 else None


def _dead_rows(row: Row) -> Severity.ValueType | None:
    if _number(row, "dead_percent") < 20:
        return None
    return _scale(row, "dead_rows", (1000, LOW), (100_000, MEDIUM), (10_000_000, HIGH))


def _autovacuum(row: Row) -> Severity.ValueType | None:
    if "autovacuum_off" not in row:
        return None
    return LOW if "table" in row else HIGH


def _free_space(row: Row) -> Severity.ValueType | None:
    return _scale(row, "free_bytes", (MB, LOW), (GB, MEDIUM)) if _number(row, "free_percent") >= 25 else None


def _idle_index(row: Row) -> bool:
    # One that another covers is reported as a duplicate.
    return "needed_for" not in row and "covered_by" not in row


def _proven_unused(row: Row) -> bool:
    # On a table that nobody reads yet, as just after a load, every index looks unused.
    table_is_read = "table_scans" not in row or _number(row, "table_scans") >= 100
    return table_is_read and _number(row, "statistics_days") >= TRUSTED_STATISTICS_DAYS


RULES = (
    Rule(
        "blocking",
        "blocking sessions",
        _blocker,
        (
            "A lock is holding up other sessions ({sessions_waiting} waiting).",
            "Session {session} holds it.",
            "The holder's role is {role}.",
            "Its state is {state}.",
            "They want {table}.",
            "The longest wait is {wait_seconds} s.",
        ),
    ),
    Rule(
        "long_transactions",
        "long transactions",
        _open_transaction,
        (
            "A transaction has been open for {transaction_seconds} s, which keeps its locks and holds back cleanup.",
            "It belongs to session {session} of {role}.",
            "Its state is {state}.",
        ),
    ),
    Rule(
        "connections",
        "connection limits nearly reached",
        lambda row: _scale(row, "percent_used", (80, MEDIUM), (90, HIGH)),
        ("Connections to {scope} stand at {used} of the {allowed} allowed ({percent_used} %).", "Idle: {idle}."),
    ),
    Rule(
        "replication",
        "replication faults",
        _follower,
        (
            "Replication {kind} {name} is {state}.",
            "It is {lag_size} of log behind.",
            "Its lag is {lag_seconds} s.",
        ),
    ),
    Rule(
        "capacity",
        "resources nearly used up",
        # A cache that evicts is meant to be full.
        lambda row: None if "evicts" in row else _scale(row, "percent_used", (80, MEDIUM), (90, HIGH)),
        ("Use of {resource} stands at {percent_used} %: {used} of {allowed}.",),
    ),
    Rule(
        "persistence",
        "failing saves",
        lambda row: HIGH if row.get("state") == "failing" else None,
        ("The last write of the {store} failed, so a restart would lose data, and writes may be refused.",),
    ),
    Rule(
        "parts",
        "tables with too many parts",
        lambda row: _scale(row, "most_parts", (300, MEDIUM), (1000, HIGH)),
        ("Table {table} has {most_parts} parts in a partition: merges are not keeping up with inserts.",),
    ),
    Rule(
        "mutations",
        "unfinished mutations",
        lambda row: _scale(row, "age_seconds", (HOUR, MEDIUM), (24 * HOUR, HIGH)),
        ("Mutation {mutation} of {table} is unfinished after {age_seconds} s.", "Parts left: {parts_to_do}."),
    ),
    Rule(
        "wraparound",
        "objects near wraparound",
        lambda row: _scale(row, "percent_used", (25, MEDIUM), (50, HIGH)),
        ("The {object} is {percent_used} % of the way to transaction id wraparound, at which writes stop.",),
    ),
    Rule(
        "sequences",
        "sequences near their end",
        lambda row: _scale(row, "percent_used", (50, LOW), (75, MEDIUM), (90, HIGH)),
        (
            "Sequence {sequence} has used {percent_used} % of its range, and inserts fail past {ends_at}.",
            "Its values go into {column}.",
        ),
    ),
    Rule(
        "slow_statements",
        "slow statements",
        _slow_statement,
        ("Statement {statement_id} takes {mean_ms} ms on average, in {calls} calls. The evidence has its text.",),
    ),
    Rule(
        "vacuum",
        "tables with many dead rows",
        _dead_rows,
        ("Table {table} has {dead_rows} dead rows, {dead_percent} % of all its rows.",),
    ),
    Rule(
        "vacuum",
        "places with autovacuum off",
        _autovacuum,
        ("Autovacuum is switched off for {autovacuum_off}.",),
        fix="autovacuum_fix",
    ),
    Rule(
        "vacuum",
        "files with much free space",
        _free_space,
        ("Free pages take up {free_percent} % of the file ({free_bytes} bytes).", "It is that of table {table}."),
    ),
    Rule(
        "invalid_indexes",
        "invalid indexes",
        lambda _: MEDIUM,
        ("Index {index} on {table} is invalid: no query can use it.",),
    ),
    Rule(
        "duplicate_indexes",
        "duplicate indexes",
        _by_size,
        ("Index {index} on {table} slows writes for nothing, as {covered_by} covers it.", "It takes {size}."),
    ),
    Rule(
        "unused_indexes",
        "unused indexes",
        lambda row: _by_size(row) if _idle_index(row) and _proven_unused(row) else None,
        (
            "Index {index} on {table} has not been scanned in {statistics_days} days of statistics.",
            "It takes {size}.",
            "Replicas are unseen, so check them before you drop it.",
        ),
    ),
    Rule(
        "unused_indexes",
        "indexes that only look unused",
        lambda row: INFO if _idle_index(row) and not _proven_unused(row) else None,
        (
            "Index {index} on {table} has not been scanned, but it is too early to call it unused.",
            "The statistics cover {statistics_days} days, and {table_scans} scans of the table.",
            "Replicas are unseen.",
        ),
        fix="",
        most=3,
    ),
    Rule(
        "unindexed_foreign_keys",
        "unindexed foreign keys",
        _by_size,
        (
            "The foreign key {table} ({columns}) has no index, so each delete from {referenced_table} scans the table.",
            "The table takes {size}.",
        ),
    ),
    Rule(
        "tables_without_key",
        "tables with no key",
        _by_size,
        ("Table {table} has no primary key, so nothing keeps out duplicate rows.",),
    ),
)
