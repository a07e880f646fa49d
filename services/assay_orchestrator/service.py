"""Puts the orchestrator together."""

from collections.abc import AsyncIterator
from contextlib import aclosing, asynccontextmanager

from assay_orchestrator.access.door import Door
from assay_orchestrator.api.access import AccessService
from assay_orchestrator.api.audit import AuditService
from assay_orchestrator.api.databases import DatabaseService
from assay_orchestrator.api.parts import Parts
from assay_orchestrator.api.runs import RunService
from assay_orchestrator.ledger.feed import Feed
from assay_orchestrator.ledger.ledger import Ledger
from assay_orchestrator.ledger.tables import MIGRATIONS
from assay_orchestrator.meter import Meter
from assay_orchestrator.models import Models
from assay_orchestrator.neighbours import Neighbours
from assay_orchestrator.retention import Retention
from assay_orchestrator.scheduler import Scheduler
from assay_proto.v1 import access_service_pb2, audit_service_pb2, database_service_pb2, run_service_pb2
from assay_runtime.server import serving
from assay_runtime.site import Site
from assay_runtime.store import Store
from assay_runtime.tasks import background, repeat

_SWEEP_SECONDS = 60


@asynccontextmanager
async def serve(site: Site) -> AsyncIterator[None]:
    door = Door(site)
    async with (
        Store.open(site, MIGRATIONS) as store,
        Neighbours.open(site) as neighbours,
        aclosing(Models(site.config, store)) as models,
        aclosing(Meter(store, neighbours)) as meter,
    ):
        feed = Feed(store)
        ledger = Ledger(store, site.config, feed)
        scheduler = Scheduler(site, ledger, neighbours, models)
        retention = Retention(store, site.config, neighbours)
        parts = Parts(site, ledger, feed, scheduler, neighbours, models, retention, meter)
        audit = AuditService(neighbours)
        services = {
            access_service_pb2.DESCRIPTOR.services_by_name["AccessService"]: AccessService(parts),
            run_service_pb2.DESCRIPTOR.services_by_name["RunService"]: RunService(parts),
            database_service_pb2.DESCRIPTOR.services_by_name["DatabaseService"]: DatabaseService(parts),
            audit_service_pb2.DESCRIPTOR.services_by_name["AuditService"]: audit,
        }

        async def drain() -> None:
            # Half the grace period is for steps in flight. A command that is leaving waits for none.
            await scheduler.drain(0 if site.embedded else site.config.current.grace / 2)
            feed.close()
            audit.close()

        # A command may have been given other settings than the store's owner, so only a server deletes by age.
        sweeps = repeat(retention.finish_deleting if site.embedded else retention.sweep, _SWEEP_SECONDS)
        async with background(feed.run(), scheduler.run(), door.run(), sweeps), serving(site, services, drain, door):
            yield
