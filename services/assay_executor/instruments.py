"""A span and a metric for each call to a database, by the database conventions. Statements are left out."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

import structlog

from assay_executor.engine import ActionFailed
from assay_proto.internal.v1.executor_service_pb2 import Offer
from assay_proto.v1.connection_pb2 import Connection
from assay_proto.v1.result_pb2 import FailureKind
from assay_runtime import telemetry

log = structlog.get_logger()

_DURATION = telemetry.Histogram("db.client.operation.duration", "s", "How long databases took to answer.")
# Where the conventions' name for an engine is not its own in lower case.
_SYSTEMS = {"SQL Server": "microsoft.sql_server", "Oracle": "oracle.db"}


@contextmanager
def observed(offer: Offer, connection: Connection, database_seconds: Callable[[], float]) -> Iterator[None]:
    """The span includes the waits for a slot and for `go`. The metric is only the database's own time."""
    engine, operation = connection.traits.engine, offer.action.WhichOneof("kind") or "none"
    about = {
        "db.system.name": _SYSTEMS.get(engine, engine.lower()),
        "db.operation.name": operation,
        "assay.connection": connection.name,
    }
    with telemetry.span(f"{operation} {connection.name}", about | {"assay.call.id": offer.call_id}, "CLIENT") as span:
        try:
            yield
        except ActionFailed as error:
            kind, code = telemetry.label(FailureKind, error.failure.kind), error.failure.code
            span.note({"error.type": kind} | ({"db.response.status_code": code} if code else {}))
            _DURATION.record(database_seconds(), about | {"error.type": kind})
            log.info("database call failed", call=offer.call_id, connection=connection.name, kind=kind, code=code)
            raise
        span.note({"assay.database_seconds": database_seconds()})
        _DURATION.record(database_seconds(), about)
