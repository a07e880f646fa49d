"""A span and metrics for each request to the model, by the GenAI conventions. Messages are never recorded."""

import time
from collections.abc import Awaitable

from assay_orchestrator.model.failures import ModelFailure
from assay_orchestrator.model.replies import Reply
from assay_proto.v1.run_pb2 import StopReason
from assay_runtime import telemetry

_DURATION = telemetry.Histogram("gen_ai.client.operation.duration", "s", "How long requests to the model took.")
_TOKENS = telemetry.Histogram(
    "gen_ai.client.token.usage", "{token}", "Tokens in each request and reply.", [4**power for power in range(11)]
)
# Where the conventions' name for a provider is not litellm's.
_PROVIDERS = {
    "azure": "azure.ai.openai",
    "bedrock": "aws.bedrock",
    "gemini": "gcp.gemini",
    "mistral": "mistral_ai",
    "vertex_ai": "gcp.vertex_ai",
    "xai": "x_ai",
}


async def observed(name: str, request: Awaitable[Reply | ModelFailure]) -> Reply | ModelFailure:
    provider, model = name.split("/", 1) if "/" in name else ("litellm", name)
    about = {
        "gen_ai.operation.name": "chat",
        "gen_ai.provider.name": _PROVIDERS.get(provider, provider),
        "gen_ai.request.model": model,
    }
    start = time.monotonic()
    with telemetry.span(f"chat {model}", about, "CLIENT") as span:
        answer = await request
        if isinstance(answer, ModelFailure):
            about["error.type"] = telemetry.label(StopReason, answer.reason)
            span.note(about)
        else:
            usage = answer.usage
            for kind, tokens in (("input", usage.prompt_tokens), ("output", usage.tokens - usage.prompt_tokens)):
                span.note({f"gen_ai.usage.{kind}_tokens": tokens})
                _TOKENS.record(tokens, about | {"gen_ai.token.type": kind})
            span.note({"gen_ai.usage.cache_read.input_tokens": usage.cached_tokens})
        _DURATION.record(time.monotonic() - start, about)
    return answer
