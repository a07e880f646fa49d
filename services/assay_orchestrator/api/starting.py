"""StartRun: fixes a run's terms, refuses at once what could never work, and queues the rest."""

import secrets

from assay_orchestrator import prompts
from assay_orchestrator.access.caller import denied
from assay_orchestrator.api.parts import Parts, mode_name, require_name, require_size
from assay_orchestrator.fold import FINISHED, State
from assay_orchestrator.ledger import listing
from assay_orchestrator.ledger.admissions import Admission
from assay_orchestrator.ledger.leases import route
from assay_orchestrator.workflows import DEFAULT_WORKFLOW, WORKFLOWS, Workflow
from assay_proto.internal.v1.ledger_pb2 import Entry
from assay_proto.v1.connection_pb2 import Connection
from assay_proto.v1.event_pb2 import Event, Started
from assay_proto.v1.limits_pb2 import Limits
from assay_proto.v1.run_pb2 import Mode, Proposer, Run, RunState
from assay_proto.v1.run_service_pb2 import StartRunRequest
from assay_runtime import telemetry
from assay_runtime.errors import Refusal, invalid, precondition
from assay_runtime.limits import MAX_OBJECTIVE_CHARACTERS, lowered
from assay_runtime.operations import Operation

# How many earlier runs a follow-up is told of.
_RECAPS = 5
_OFFER = "Planning mode (`assay plan`) drafts a statement and runs none."


async def start_run(parts: Parts, request: StartRunRequest) -> Run:
    require_name("request_id", request.request_id)
    parts.require_serving()
    try:
        run = await _admit(parts, request)
    except Refusal:
        # A repeated request gets its run, even where a new one would now be refused.
        if (run := await _requested(parts, request)) is None:
            raise
    run = run or await _requested(parts, request)
    if run is None:
        raise precondition("RUN_DELETED", "The run of this request id has just been deleted.")
    return run


def workflow_named(name: str) -> Workflow:
    if name not in WORKFLOWS:
        raise invalid(f"There is no workflow {name[:80]!r}. There are: {', '.join(WORKFLOWS)}.")
    return WORKFLOWS[name]


async def _admit(parts: Parts, request: StartRunRequest) -> Run | None:
    parent = None
    if request.parent_run_id:
        parent = await parts.ledger.load((await parts.run(request.parent_run_id)).id)
        if parent.run.actor != parts.actor():  # an admin's, say, which the parent's owner could then delete
            raise denied(f"Only {parent.run.actor} may follow up run {parent.run.id}.")
    connection = await parts.usable_connection(
        request.connection or (parent.run.connection if parent else ""), mode_name(request.mode)
    )
    run = _new_run(request, parts.actor(), connection.name, _ceiling(parts, request, connection))
    allowance = parts.allowance(connection.name)
    _require_allowed(run, connection)
    if run.proposer == Proposer.PROPOSER_MODEL:
        # A budget of cost becomes a limit of the run's, which needs a price.
        await parts.models.require(run.mode, Limits(cost=1) if allowance.bounds("cost") else run.limits)
    entry = Entry(event=Event(started=Started(run=run)), connection=connection, traceparent=telemetry.traceparent())
    entry.event.started.run.create_time.GetCurrentTime()
    if parent:
        _inherit(entry, parent)
    journal = parts.ledger.journal(State())
    journal.record(entry)
    where = route(connection, embedded=parts.site.embedded)
    return await parts.scheduler.admit(Admission(journal, request.request_id, where, allowance))


async def _requested(parts: Parts, request: StartRunRequest) -> Run | None:
    if not request.request_id:
        return None
    actor, thresholds = parts.actor(), parts.site.config.current.progress
    run = await parts.ledger.store.read(lambda db: listing.requested_run(db, actor, request.request_id, thresholds))
    return run and await parts.run(run.id)  # its connection may be the caller's no longer


def _ceiling(parts: Parts, request: StartRunRequest, connection: Connection) -> Limits:
    settings = parts.site.config.current.connections.get(connection.name)
    return settings.sitting_limits() if settings and request.proposer == Proposer.PROPOSER_CALLER else connection.limits


def _new_run(request: StartRunRequest, actor: str, connection: str, ceiling: Limits) -> Run:
    name = request.workflow or DEFAULT_WORKFLOW
    workflow = workflow_named(name)
    mode, proposer = request.mode or Mode.MODE_PLANNING, request.proposer or workflow.proposer
    if mode not in Mode.values():
        raise invalid("mode must be MODE_PLANNING or MODE_AGENT.")
    if proposer != workflow.proposer and (workflow.proposer, proposer) != (
        Proposer.PROPOSER_MODEL,
        Proposer.PROPOSER_CALLER,
    ):
        raise invalid(f"The {name} workflow cannot have that proposer.")
    if proposer != Proposer.PROPOSER_MODEL and mode != Mode.MODE_AGENT:
        raise invalid("A run that no model drives needs MODE_AGENT, since planning has no tools.")
    require_size("objective", request.objective, MAX_OBJECTIVE_CHARACTERS)
    objective = request.objective.strip() or ("Check the database" if proposer == Proposer.PROPOSER_PLAYBOOK else "")
    if not objective:
        raise invalid("The objective is empty. Ask a question.")
    return Run(
        id=secrets.token_hex(8),
        actor=actor,
        connection=connection,
        objective=objective,
        mode=mode,
        workflow=name,
        proposer=proposer,
        parent_run_id=request.parent_run_id,
        limits=lowered(lowered(ceiling, workflow.limits), request.limits),
        state=RunState.RUN_STATE_QUEUED,
    )


def _require_allowed(run: Run, connection: Connection) -> None:
    """The gate would deny these runs' calls anyway. Saying so now spares the caller a model's turn."""
    if run.mode != Mode.MODE_AGENT:
        return
    offer = f" {_OFFER}" if run.proposer == Proposer.PROPOSER_MODEL else ""
    if not connection.agent:
        message = f"Agent mode is off for {connection.name}; it needs `agent: true` in the configuration."
        raise precondition("AGENT_MODE_OFF", message + offer)
    if WORKFLOWS[run.workflow].drafts_statements and not connection.traits.runs_statements:
        message = f"Assay runs no drafted statement on {connection.traits.engine}; only operations and checkup open."
        raise precondition("NOT_SUPPORTED", message + offer)
    if Operation.REPORT_COMPOSE in connection.denied_operations:
        raise precondition("OPERATION_DENIED", f"{connection.name} denies report.compose, so no run could end.{offer}")


def _inherit(started: Entry, parent: State) -> None:
    earlier = parent.entries[0]
    if parent.run.state not in FINISHED:
        raise precondition("RUN_NOT_FINISHED", f"Run {parent.run.id} has not finished, so it cannot be followed up.")
    if (parent.run.connection, parent.connection.identity) != (started.connection.name, started.connection.identity):
        raise precondition("OTHER_CONNECTION", f"Run {parent.run.id} asked another database, {parent.run.connection}.")
    started.event.started.run.evidence.extend(parent.run.evidence)
    started.recaps.extend([*earlier.recaps, prompts.recap(parent.run)][-_RECAPS:])
    started.text = prompts.topic(parent.run)
    for name, action in parent.actions.items():
        started.actions[name].CopyFrom(action)
