"""Daily budgets, and the limit on a caller's runs at once.

An unfinished run holds all that its limits would let it spend, so runs that overlap cannot overspend together.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field

import sqlalchemy as sa

from assay_orchestrator.ledger import spending
from assay_proto.v1.limits_pb2 import Limits
from assay_proto.v1.run_pb2 import Mode, Proposer, Run
from assay_runtime.errors import exhausted
from assay_runtime.limits import lowered
from assay_runtime.settings.connection import DailySettings

# With less than this left, nothing could be done.
_LEAST = {"tokens": 1, "cost": 1e-6, "database_seconds": 0.05}
_WORDS = {"tokens": "{:,.0f} tokens", "cost": "${:,.4g}", "database_seconds": "{:,.4g} s of database time"}
# Admissions that have a bound take turns. SQLite has one writer anyway.
_TAKE_TURN = sa.select(sa.func.pg_advisory_xact_lock(sa.func.hashtext("orchestrator_spending")))


@dataclass(frozen=True)
class Allowance:
    """What bounds one caller on one connection."""

    caller: DailySettings = field(default_factory=DailySettings)
    connection: DailySettings = field(default_factory=DailySettings)
    concurrent_runs: int | None = None

    def bounds(self, resource: str) -> bool:
        return bool(getattr(self.caller, resource) or getattr(self.connection, resource))


def resources(run: Run) -> list[str]:
    """What a run of this kind can spend."""
    return [
        *(("tokens", "cost") if run.proposer == Proposer.PROPOSER_MODEL else ()),
        *(("database_seconds",) if run.mode == Mode.MODE_AGENT else ()),
    ]


def afford_run(db: sa.Connection, run: Run, allowance: Allowance, joining: Sequence[Run]) -> Limits:
    """The run's limits, lowered to what is left. `joining` are admitted in this transaction, and not yet stored."""
    if most := allowance.concurrent_runs:
        _take_turn(db)
        if len(_unfinished(db, joining, "actor", run.actor)) >= most:
            message = f"{run.actor} may have {most:,} unfinished runs at once. Wait for one, or cancel it."
            raise exhausted("TOO_MANY_RUNS", message)
    return lowered(run.limits, left(db, run.actor, run.connection, allowance, resources(run), joining))


def left(
    db: sa.Connection, actor: str, connection: str, allowance: Allowance, wanted: list[str], joining: Sequence[Run] = ()
) -> Limits:
    """What remains today of each wanted resource that has a budget. Refuses if one is used up."""
    limits = Limits()
    for column, name, budget in (("actor", actor, allowance.caller), ("connection", connection, allowance.connection)):
        if not (bounded := [resource for resource in wanted if getattr(budget, resource)]):
            continue
        _take_turn(db)
        # In this order, a run that ends between the two reads is counted twice rather than missed.
        holding = _unfinished(db, joining, column, name)
        charged = spending.charged(db, spending.today(db), **{column: name})
        for resource in bounded:
            spent = sum(getattr(each, resource) for each in charged)
            held = sum(_held(run, resource) for run in holding)
            if (rest := getattr(budget, resource) - spent - held) < _LEAST[resource]:
                raise exhausted("BUDGET_SPENT", _used_up(name, resource, getattr(budget, resource), held))
            limits = lowered(limits, Limits(**{resource: min(rest, 2**31 - 1)}))
    return limits


def _take_turn(db: sa.Connection) -> None:
    if db.dialect.name == "postgresql":
        db.execute(_TAKE_TURN)


def _unfinished(db: sa.Connection, joining: Sequence[Run], column: str, name: str) -> list[Run]:
    return [*spending.unfinished(db, **{column: name}), *(run for run in joining if getattr(run, column) == name)]


def _held(run: Run, resource: str) -> float:
    most: float = max(getattr(run.limits, resource), getattr(run.usage, resource))
    return most if resource in resources(run) else 0


def _used_up(name: str, resource: str, budget: float, held: float) -> str:
    words = _WORDS[resource].format
    rest = f" Unfinished runs hold {words(held)}, and give back what they do not spend." if held else ""
    return f"The daily budget of {name}, {words(budget)}, is used up. It starts again at midnight UTC.{rest}"
