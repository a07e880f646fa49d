"""A call as the gate weighs and records it. The operation follows from the action, never from a caller's word."""

from dataclasses import dataclass

from assay_gate.inspection import Inspection
from assay_proto.internal.v1.action_pb2 import Action
from assay_proto.internal.v1.gate_service_pb2 import LocalCall
from assay_proto.v1.connection_pb2 import Connection
from assay_proto.v1.result_pb2 import Denial, Failure
from assay_runtime.errors import invalid
from assay_runtime.limits import MAX_STATEMENT_BYTES
from assay_runtime.operations import Operation

LOCAL = frozenset(
    {Operation.SCHEMA_SEARCH, Operation.SCHEMA_DESCRIBE, Operation.ARTIFACT_CHART, Operation.REPORT_COMPOSE}
)
# Those whose subject a model or a person drafts, and so can get wrong and repair.
DRAFTED = frozenset({Operation.QUERY_READ, Operation.QUERY_EXPLAIN, Operation.QUERY_ANALYZE, Operation.PROFILE_TABLE})


@dataclass(frozen=True)
class Proposal:
    operation: str
    statement: str
    # A local call has none of these three, nor a fingerprint.
    action: Action | None
    # The executor's description of the grant's connection, if it still has one.
    connection: Connection | None = None
    inspection: Inspection | None = None
    fingerprint: str = ""
    turn: int = 0
    position: int = 0

    @property
    def key(self) -> str:
        return f"{self.turn}.{self.position}"

    @property
    def local(self) -> bool:
        return self.action is None

    @property
    def drafted(self) -> bool:
        return self.operation in DRAFTED

    @property
    def refusal(self) -> Denial | Failure | None:
        return self.inspection.refusal if self.inspection else None

    @property
    def needs_facts(self) -> bool:
        return self.inspection is not None and self.inspection.names is not None


def describe(subject: Action | LocalCall) -> tuple[str, str]:
    """The operation, and the text that stands for the call in its records."""
    if isinstance(subject, LocalCall):
        return subject.operation[:100], recordable(subject.subject)
    match subject.WhichOneof("kind"):
        case "read":
            return Operation.QUERY_READ, recordable(subject.read.statement)
        case "explain":
            explain = subject.explain
            text = "\n-- as if: ".join([explain.statement, *explain.hypothetical_indexes])
            return Operation.QUERY_ANALYZE if explain.analyze else Operation.QUERY_EXPLAIN, recordable(text)
        case "profile":
            table = ".".join(filter(None, (subject.profile.schema, subject.profile.name)))
            return Operation.PROFILE_TABLE, recordable(table)
        case "monitor":
            return Operation.MONITOR_SNAPSHOT, recordable(subject.monitor.kind)
        case "privileges":
            return Operation.PRIVILEGES_READ, ""
        case "schema":
            return Operation.SCHEMA_READ, ""
    raise invalid("The call has no action.")


def recordable(text: str) -> str:
    """Only text that is too long to be executed is cut."""
    encoded = text.encode()
    if len(encoded) <= MAX_STATEMENT_BYTES:
        return text
    return f"{encoded[:MAX_STATEMENT_BYTES].decode(errors='ignore')}… ({len(encoded):,} bytes in all)"
