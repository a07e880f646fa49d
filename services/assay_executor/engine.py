"""What an engine gives the executor. An engine is one subpackage, and one row in `addresses.ENGINES`:

    __init__.py   TRAITS: Traits                                  imports no driver
    address.py    parse(text: str, folder: Path) -> Target        touches no database; raises SetupError
    engine.py     ENGINE: type[Engine]                            imported when a connection first needs it

The executor does the rest: the handshake, slots, live settings, secret files and a deadline of last resort.
"""

from abc import ABC, abstractmethod
from collections.abc import AsyncGenerator, Collection, Mapping
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass, field
from typing import ClassVar

from assay_proto.internal.v1.action_pb2 import Explain, Profile
from assay_proto.internal.v1.catalog_pb2 import CatalogFacts, CatalogNames
from assay_proto.internal.v1.inventory_pb2 import InventoryPart, SchemaRead
from assay_proto.v1 import result_pb2 as kinds
from assay_proto.v1.limits_pb2 import Limits
from assay_proto.v1.result_pb2 import Failure, FailureKind, Result

MAX_MESSAGE_CHARACTERS = 2000
# How long a session may be held between `ready` and `go`. Past it, the gate's intent may have expired.
GO_SECONDS = 5.0

_UNAVAILABLE = {
    kinds.FAILURE_KIND_UNREACHABLE,
    kinds.FAILURE_KIND_LOCKED,
    kinds.FAILURE_KIND_BUSY,
    kinds.FAILURE_KIND_INTERRUPTED,
    kinds.FAILURE_KIND_NOT_AVAILABLE,
}


class ActionFailed(Exception):
    """The action gave no result. The message reaches the model and the user, so it never holds a credential."""

    def __init__(self, kind: FailureKind.ValueType, message: str, code: str = "") -> None:
        message = message[:MAX_MESSAGE_CHARACTERS]  # an engine may quote a whole value
        super().__init__(kind, message, code)  # all three, so that it can be pickled out of a worker
        outcome = kinds.OUTCOME_UNAVAILABLE if kind in _UNAVAILABLE else kinds.OUTCOME_FAILED
        self.failure = Failure(outcome=outcome, kind=kind, message=message, code=code)

    def __str__(self) -> str:
        return self.failure.message


def too_slow(limits: Limits, code: str = "") -> ActionFailed:
    message = f"The statement was stopped at its limit of {limits.statement_seconds:.3g} s."
    return ActionFailed(kinds.FAILURE_KIND_TOO_SLOW, message, code)


def lacking(what: str) -> ActionFailed:
    return ActionFailed(kinds.FAILURE_KIND_NOT_AVAILABLE, f"This engine cannot {what}.")


@dataclass(frozen=True)
class Target:
    """Where a connection points."""

    # What to call the connection when nobody has named it.
    name: str
    # The address as it was given, less its password.
    redacted: str
    # All that decides which data is seen: host, port, database, role and the like. Never the password.
    identity: tuple[str, ...]
    # For the driver.
    options: Mapping[str, str] = field(default_factory=dict, repr=False)
    password: str | None = field(default=None, repr=False)
    # The database's file, where it is one.
    file: str | None = None


class Session:
    """One call's use of the database: perhaps a look-up, then at most one action. Override what the engine can do.

    The database itself must hold each action read-only and within the call's time limits; `rows.Page` holds it to
    the row and byte limits. Cancelling the task must stop the statement at the database.
    """

    async def look_up(self, names: CatalogNames) -> CatalogFacts:
        raise lacking("look names up")

    async def read(self, statement: str) -> Result:
        raise lacking("run statements")

    async def explain(self, explain: Explain) -> Result:
        raise lacking("explain statements")

    async def profile(self, table: Profile, hidden_columns: Collection[str]) -> Result:
        raise lacking("profile tables")

    async def monitor(self, kind: str) -> Result:
        """Take a reading. Only the kinds in `Engine.readings` are asked for."""
        raise lacking("give readings")

    async def privileges(self) -> Result:
        raise lacking("list a role's privileges")

    def read_schema(self, read: SchemaRead) -> AsyncGenerator[InventoryPart]:
        raise lacking("read its schema")


class Engine(ABC):
    """One database. Making one touches nothing; when its address or password changes, another is made."""

    readings: ClassVar[tuple[str, ...]] = ()

    def __init__(self, target: Target) -> None:
        self.target = target

    @abstractmethod
    def session(self, call_id: str, limits: Limits) -> AbstractAsyncContextManager[Session]:
        """Connect, and on leaving leave nothing behind. The driver's errors must come out as ActionFailed."""

    def close(self) -> None:  # noqa: B027
        """Let go of idle connections. Sessions that are still open carry on, and are not pooled afterwards."""
