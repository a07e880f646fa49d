"""Every change that a grant can undergo, made in memory while the journal holds its row.

Each is safe to make twice, since a commit that raised may have committed. Each refuses before it changes anything.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field

import grpc

from assay_gate.audit.records import outcome_records, record_of
from assay_gate.decision import Admit, Wait, decide
from assay_gate.outcomes import Ending, lost, settlement_of
from assay_gate.policy import Policy
from assay_gate.proposal import Proposal
from assay_proto.internal.v1.gate_service_pb2 import Settlement, Terms
from assay_proto.internal.v1.grant_pb2 import Grant, GrantKind, GrantPhase, Intent
from assay_proto.v1.audit_service_pb2 import Record, RecordKind
from assay_proto.v1.result_pb2 import Outcome
from assay_runtime.errors import Refusal

# How long a dead replica's call stays open. Too low, and a busy replica loses calls that it is still making.
LEASE_SECONDS = 5.0


@dataclass(frozen=True)
class Recorded:
    """The call was settled before, and its settlement is in the store."""


@dataclass(frozen=True)
class Late:
    """The call came after the grant was closed. Its chain takes no more, so the denial needs one of its own."""


@dataclass(frozen=True)
class Busy:
    """Open intents must settle first."""

    # The expiry of each whose lease has run out, by key.
    lapsed: Mapping[str, float]


@dataclass
class Account:
    """A grant, and what a transaction is to add to the store for it. One that is not stored yet is empty."""

    id: str
    grant: Grant
    now: float
    sealed: bool = False
    records: list[Record] = field(default_factory=list)
    settlements: dict[str, Settlement] = field(default_factory=dict)

    def open(self, epoch: int, terms: Terms, run_seconds: float) -> Terms:
        self._raise_epoch(epoch)
        grant = self.grant
        if not grant.HasField("terms"):
            grant.kind = GrantKind.GRANT_KIND_RUN
            grant.run_id = self.id
            grant.terms.CopyFrom(terms)
        if grant.phase != GrantPhase.GRANT_PHASE_CLOSED:
            grant.phase = GrantPhase.GRANT_PHASE_OPEN
            grant.spent.run_seconds = max(grant.spent.run_seconds, run_seconds)
            grant.clock = self.now
        return grant.terms

    def pause(self, epoch: int) -> int:
        """Gives the count of stops."""
        self._raise_epoch(epoch)
        if self.grant.phase not in (GrantPhase.GRANT_PHASE_PAUSED, GrantPhase.GRANT_PHASE_CLOSED):
            self.grant.phase = GrantPhase.GRANT_PHASE_PAUSED
            self.grant.stops += 1
        return self.grant.stops

    def close(self, epoch: int | None) -> int:
        """Gives the count of stops. With no epoch, it closes under any."""
        self.pause(self.grant.epoch if epoch is None else epoch)
        self.grant.phase = GrantPhase.GRANT_PHASE_CLOSED
        self._seal_if_done()
        return self.grant.stops

    def admit(
        self, epoch: int, call: Proposal, policy: Policy | None, holder: str
    ) -> Intent | Settlement | Recorded | Late | Busy:
        """A call under a run's grant."""
        grant = self.grant
        if self.renew(call.key, holder):
            return grant.intents[call.key]
        self._fence(epoch)
        if call.key in grant.settled:
            return Recorded()
        if call.key in grant.intents:
            return self.busy()
        if grant.phase == GrantPhase.GRANT_PHASE_PAUSED:
            raise Refusal(grpc.StatusCode.ABORTED, "GRANT_PAUSED", "The grant is paused.")
        if grant.phase != GrantPhase.GRANT_PHASE_OPEN:
            return Late()
        return self._decide(call, policy, holder)

    def admit_only(
        self, grant: Grant, call: Proposal, policy: Policy | None, holder: str
    ) -> Intent | Settlement | Busy:
        """Make a grant for one call. It closes when that call is settled."""
        if self.sealed:
            return self.grant.settlement
        if self.renew(call.key, holder):
            return self.grant.intents[call.key]
        self.grant.CopyFrom(grant)
        self.grant.clock = self.now
        return self._decide(call, policy, holder)

    def renew(self, key: str, holder: str) -> bool:
        """Whether the intent is still the holder's. One that has lapsed is, until another replica settles it."""
        intent = self.grant.intents.get(key)
        if intent is None or intent.holder != holder:
            return False
        intent.expiry = self.now + LEASE_SECONDS
        return True

    def settle(self, key: str, intent: Intent, ending: Ending) -> Settlement | Recorded:
        """Called by the intent's holder. A settlement that is there already stands."""
        if key in self.grant.intents:
            self._count_time()
            return self._conclude(key, intent, ending)
        if self.grant.kind == GrantKind.GRANT_KIND_RUN:
            return Recorded()
        return self.grant.settlement if self.grant.HasField("settlement") else settlement_of(intent, ending)

    def busy(self) -> Busy:
        return Busy({key: intent.expiry for key, intent in self.grant.intents.items() if intent.expiry < self.now})

    def abandon(self, lapsed: Mapping[str, float]) -> None:
        """Settle as indeterminate each of these intents that has not been renewed or settled since it was seen."""
        for key, expiry in lapsed.items():
            if (intent := self.grant.intents.get(key)) and intent.expiry == expiry:
                self._conclude(key, intent, lost(intent))

    def _decide(self, call: Proposal, policy: Policy | None, holder: str) -> Intent | Settlement | Busy:
        self._count_time()
        ruling = decide(self.grant, call, policy)
        if isinstance(ruling, Wait):
            return self.busy()
        intent = Intent(
            holder=holder,
            expiry=self.now + LEASE_SECONDS,
            stops=self.grant.stops,
            operation=call.operation,
            statement=call.statement,
            fingerprint=call.fingerprint,
            policy_version=policy.version if policy else "",
        )
        if not isinstance(ruling, Admit):
            return self._conclude(call.key, intent, Ending(ruling))
        if call.local:
            return self._conclude(call.key, intent, Ending(None))
        intent.limits.CopyFrom(ruling.limits)
        intent.clamp = ruling.clamp
        self.grant.intents[call.key].CopyFrom(intent)
        self.records.append(record_of(RecordKind.RECORD_KIND_INTENT, call_id(self.id, call.key), intent))
        return intent

    def _conclude(self, key: str, intent: Intent, ending: Ending) -> Settlement:
        grant, name = self.grant, call_id(self.id, key)
        settlement = settlement_of(intent, ending)
        self.records += outcome_records(name, intent, ending, settlement)
        grant.spent.statements += settlement.spent.statements
        grant.spent.database_seconds += settlement.spent.database_seconds
        grant.spent.repairs += settlement.spent.repairs
        if settlement.spent.repairs:
            grant.failed_fingerprints.append(intent.fingerprint)
        if settlement.HasField("artifact"):
            settlement.artifact.create_time.FromMicroseconds(round(self.now * 1e6))
        if grant.kind == GrantKind.GRANT_KIND_RUN:
            if settlement.HasField("artifact"):
                settlement.artifact.id = name
            grant.settled.append(key)
            self.settlements[name] = settlement
        else:
            # What a database answered is not kept: it holds rows, and the holder that asks again still has it.
            if not ending.started or settlement.outcome == Outcome.OUTCOME_INDETERMINATE:
                grant.settlement.CopyFrom(settlement)
            grant.phase = GrantPhase.GRANT_PHASE_CLOSED
        grant.intents.pop(key, None)
        self._seal_if_done()
        return settlement

    def _seal_if_done(self) -> None:
        if self.grant.phase == GrantPhase.GRANT_PHASE_CLOSED and not self.grant.intents and not self.sealed:
            self.sealed = True
            if self.grant.HasField("terms"):
                self.records.append(Record(kind=RecordKind.RECORD_KIND_SEAL))

    def _count_time(self) -> None:
        """Only calls count it: a grant may stand open while its run waits, and `open` says how long the run ran."""
        if self.grant.phase == GrantPhase.GRANT_PHASE_OPEN and self.now > self.grant.clock:
            self.grant.spent.run_seconds += self.now - self.grant.clock
            self.grant.clock = self.now

    def _fence(self, epoch: int) -> None:
        if epoch < self.grant.epoch:
            message = f"Epoch {epoch} is over: the grant is at {self.grant.epoch}."
            raise Refusal(grpc.StatusCode.ABORTED, "STALE_EPOCH", message)

    def _raise_epoch(self, epoch: int) -> None:
        self._fence(epoch)
        self.grant.epoch = epoch


def call_id(grant_id: str, key: str) -> str:
    return f"{grant_id}.{key}"
