"""The life of a call: inspect it, commit its intent or its denial, dispatch it, and commit how it ended."""

import asyncio
import hashlib
import time
import uuid
from collections.abc import Callable
from dataclasses import replace
from functools import partial

import grpc
from cachetools import LRUCache

from assay_gate import guard
from assay_gate.account import Account, Busy, Late, Recorded, call_id
from assay_gate.connections import Connections
from assay_gate.decision import CONNECTION_CHANGED
from assay_gate.dispatch import Deliver, Dispatch
from assay_gate.journal import Journal
from assay_gate.leases import Lease, Leases
from assay_gate.outcomes import Ending
from assay_gate.proposal import Proposal, describe
from assay_proto.internal.v1.action_pb2 import Action
from assay_proto.internal.v1.catalog_pb2 import CatalogFacts
from assay_proto.internal.v1.executor_service_pb2 import Go, Offer
from assay_proto.internal.v1.executor_service_pb2_grpc import ExecutorServiceStub
from assay_proto.internal.v1.gate_service_pb2 import CallRequest, LocalCall, Settlement, Terms
from assay_proto.internal.v1.grant_pb2 import Grant, GrantKind, GrantPhase, Intent
from assay_proto.v1.result_pb2 import Denial
from assay_runtime.convoy import in_convoys
from assay_runtime.errors import not_found, stopping
from assay_runtime.faults import fault_point
from assay_runtime.retry import patiently

# How long a call waits for the store before it has an intent. Once it has one, there is no limit.
STORE_SECONDS = 15.0


