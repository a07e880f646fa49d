"""Follows a run to its end: the live timeline and budget, then the ending, then the exit code."""

import asyncio
import time
from collections.abc import Callable, Iterator
from contextlib import aclosing, contextmanager

from rich.console import Group
from rich.live import Live
from rich.spinner import Spinner

from assay import AssayError, Client
from assay.timeline import budget
from assay_cli import terminal
from assay_cli.command import Exit
from assay_cli.views import report, runs
from assay_proto.v1.event_pb2 import Event
from assay_proto.v1.limits_pb2 import Usage
from assay_proto.v1.run_pb2 import Proposer, Run, RunState, Verdict

_PAUSE_SECONDS = 10
# Events after which a run's clock stands still, and what it then waits for.
_AT_REST = {"started": "queued", "released": "waiting", "paused": "paused"}


async def follow(client: Client, run: Run, *, as_json: bool, after: int = 0) -> Exit:
    with _screen(run, as_json) as show:
        async with aclosing(client.watch(run.id, after)) as events:
            async for event in events:
                show(event)
    run = await client.get(run.id)
    if not as_json:
        # A checkup's readings would bury its findings, and hold fixes for what it does not call a fault.
        await show_ending(client, run, with_evidence=run.proposer != Proposer.PROPOSER_PLAYBOOK)
    if run.state == RunState.RUN_STATE_FAILED:
        return Exit.ERROR
    return Exit.OK if run.verdict == Verdict.VERDICT_ANSWERED else Exit.UNANSWERED


async def attend(client: Client, run: Run, resume_command: str, *, as_json: bool, after: int = 0) -> Exit:
    """Follow a run that this command set going, and so pause it on Ctrl-C."""
    try:
        return await follow(client, run, as_json=as_json, after=after)
    except asyncio.CancelledError:
        terminal.remark(f"\n{await _pause(client, run, resume_command)}")
        raise


async def show_ending(client: Client, run: Run, *, with_evidence: bool = True) -> None:
    wanted = report.cited(run) if with_evidence else []
    artifacts = {evidence.id: await client.artifact(run.id, evidence.id) for evidence in wanted}
    terminal.show(*report.ending(run, artifacts, terminal.width()))


async def _pause(client: Client, run: Run, resume_command: str) -> str:
    try:
        async with asyncio.timeout(_PAUSE_SECONDS):
            await client.pause(run.id)
    except (AssayError, TimeoutError) as error:
        return f"Run {run.id} was not paused. {str(error) or 'The server did not answer.'}"
    return f"Paused. To go on:\n  {resume_command}"


@contextmanager
def _screen(run: Run, as_json: bool) -> Iterator[Callable[[Event], None]]:
    if as_json:
        yield terminal.emit
        return
    terminal.show(*runs.title(run), "")
    console, meter = terminal.console(), _Meter(run)
    console.soft_wrap = False  # a narrow screen wraps the budget
    # The terminal echoes ^C at the cursor. On the empty last line that cannot wrap and leave the budget behind.
    live = Live(Group(meter, ""), console=console, transient=True, refresh_per_second=8)

    def show(event: Event) -> None:
        meter.note(event)
        if line := runs.event_line(event, console.width if console.is_terminal else terminal.width()):
            console.print(line, soft_wrap=True)

    if console.is_terminal and not console.is_dumb_terminal:
        with live:
            yield show
    else:
        yield show


class _Meter:
    """The budget as one line. Between events it moves the clock on by itself."""

    def __init__(self, run: Run) -> None:
        self._limits = run.limits
        self._spinner = Spinner("dots", style="code")
        self.note(Event(usage=run.usage))

    def note(self, event: Event) -> None:
        self._usage, self._since = event.usage, time.monotonic()
        self._rest = _AT_REST.get(event.WhichOneof("kind") or "")

    def __rich__(self) -> Spinner:
        usage = Usage()
        usage.CopyFrom(self._usage)
        usage.run_seconds += 0 if self._rest else time.monotonic() - self._since
        parts = budget(usage, self._limits)
        self._spinner.update(text=terminal.styled((" · ".join([self._rest, *parts] if self._rest else parts), "note")))
        return self._spinner
