"""What each caller has spent on each connection, by the day. A run is charged when it ends, and never refunded."""

from collections.abc import Iterable

import sqlalchemy as sa

from assay_orchestrator.fold import FINISHED
from assay_orchestrator.ledger.tables import runs, spending
from assay_proto.v1.access_service_pb2 import Spending
from assay_proto.v1.limits_pb2 import Usage
from assay_proto.v1.run_pb2 import Run, RunState
from assay_runtime.store import Now, insert_new

_AMOUNTS = ("runs", "statements", "tokens", "cost", "database_seconds")
_KEY = ("day", "actor", "connection")
_ADD = (
    spending.update()
    .where(*(spending.c[name] == sa.bindparam(f"of_{name}") for name in _KEY))
    .values({name: spending.c[name] + sa.bindparam(f"more_{name}") for name in _AMOUNTS})
)
_UNFINISHED = sa.select(runs.c.body).where(runs.c.state.in_(sorted(set(RunState.values()) - FINISHED)))


def today(db: sa.Connection) -> int:
    return int(db.execute(sa.select(Now())).scalar_one() // 86400)


def spent_by(actor: str, connection: str, usage: Usage, runs: int = 0) -> Spending:
    return Spending(actor=actor, connection=connection, runs=runs, **{n: getattr(usage, n) for n in _AMOUNTS[1:]})


def charge(db: sa.Connection, day: int, charges: Iterable[Spending]) -> None:
    """Rows are taken in order, so that two transactions cannot each wait for the other."""
    totals = _totals(charges)
    keys = [{"day": day, "actor": each.actor, "connection": each.connection} for each in totals]
    db.execute(insert_new(db, spending), [key | dict.fromkeys(_AMOUNTS, 0) for key in keys])
    db.execute(
        _ADD,
        [
            {f"of_{name}": key[name] for name in _KEY} | {f"more_{name}": getattr(each, name) for name in _AMOUNTS}
            for key, each in zip(keys, totals, strict=True)
        ],
    )


def charge_ended(db: sa.Connection, ended: list[Run]) -> None:
    if ended:
        charge(db, today(db), (spent_by(run.actor, run.connection, run.usage, runs=1) for run in ended))


def unfinished(db: sa.Connection, **where: str) -> list[Run]:
    return [Run.FromString(body) for body in db.scalars(_UNFINISHED.filter_by(**where))]


def charged(db: sa.Connection, first_day: int, **where: str) -> list[Spending]:
    sums = (sa.cast(sa.func.sum(spending.c[name]), spending.c[name].type).label(name) for name in _AMOUNTS)
    who = (spending.c.actor, spending.c.connection)
    query = sa.select(*who, *sums).where(spending.c.day >= first_day).filter_by(**where).group_by(*who)
    return [Spending(**row) for row in db.execute(query).mappings()]


def report(db: sa.Connection, days: int) -> list[Spending]:
    """Of the last so many days, with what unfinished runs have spent so far."""
    done = charged(db, today(db) - days + 1)
    return _totals([*done, *(spent_by(run.actor, run.connection, run.usage, runs=1) for run in unfinished(db))])


def _totals(charges: Iterable[Spending]) -> list[Spending]:
    totals: dict[tuple[str, str], Spending] = {}
    for each in charges:
        total = totals.setdefault((each.actor, each.connection), Spending(actor=each.actor, connection=each.connection))
        for name in _AMOUNTS:
            setattr(total, name, getattr(total, name) + getattr(each, name))
    return [totals[key] for key in sorted(totals)]