class Gate:
    def __init__(self, journal: Journal, leases: Leases, connections: Connections, executor: grpc.aio.Channel) -> None:
        self.stopping = False
        # By grant. They never change, so any replica may remember them.
        self.terms: LRUCache[str, Terms] = LRUCache(4096)
        self._journal = journal
        self._leases = leases
        self._connections = connections
        self._executor = ExecutorServiceStub(in_convoys(executor))
        # An inventory has no bound, so it needs a stream of its own, with flow control.
        self._reader = ExecutorServiceStub(executor)

    async def call(self, request: CallRequest) -> Settlement:
        """A call under a run's grant."""
        grant_id, holder = request.grant_id, uuid.uuid4().hex
        terms = await self._terms_of(grant_id)
        call = await self._inspect(terms, request.local if request.HasField("local") else request.action)
        call = replace(call, turn=request.turn, position=request.position)
        fault_point("gate.before_intent")
        while True:
            sent, recorded = time.monotonic(), self._journal.next_record(grant_id)
            policy = self._connections.policies().get(terms.connection)
            admit = partial(Account.admit, epoch=request.epoch, call=call, policy=policy, holder=holder)
            match await self._commit(grant_id, admit):
                case Intent() as intent:
                    return await self._carry_out(Lease(grant_id, call.key, intent, sent), terms, call)
                case Settlement() as settlement:
                    return settlement
                case Recorded():
                    return await self._recall(call_id(grant_id, call.key))
                case Late():
                    closed = GrantPhase.GRANT_PHASE_CLOSED
                    grant = Grant(kind=GrantKind.GRANT_KIND_LATE, terms=terms, run_id=grant_id, phase=closed)
                    return await self._call_once(grant, call, asyncio.Event())
                case busy:
                    if self.stopping:
                        raise stopping()
                    await patiently(partial(self._leases.outwait, grant_id, busy, recorded), STORE_SECONDS)

    async def call_alone(
        self,
        kind: GrantKind.ValueType,
        terms: Terms,
        action: Action,
        stopped: asyncio.Event,
        deliver: Deliver | None = None,
    ) -> Settlement:
        """A call under a grant that is made with its intent, and sealed with its outcome."""
        call = await self._inspect(terms, action)
        grant = Grant(kind=kind, terms=terms, phase=GrantPhase.GRANT_PHASE_OPEN)
        grant.terms.operations.append(call.operation)
        fault_point("gate.before_intent")
        return await self._call_once(grant, call, stopped, deliver)

    async def _call_once(
        self, grant: Grant, call: Proposal, stopped: asyncio.Event, deliver: Deliver | None = None
    ) -> Settlement:
        holder, sent = uuid.uuid4().hex, time.monotonic()
        grant_id = f"{GrantKind.Name(grant.kind).removeprefix('GRANT_KIND_').lower()}-{holder}"
        policy = self._connections.policies().get(grant.terms.connection)
        ruling = await self._commit(grant_id, lambda account: account.admit_only(grant, call, policy, holder))
        if isinstance(ruling, Settlement):
            return ruling
        assert not isinstance(ruling, Busy), "a new grant has no other intent"
        return await self._carry_out(Lease(grant_id, call.key, ruling, sent, stopped), grant.terms, call, deliver)

    async def _inspect(self, terms: Terms, subject: Action | LocalCall) -> Proposal:
        operation, statement = describe(subject)
        if isinstance(subject, LocalCall):
            return Proposal(operation, statement, action=None)
        connection = await self._connections.granted(terms.connection, terms.identity)
        call = Proposal(operation, statement, subject, connection=connection)
        if connection is None or (call.drafted and not connection.traits.runs_statements):
            return call
        inspection = await guard.inspect(subject, connection.traits.dialect)
        # With the operation, since the plan of a statement that was too slow to run is still worth asking for.
        fingerprint = hashlib.sha256(f"{operation}:{inspection.fingerprint or statement}".encode()).hexdigest()[:32]
        return replace(call, inspection=inspection, fingerprint=fingerprint if call.drafted else "")

    async def _carry_out(
        self, lease: Lease, terms: Terms, call: Proposal, deliver: Deliver | None = None
    ) -> Settlement:
        fault_point("gate.after_intent")
        with self._leases.holding(lease):
            ending = await self._dispatch(lease, terms, call, deliver)
            fault_point("gate.before_settle")
            settle = partial(Account.settle, key=lease.key, intent=lease.intent, ending=ending)
            settled = await patiently(lambda: self._journal.apply(lease.grant_id, settle))
        fault_point("gate.after_settle")
        return await self._recall(lease.call_id) if isinstance(settled, Recorded) else settled

    async def _dispatch(self, lease: Lease, terms: Terms, call: Proposal, deliver: Deliver | None) -> Ending:
        action, inspection, connection = call.action, call.inspection, call.connection
        assert action and inspection and connection, "nothing else is given an intent"  # noqa: PT018

        async def judge(facts: CatalogFacts) -> Denial | Go:
            if (policy := self._connections.policies().get(terms.connection)) is None:
                return CONNECTION_CHANGED
            dialect = connection.traits.dialect
            return await guard.judge(action, inspection, facts, dialect, terms.connection, policy.settings)

        offer = Offer(
            connection=terms.connection,
            identity=terms.identity,
            call_id=lease.call_id,
            action=action,
            limits=lease.intent.limits,
            names=inspection.names,
        )
        executor = self._reader if deliver else self._executor
        ending = await Dispatch(executor, self._leases, lease, offer, judge, deliver).perform()
        if ending.detail is CONNECTION_CHANGED:
            self._connections.forget()
        return ending

    async def _terms_of(self, grant_id: str) -> Terms:
        if (terms := self.terms.get(grant_id)) is None:
            grant = await patiently(lambda: self._journal.grant(grant_id), STORE_SECONDS)
            if grant.kind != GrantKind.GRANT_KIND_RUN:
                raise not_found(f"No grant has been opened for a run {grant_id}.")
            terms = self.terms[grant_id] = grant.terms
        return terms

    async def _recall(self, name: str) -> Settlement:
        if settlement := await patiently(lambda: self._journal.settlement(name), STORE_SECONDS):
            return settlement
        raise not_found(f"The call {name} was purged.")

    async def _commit[T](self, grant_id: str, change: Callable[[Account], T]) -> T:
        return await patiently(lambda: self._journal.apply(grant_id, change), STORE_SECONDS)
