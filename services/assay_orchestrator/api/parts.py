"""The parts of a running orchestrator, as its API methods use them."""

import re
from dataclasses import dataclass

from assay_orchestrator.ledger import listing
from assay_orchestrator.ledger.feed import Feed
from assay_orchestrator.ledger.ledger import Ledger
from assay_orchestrator.ledger.rows import no_such_run
from assay_orchestrator.models import Models
from assay_orchestrator.neighbours import Neighbours
from assay_orchestrator.retention import Retention
from assay_orchestrator.scheduler import Scheduler
from assay_proto.v1.run_pb2 import Run
from assay_runtime.errors import invalid, stopping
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

    def actor(self) -> str:
        """Who is calling. Only this machine can reach the server, so there is one caller."""
        return "local"

    async def run(self, run_id: str) -> Run:
        """The run that a request names. Every method that takes a run's id starts here."""
        if not re.fullmatch(r"[0-9a-f]{16}", run_id):
            raise no_such_run(run_id)
        thresholds = self.site.config.current.progress
        return await self.ledger.store.read(lambda db: listing.get_run(db, run_id, thresholds))

    def require_serving(self) -> None:
        if self.scheduler.stopping:
            raise stopping()


def require_name(field: str, value: str) -> None:
    """For text that goes into an indexed column."""
    if len(value) > _MAX_NAME or not value.isprintable():
        raise invalid(f"{field} must be at most {_MAX_NAME} printable characters.")


def require_size(field: str, value: str, most: int) -> None:
    if len(value) > most:
        raise invalid(f"{field} has {len(value):,} characters, and the limit is {most:,}.")
