"""The configured model: requests within a run's deadline and budget, retried where that may help."""

import asyncio
import itertools
from collections.abc import Awaitable, Callable, Sequence
from typing import TYPE_CHECKING

from assay_orchestrator.model import probe
from assay_orchestrator.model.failures import ModelFailure, wait_before_retry
from assay_orchestrator.model.instruments import observed
from assay_orchestrator.model.replies import Message, Reply, estimate_tokens
from assay_proto.v1.event_pb2 import ModelRetried
from assay_proto.v1.run_pb2 import StopReason
from assay_proto.v1.run_service_pb2 import ProbeModelResponse, Tool
from assay_runtime.settings.model import ModelSettings

if TYPE_CHECKING:
    from assay_orchestrator.model.provider import Provider

# Room for a reasoning model to think before it calls the probe's tool.
_PROBE_TOKENS = 8192


class Model:
    """Shared by all the runs of a replica. litellm is loaded at first use."""

    def __init__(self, settings: ModelSettings) -> None:
        self.name = settings.name or ""
        self._settings = settings
        self._loading: asyncio.Task[Provider] | None = None
        self._probing: asyncio.Task[ProbeModelResponse] | None = None

    async def window(self) -> int:
        """The prompt tokens that fit, with room left for a reply."""
        return (await self._provider()).window

    async def priced(self) -> bool:
        """Whether its cost can be metered, and so capped."""
        return (await self._provider()).price is not None

    async def complete(
        self,
        messages: Sequence[Message],
        tools: Sequence[Tool],
        *,
        seconds: float,
        max_tokens: int,
        on_retry: Callable[[ModelRetried], Awaitable[None]],
    ) -> Reply | ModelFailure:
        """One turn. `seconds` and `max_tokens` are what the run has left; the prompt counts against the tokens."""
        clock = asyncio.get_running_loop().time
        deadline = clock() + seconds
        reply_tokens = max_tokens - estimate_tokens(messages, [(tool.description, tool.parameters) for tool in tools])
        if reply_tokens <= 0:
            return ModelFailure(StopReason.STOP_REASON_TOKEN_LIMIT, "The next prompt would pass the run's token limit.")
        retries = itertools.count()
        while True:
            try:
                async with asyncio.timeout_at(deadline):
                    answer = await observed(self.name, (await self._provider()).ask(messages, tools, reply_tokens))
            except TimeoutError:
                return ModelFailure(StopReason.STOP_REASON_DEADLINE, f"The run's time ran out waiting for {self.name}.")
            wait = wait_before_retry(answer, next(retries)) if isinstance(answer, ModelFailure) else None
            if isinstance(answer, Reply) or wait is None or clock() + wait >= deadline:
                return answer
            await on_retry(ModelRetried(reason=answer.reason, wait_seconds=wait))
            await asyncio.sleep(wait)

    async def probe(self) -> ProbeModelResponse:
        """What the model is seen to do now. Callers who come while a probe is under way share it."""
        if self._probing is None or self._probing.done():
            self._probing = asyncio.create_task(self._observe())
        return await asyncio.shield(self._probing)

    async def aclose(self) -> None:
        if self._probing:
            self._probing.cancel()
        if self._loading:
            await (await self._provider()).aclose()

    async def _observe(self) -> ProbeModelResponse:
        provider = await self._provider()
        request = (probe.MESSAGES, [probe.TOOL], _PROBE_TOKENS)
        answer, streamed = await asyncio.gather(provider.ask(*request), provider.streams(*request))
        verdict = probe.judge_tools(answer)
        if isinstance(answer, Reply) and verdict.structured_arguments == probe.ABSENT:
            verdict = probe.judge_tools(await provider.ask(*request))  # one unlucky sample should not bar a model
        verdict.model, verdict.streaming = self.name, probe.judge_streaming(streamed)
        return verdict

    async def _provider(self) -> Provider:
        # In a thread, because a loop that is blocked for seconds loses its leases.
        self._loading = self._loading or asyncio.create_task(asyncio.to_thread(_load, self._settings))
        return await asyncio.shield(self._loading)


def _load(settings: ModelSettings) -> Provider:
    from assay_orchestrator.model.provider import Provider

    return Provider(settings)
