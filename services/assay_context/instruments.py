"""What is counted of schema reads."""

import time

import structlog

from assay_context.snapshot import Head
from assay_runtime.telemetry import Counter, Gauge

log = structlog.get_logger()

# When each connection's snapshot was last known to match its database.
_confirmed: dict[str, float] = {}

_REFRESHES = Counter(
    "assay.snapshot.refreshes", "{read}", "Schema reads.", outcome=("unchanged", "changed", "stale", "ungrounded")
)


def refreshed(connection: str, before: Head | None, after: Head | None, problem: str) -> None:
    if after is None:
        outcome = "ungrounded"
    elif problem:
        outcome = "stale"
        _confirmed.setdefault(connection, after.snapshot.capture_time)
    else:
        outcome = "unchanged" if before and before.snapshot.id == after.snapshot.id else "changed"
        _confirmed[connection] = time.time()
    _REFRESHES.add(outcome=outcome)
    log.info("schema read", connection=connection, outcome=outcome)


def _ages() -> list[tuple[float, dict[str, str]]]:
    return [(time.time() - then, {"connection": name}) for name, then in _confirmed.copy().items()]


Gauge("assay.snapshot.age", "s", "Time since this replica last found a snapshot to match its database.", _ages)
