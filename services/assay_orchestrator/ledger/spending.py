"""What each caller has spent on each connection, by the day. A run is charged when it ends, and never refunded."""

from collections.abc import Iterable

import sqlalchemy as sa

from assay_orchestrator.fold import UNFINISHED
from assay_orchestrator.ledger.tables import runs, spending
from assay_proto.v1.access_service_pb2 import Spending
from assay_proto.v1.limits_pb2 import Usage
from assay_proto.v1.run_pb2 import Run
from assay_runtime.store import Now

_AMOUNTS = ("runs", "statements", "tokens", "cost", "database_seconds")
_KEY = ("day", "actor", "connection")
# SQLAlchemy has a different upsert for each engine, though their SQL is the same.
_ADD = sa.text(
    f"INSERT INTO {spending.name} ({', '.join(_KEY + _AMOUNTS)}) VALUES (:{', :'.join(_KEY + _AMOUNTS)}) "
    f"ON CONFLICT ({', '.join(_KEY)}) DO UPDATE SET "
    + ", ".join(f"{name} = {spending.name}.{name} + excluded.{name}" for name in _AMOUNTS)
)
_UNFINISHED = sa.select(runs.c.body).where(runs.c.state.in_(UNFINISHED))


def day_of(time: float) -> int:
    return int(time // 86400)


def today(db: sa.Connection) -> int:
    return day_of(db.execute(sa.select(Now())).scalar_one())


def spent_by(actor: str, connection: str, usage: Usage, runs: int = 0) -> Spending:
    return Spending(actor=actor, connection=connection, runs=runs, **{n: getattr(usage, n) for n in _AMOUNTS[1:]})


def charge(db: sa.Connection, day: int, charges: Iterable[Spending]) -> None:
    """Rows are taken in order, so that two transactions cannot each wait for the other."""
    fields = _KEY[1:] + _AMOUNTS
    db.execute(_ADD, [{"day": day} | {name: getattr(each, name) for name in fields} for each in _totals(charges)])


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
