"""The parts of a running orchestrator, as its API methods use them."""

import re
from dataclasses import dataclass

import structlog

from assay_orchestrator.access.caller import Caller
from assay_orchestrator.access.door import CALLER
from assay_orchestrator.ledger import listing
from assay_orchestrator.ledger.budgets import Allowance
from assay_orchestrator.ledger.feed import Feed
from assay_orchestrator.ledger.ledger import Ledger
from assay_orchestrator.ledger.rows import no_such_run
from assay_orchestrator.meter import Meter
from assay_orchestrator.models import Models
from assay_orchestrator.neighbours import Neighbours
from assay_orchestrator.retention import Retention
from assay_orchestrator.scheduler import Scheduler
from assay_proto.internal.v1.action_pb2 import Action
from assay_proto.internal.v1.gate_service_pb2 import CallDirectRequest, Settlement
from assay_proto.v1.connection_pb2 import Connection
from assay_proto.v1.limits_pb2 import Limits
from assay_proto.v1.run_pb2 import Mode, Run
from assay_runtime.errors import invalid, not_found, precondition, stopping
from assay_runtime.limits import lowered
from assay_runtime.settings.connection import DailySettings
from assay_runtime.settings.identity import ModeName, Role
from assay_runtime.site import Site

_MAX_NAME = 200


@dataclass(frozen=True)
class Parts:
    site: Site
    ledger: Ledger
    feed: Feed
    scheduler: Scheduler
    neighbours: Neighbours
    models: Models
    retention: Retention
    meter: Meter

    def caller(self) -> Caller:
        return CALLER.get()

    def actor(self) -> str:
        """The caller, as runs and audit records name it."""
        return self.caller().subject

    async def run(self, run_id: str) -> Run:
        """The run that a request names, if the caller may see it. Every method that takes a run's id starts here."""
        if not re.fullmatch(r"[0-9a-f]{16}", run_id):
            raise no_such_run(run_id)
        thresholds = self.site.config.current.progress
        run = await self.ledger.store.read(lambda db: listing.get_run(db, run_id, thresholds))
        if not self.caller().sees_run(run.actor, run.connection):
            raise no_such_run(run_id)
        structlog.contextvars.bind_contextvars(run_id=run.id)
        return run

    async def connections(self) -> list[Connection]:
        """Those that the caller may know of."""
        return [each for each in await self.neighbours.connections() if self.caller().sees(each.name)]

    async def connection(self, name: str, mode: ModeName | None = None, role: Role = "user") -> Connection:
        """That of this name or, given none, the caller's only one. Every method that names one starts here."""
        known = {connection.name: connection for connection in await self.connections()}
        if name in known or (not name and len(known) == 1):
            connection = known[name or next(iter(known))]
            self.caller().require(role, connection.name, mode)
            return connection
        if not known and self.caller().scope(role).everything:
            raise not_found("No connection is configured. Add one under `connections:`, or give --db.")
        if name or not known:
            raise not_found(f"There is no connection {name[:80]!r}. There are: {', '.join(known) or 'none'}.")
        raise invalid(f"Say which connection: {', '.join(known)}.")

    async def usable_connection(self, name: str, mode: ModeName) -> Connection:
        if (connection := await self.connection(name, mode)).problem:
            raise precondition("CONNECTION_UNUSABLE", f"{connection.name}: {connection.problem}")
        return connection

    def allowance(self, connection: str) -> Allowance:
        caller, settings = self.caller(), self.site.config.current.connections.get(connection)
        return Allowance(caller.daily, settings.daily if settings else DailySettings(), caller.concurrent_runs)

    async def call_direct(self, connection: Connection, action: Action, asked: Limits) -> Settlement:
        """One call of the caller's own, outside any run."""
        limits = lowered(connection.limits, asked)
        request = CallDirectRequest(actor=self.actor(), connection=connection.name, action=action, limits=limits)
        return await self.meter.call(request, self.allowance(connection.name))

    def require_serving(self) -> None:
        if self.scheduler.stopping:
            raise stopping()


def mode_name(mode: Mode.ValueType) -> ModeName:
    return "agent" if mode == Mode.MODE_AGENT else "planning"


def require_name(field: str, value: str) -> None:
    """For text that goes into an indexed column."""
    if len(value) > _MAX_NAME or not value.isprintable():
        raise invalid(f"{field} must be at most {_MAX_NAME} printable characters.")


def require_size(field: str, value: str, most: int) -> None:
    if len(value) > most:
        raise invalid(f"{field} has {len(value):,} characters, and the limit is {most:,}.")
