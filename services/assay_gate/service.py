"""Starts the gate and its chores, and stops them without losing a call."""

import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from assay_gate.audit.key import Key
from assay_gate.audit.retention import remove_old_chains
from assay_gate.audit.service import Audit
from assay_gate.connections import Connections
from assay_gate.gate import Gate
from assay_gate.grants import Grants
from assay_gate.journal import Journal
from assay_gate.leases import TICK_SECONDS, Leases
from assay_gate.tables import MIGRATIONS
from assay_proto.internal.v1 import gate_service_pb2
from assay_proto.internal.v1.executor_service_pb2_grpc import ExecutorServiceStub
from assay_proto.v1 import audit_service_pb2
from assay_runtime.server import serving
from assay_runtime.site import Site
from assay_runtime.store import Store
from assay_runtime.tasks import background, repeat

SWEEP_SECONDS = 10.0
RETENTION_SECONDS = 600.0


@asynccontextmanager
async def serve(site: Site) -> AsyncIterator[None]:
    key = Key.load(site.config.current.audit)
    async with Store.open(site, MIGRATIONS) as store, site.channel("executor") as channel:
        journal = Journal(store, key)
        leases = Leases(journal)
        connections = Connections(site.config, ExecutorServiceStub(channel))
        gate = Gate(journal, leases, connections, channel)
        grants = Grants(gate, journal, leases, connections)
        audit = Audit(store, key)
        grace_ends = 0.0

        async def drain() -> None:
            nonlocal grace_ends
            grace_ends = time.monotonic() + site.config.current.grace
            gate.stopping = audit.stopping = True

        async def retain() -> None:
            await remove_old_chains(store, site.config.current.retention.audit)

        chores = [repeat(leases.watch, TICK_SECONDS, leases.pause), repeat(leases.renew, TICK_SECONDS, leases.pause)]
        if not site.embedded:
            chores += [repeat(leases.sweep, SWEEP_SECONDS), repeat(retain, RETENTION_SECONDS)]
        services = {
            gate_service_pb2.DESCRIPTOR.services_by_name["GateService"]: grants,
            audit_service_pb2.DESCRIPTOR.services_by_name["AuditService"]: audit,
        }
        async with background(*chores):
            try:
                async with serving(site, services, drain):
                    yield
            finally:
                await grants.finish(max(0, grace_ends - time.monotonic()))
