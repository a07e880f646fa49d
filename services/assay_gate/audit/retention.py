"""Removes old chains, each whole, and only once it is sealed."""

import sqlalchemy as sa

from assay_gate.tables import calls, grants, records
from assay_runtime.store import Now, Store

CHAINS_AT_ONCE = 200


async def remove_old_chains(store: Store, seconds: float) -> None:
    def remove(connection: sa.Connection) -> bool:
        cutoff = connection.execute(sa.select(Now())).scalar_one() - seconds
        old = sa.select(grants.c.id).where(grants.c.seal_time < cutoff).limit(CHAINS_AT_ONCE)
        ids = connection.scalars(old.with_for_update(skip_locked=True)).all()
        connection.execute(records.delete().where(records.c.grant_id.in_(ids)))
        has_calls = sa.exists().where(calls.c.grant_id == grants.c.id)
        connection.execute(grants.delete().where(grants.c.id.in_(ids), ~has_calls))
        # A grant whose artifacts are still kept stays, and is looked at again a period later.
        connection.execute(grants.update().where(grants.c.id.in_(ids)).values(head=None, seal_time=Now()))
        return len(ids) == CHAINS_AT_ONCE

    while await store.write(remove):
        pass
