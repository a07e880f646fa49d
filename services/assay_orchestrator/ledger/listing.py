"""Reads runs as callers see them, with their progress as it stands now."""

import time
from typing import Any

import sqlalchemy as sa

from assay_orchestrator.access.caller import Caller, Scope
from assay_orchestrator.ledger.rows import no_such_run
from assay_orchestrator.ledger.tables import runs
from assay_orchestrator.progress import aged, worsening
from assay_proto.v1.run_pb2 import Run, RunState
from assay_proto.v1.run_service_pb2 import ListRunsRequest, ListRunsResponse
from assay_runtime.paging import page_position, page_size, page_token
from assay_runtime.settings.runs import ProgressSettings

_RUNS = sa.select(runs.c.number, runs.c.body, runs.c.quiet_since).where(~runs.c.deleted)
_RUN = _RUNS.where(runs.c.id == sa.bindparam("id"))


def get_run(db: sa.Connection, run_id: str, thresholds: ProgressSettings) -> Run:
    if (row := db.execute(_RUN, {"id": run_id}).one_or_none()) is None:
        raise no_such_run(run_id)
    return _run(row, thresholds, time.time())


def stored_run(db: sa.Connection, run_id: str) -> Run:
    """As it was last written."""
    return Run.FromString(db.execute(_RUN, {"id": run_id}).one().body)


def requested_run(db: sa.Connection, actor: str, request_id: str, thresholds: ProgressSettings) -> Run | None:
    row = db.execute(_RUNS.where(runs.c.actor == actor, runs.c.request_id == request_id)).one_or_none()
    return None if row is None else _run(row, thresholds, time.time())


def list_runs(
    db: sa.Connection, request: ListRunsRequest, caller: Caller, thresholds: ProgressSettings
) -> ListRunsResponse:
    now = time.time()
    size = page_size(request.page_size, default=50, most=500)
    own = sa.and_(runs.c.actor == caller.subject, _within(caller.scope("user")))
    query = _RUNS.where(own | _within(caller.scope("admin"))).order_by(runs.c.number.desc()).limit(size + 1)
    for name in ("connection", "actor", "state", "verdict"):
        if value := getattr(request, name):
            query = query.where(runs.c[name] == value)
    if request.material_progress:
        query = query.where(_has_progress(request.material_progress, thresholds, now))
    if request.page_token:
        query = query.where(runs.c.number < page_position(request.page_token)[0])
    found = db.execute(query).all()
    response = ListRunsResponse(next_page_token=page_token(found[size - 1].number) if len(found) > size else "")
    for row in found[:size]:
        run = _run(row, thresholds, now)
        for large in ("report", "plan", "evidence", "charts"):
            run.ClearField(large)
        response.runs.append(run)
    return response


def _within(scope: Scope) -> sa.ColumnElement[bool]:
    if scope.everything:
        return sa.true()
    return runs.c.connection.in_(sorted(scope.names)) if scope.names else sa.false()


def _run(row: sa.Row[*tuple[Any, ...]], thresholds: ProgressSettings, now: float) -> Run:
    run = Run.FromString(row.body)
    run.number = row.number
    if row.quiet_since is not None:
        run.material_progress.CopyFrom(aged(run.material_progress, now - row.quiet_since, thresholds))
    return run


def _has_progress(wanted: int, thresholds: ProgressSettings, now: float) -> sa.ColumnElement[bool]:
    """`aged`, as a condition. Only a running run can differ from its stored value, so indexes narrow it first."""
    worse = [
        (sa.and_(runs.c.progress < state, runs.c.quiet_since <= now - threshold.time), state)
        for state, threshold in reversed(worsening(thresholds))
    ]
    candidates = sa.or_(runs.c.progress == wanted, runs.c.state == RunState.RUN_STATE_RUNNING)
    return sa.and_(candidates, sa.case(*worse, else_=runs.c.progress) == wanted)
