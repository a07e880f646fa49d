"""The workflows, as rows. A workflow's guidance is the template of the same name."""

from dataclasses import dataclass, field

from assay_proto.v1.limits_pb2 import Limits
from assay_proto.v1.run_pb2 import Proposer
from assay_runtime.operations import Operation

DEFAULT_WORKFLOW = "investigation"


@dataclass(frozen=True)
class Workflow:
    # What its grant admits. Its tools are those that perform one of these.
    operations: frozenset[Operation]
    # It has answered only if its report cites evidence from one of these.
    rests_on: frozenset[Operation]
    # Below the connection's, where the work needs less.
    limits: Limits = field(default_factory=Limits)
    proposer: Proposer.ValueType = Proposer.PROPOSER_MODEL

    @property
    def drafts_statements(self) -> bool:
        return Operation.QUERY_READ in self.operations


_REPORT = frozenset({Operation.REPORT_COMPOSE})
_BASICS = _REPORT | {Operation.SCHEMA_SEARCH, Operation.SCHEMA_DESCRIBE}
_READ = frozenset({Operation.QUERY_READ})
_PLANS = frozenset({Operation.QUERY_EXPLAIN, Operation.QUERY_ANALYZE})
_PROFILE = frozenset({Operation.PROFILE_TABLE})
_MONITOR = frozenset({Operation.MONITOR_SNAPSHOT})
_CHART = frozenset({Operation.ARTIFACT_CHART})
_EVIDENCE = _READ | _PLANS | _PROFILE | _MONITOR

WORKFLOWS = {
    "investigation": Workflow(_BASICS | _EVIDENCE | _CHART, rests_on=_EVIDENCE),
    "analysis": Workflow(_BASICS | _READ | _PROFILE | _CHART, rests_on=_READ | _PROFILE),
    "optimization": Workflow(_BASICS | _EVIDENCE, rests_on=_PLANS),
    "assessment": Workflow(_BASICS | _READ | _PROFILE | _MONITOR, rests_on=_READ | _PROFILE | _MONITOR),
    "operations": Workflow(_BASICS | _MONITOR | _CHART, rests_on=_MONITOR, limits=Limits(turns=16)),
    "checkup": Workflow(_REPORT | _MONITOR, rests_on=_MONITOR, proposer=Proposer.PROPOSER_PLAYBOOK),
}
