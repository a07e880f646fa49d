"""Performs a run's steps, one after another, for as long as it holds the lease.

Entries are saved behind the driver's back, and it waits for them only where it must: a turn is in the ledger before
its calls go out. Whatever a crash loses beyond that is asked for again, and the gate answers from its record.
"""

import asyncio
import json
import time
from collections.abc import Callable
from functools import cached_property
from typing import assert_never

import grpc

from assay_orchestrator import planning, playbook, prompts, spans, steps, tools
from assay_orchestrator.artifacts import Artifacts
from assay_orchestrator.endings import ending
from assay_orchestrator.journal import Journal
from assay_orchestrator.ledger.leases import Lease
from assay_orchestrator.ledger.ledger import Ledger
from assay_orchestrator.model import ModelFailure
from assay_orchestrator.models import NO_MODEL, Models
from assay_orchestrator.neighbours import Neighbours
from assay_orchestrator.snapshot import Snapshot
from assay_orchestrator.workflows import WORKFLOWS
from assay_proto.internal.v1.context_service_pb2 import PackRequest
from assay_proto.internal.v1.gate_service_pb2 import CloseGrantRequest, OpenGrantRequest, Terms
from assay_proto.internal.v1.ledger_pb2 import Entry
from assay_proto.v1 import event_pb2 as events
from assay_proto.v1.database_service_pb2 import PackContextRequest
from assay_proto.v1.event_pb2 import Event, NudgeKind
from assay_proto.v1.limits_pb2 import Usage
from assay_proto.v1.report_pb2 import Plan
from assay_proto.v1.run_pb2 import Proposer, RunState, StopReason
from assay_runtime.faults import fault_point


class LeaseLost(Exception):
    """The run is no longer this driver's: it was paused or cancelled, or another replica took it over."""


