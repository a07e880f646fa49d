"""ListTools and CallTool: an outside agent takes the model's place, one call to a turn."""

import asyncio
from contextlib import aclosing

from assay_orchestrator import prompts, tools
from assay_orchestrator.access.caller import denied
from assay_orchestrator.api.parts import Parts, require_name, require_size
from assay_orchestrator.api.starting import workflow_named
from assay_orchestrator.artifacts import Artifacts
from assay_orchestrator.fold import FINISHED, State
from assay_orchestrator.journal import Journal
from assay_orchestrator.workflows import DEFAULT_WORKFLOW
from assay_proto.internal.v1.ledger_pb2 import Entry
from assay_proto.v1.event_pb2 import Event, ToolCall, TurnTaken
from assay_proto.v1.limits_pb2 import Usage
from assay_proto.v1.run_pb2 import Mode, Proposer, RunState
from assay_proto.v1.run_service_pb2 import CallToolRequest, CallToolResponse, ListToolsRequest, ListToolsResponse
from assay_runtime.errors import invalid, precondition

_MAX_ARGUMENTS = 1_000_000


async def list_tools(parts: Parts, request: ListToolsRequest) -> ListToolsResponse:
    name = request.workflow or DEFAULT_WORKFLOW
    if workflow_named(name).proposer != Proposer.PROPOSER_MODEL:
        raise invalid(f"The {name} workflow follows a playbook, and offers no tools.")
    connection = await parts.connection(request.connection)
    return ListToolsResponse(
        tools=tools.offered(Mode.MODE_AGENT, name, connection),
        instructions=prompts.instructions(Mode.MODE_AGENT, name, connection.traits),
        model=parts.site.config.current.model.name or "",
    )


async def call_tool(parts: Parts, request: CallToolRequest) -> CallToolResponse:
    require_name("request_id", request.request_id)
    require_name("tool", request.tool)
    require_size("arguments", request.arguments, _MAX_ARGUMENTS)
    run = await parts.run(request.run_id)
    parts.caller().require("user", run.connection, "agent")
    if run.actor != parts.actor():  # the gate would record the call as the other's
        raise denied(f"Only {run.actor} may call tools in run {run.id}.")
    if run.proposer != Proposer.PROPOSER_CALLER:
        raise precondition("NOT_A_CALLER_RUN", f"Run {run.id} was not started with PROPOSER_CALLER.")
    turn = 0

    def take_turn(journal: Journal) -> bool:
        nonlocal turn
        state = journal.state
        if turn := _turn_of(state, request.request_id):
            return False
        if state.run.state != RunState.RUN_STATE_WAITING:
            _require_going(state)
            return False
        turn = state.run.usage.turns + 1
        taken = TurnTaken(turn=turn, calls=[ToolCall(tool=request.tool, arguments=request.arguments)])
        journal.record(Entry(event=Event(turn_taken=taken), request_id=request.request_id), Usage(turns=1))
        return True

    async def try_turn() -> State:
        state, lease = await parts.ledger.amend(run.id, take_turn, hold=True)
        if lease:
            parts.scheduler.drive(lease)
        return state

    while True:
        parts.require_serving()
        state = await asyncio.shield(try_turn())
        if turn:
            break
        state = await _at_rest(parts, state)  # another call has the turn
    while (entry := _reply_to(state, turn)) is None:
        _require_going(state)
        state = await _at_rest(parts, state)
    call = entry.event.call_settled
    artifacts = await Artifacts(parts.neighbours).of([call.evidence] if call.HasField("evidence") else [])
    return CallToolResponse(text=prompts.reply(entry, artifacts), call=call, run=await parts.run(run.id))


def _turn_of(state: State, request_id: str) -> int:
    earlier = (entry.event.turn_taken.turn for entry in state.entries if request_id and entry.request_id == request_id)
    return next(earlier, 0)


def _reply_to(state: State, turn: int) -> Entry | None:
    return next((entry for entry in state.entries if entry.event.call_settled.turn == turn), None)


def _require_going(state: State) -> None:
    run = state.run
    if run.state in FINISHED:
        raise precondition("RUN_FINISHED", f"Run {run.id} has ended. {run.stop_message}".strip())
    if run.state == RunState.RUN_STATE_PAUSED:
        raise precondition("RUN_PAUSED", f"Run {run.id} is paused.")


async def _at_rest(parts: Parts, state: State) -> State:
    """The run's state once its driver has next let go of it."""
    async with aclosing(parts.feed.watch(state.run.id, state.run.last_sequence)) as batches:
        async for events in batches:
            if any(event.WhichOneof("kind") in ("released", "paused") for event in events):
                break
    return await parts.ledger.load(state.run.id)