class Driver:
    def __init__(self, lease: Lease, journal: Journal, ledger: Ledger, neighbours: Neighbours, models: Models) -> None:
        self._lease = lease
        self._journal = journal
        self._ledger = ledger
        self._neighbours = neighbours
        self._models = models
        self._state = journal.state
        self._run = journal.state.run
        self._artifacts = Artifacts(neighbours)
        self._clock = time.monotonic()

    @cached_property
    def _conversation(self) -> prompts.Conversation:
        return prompts.Conversation(self._state)

    async def drive(self, stopping: Callable[[], bool]) -> None:
        """Return when the run has ended, or waits for its caller, or is handed over because `stopping` says so."""
        if self._state.halt is None:
            await self._open_grant()
        while self._run.state == RunState.RUN_STATE_RUNNING:
            step = steps.next_step(self._state)
            if stopping() and not isinstance(step, steps.End):
                self._record(Event(released=events.Released(state=RunState.RUN_STATE_QUEUED)))
            else:
                await self._take(step)
        await self._saved()

    def review_progress(self) -> None:
        """Let the stream hear of a run that has gone quiet in the middle of a step."""
        self._journal.review(time.time())
        if self._journal.unsaved:
            self._ledger.save(self._journal, self._lease)

    async def _take(self, step: steps.Step) -> None:
        match step:
            case steps.Ground():
                await self._ground()
            case steps.Propose() if self._run.proposer == Proposer.PROPOSER_PLAYBOOK:
                calls = await playbook.propose(self._state, self._artifacts)
                self._record(Event(turn_taken=events.TurnTaken(turn=self._run.usage.turns + 1, calls=calls)), turns=1)
            case steps.Propose():
                await self._ask_model()
            case steps.AwaitCaller():
                self._record(Event(released=events.Released(state=RunState.RUN_STATE_WAITING)))
            case steps.Perform():
                await self._perform()
            case steps.CheckPlan():
                await self._check_plan()
            case steps.Nudge(kind):
                self._record(Event(nudged=prompts.nudge(kind, mode=self._run.mode)))
            case steps.End():
                await self._end(step)
            case _:
                assert_never(step)

    async def _open_grant(self) -> None:
        run = self._run
        terms = Terms(
            actor=run.actor,
            connection=run.connection,
            identity=self._state.connection.identity,
            mode=run.mode,
            workflow=run.workflow,
            proposer=run.proposer,
            operations=sorted(WORKFLOWS[run.workflow].operations),
            limits=run.limits,
        )
        request = OpenGrantRequest(
            grant_id=run.id, epoch=self._lease.epoch, terms=terms, run_seconds=run.usage.run_seconds
        )
        try:
            await self._neighbours.ask(self._neighbours.gate.OpenGrant, request)
        except grpc.aio.AioRpcError as error:
            if error.code() not in (grpc.StatusCode.NOT_FOUND, grpc.StatusCode.FAILED_PRECONDITION):
                raise
            self._halt(StopReason.STOP_REASON_DENIED, error.details() or "")

    async def _ground(self) -> None:
        objective = f"{self._run.objective}\n{self._state.entries[0].text}".strip()
        request = PackRequest(request=PackContextRequest(connection=self._run.connection, objective=objective))
        pack = (await self._neighbours.ask(self._neighbours.context.Pack, request)).response
        grounded = events.Grounded(grounding=pack.grounding, entities=pack.entities, omitted_count=pack.omitted_count)
        self._record(Entry(event=Event(grounded=grounded), text=pack.text))

    async def _ask_model(self) -> None:
        if (model := self._models.current) is None:
            self._halt(StopReason.STOP_REASON_MODEL_REJECTED, NO_MODEL)
            return
        state, usage, limits = self._state, self._run.usage, self._run.limits
        artifacts = await self._artifacts.of(prompts.evidence_shown(state))
        messages = self._conversation.messages(artifacts)
        if through := prompts.compaction(state, messages, await model.window()):
            self._record(Event(compacted=events.Compacted(through_turn=through)))
            return

        async def retrying(retry: events.ModelRetried) -> None:
            self._record(Event(model_retried=retry))

        reply = await model.complete(
            messages,
            tools.offered(self._run.mode, self._run.workflow, state.connection),
            seconds=limits.run_seconds - usage.run_seconds,
            max_tokens=limits.tokens - usage.tokens,
            on_retry=retrying,
        )
        fault_point("orchestrator.after_model")
        if isinstance(reply, ModelFailure):
            self._halt(reply.reason, reply.message)
            return
        turn = events.TurnTaken(turn=usage.turns + 1, commentary=reply.text, calls=reply.calls, model=model.name)
        self._record(Entry(event=Event(turn_taken=turn), text=json.dumps(reply.message)), reply.usage, turns=1)

    async def _perform(self) -> None:
        await self._saved()
        fault_point("orchestrator.after_turn")
        calls = [
            tools.Call(self._state, position, self._lease.epoch, self._neighbours, self._artifacts)
            for position in self._state.pending
        ]
        answers = [asyncio.create_task(spans.perform(call)) for call in calls]
        try:
            # They run at once and settle in order, so evidence ids do not depend on which was quicker.
            for call, pending in zip(calls, answers, strict=True):
                answer = await pending
                fault_point("orchestrator.after_call")
                self._record(call.entry(answer), call.spent)
        finally:
            for task in answers:
                task.cancel()
            await asyncio.gather(*answers, return_exceptions=True)

    async def _check_plan(self) -> None:
        plan = planning.read_plan(self._state.turn.commentary)
        if plan is not None and plan.statement:
            await planning.check(plan, Snapshot(self._neighbours, self._state.connection, self._run.grounding))
        kind = NudgeKind.NUDGE_KIND_PROSE if plan is None else NudgeKind.NUDGE_KIND_PLAN_CHECK
        may_retry = not self._state.nudges[kind] and not steps.ceiling_reached(self._state)
        if may_retry and (plan is None or plan.problems):
            self._record(Event(nudged=prompts.nudge(kind, mode=self._run.mode, plan=plan)))
        elif plan is None:
            self._halt(StopReason.STOP_REASON_NO_REPORT, "The model gave neither one statement nor what is missing.")
        else:
            await self._end(steps.End(StopReason.STOP_REASON_PLANNED), plan)

    async def _end(self, end: steps.End, plan: Plan | None = None) -> None:
        await self._saved()  # a grant cannot be reopened, so the reason to close it must outlast this driver
        close = CloseGrantRequest(grant_id=self._run.id, epoch=self._lease.epoch)
        await self._neighbours.ask(self._neighbours.gate.CloseGrant, close)
        fault_point("orchestrator.before_end")
        if self._state.pending and end.reason != StopReason.STOP_REASON_CRASH_LOOP:
            await self._perform()  # collects what had settled; a closed grant starts nothing
        self._record(Event(ended=ending(self._state, end, plan)))

    def _halt(self, reason: StopReason.ValueType, message: str) -> None:
        self._record(Event(halted=events.Halted(reason=reason, message=message)))

    def _record(self, what: Event | Entry, spent: Usage | None = None, *, turns: int = 0) -> None:
        then, self._clock = self._clock, time.monotonic()
        usage = Usage(run_seconds=self._clock - then, turns=turns)
        if spent is not None:
            usage.MergeFrom(spent)
        self._journal.record(what, usage)
        self._ledger.save(self._journal, self._lease)

    async def _saved(self) -> None:
        if not await self._ledger.save(self._journal, self._lease):
            raise LeaseLost
