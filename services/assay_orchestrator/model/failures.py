"""Why a request failed, whether to send it again, and how to say so without a credential."""

import os
import random
import re
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from email.utils import mktime_tz, parsedate_tz

from assay_proto.v1.run_pb2 import StopReason
from assay_runtime.settings.model import ModelSettings

UNAUTHORIZED = StopReason.STOP_REASON_MODEL_UNAUTHORIZED
RATE_LIMITED = StopReason.STOP_REASON_MODEL_RATE_LIMITED
UNAVAILABLE = StopReason.STOP_REASON_MODEL_UNAVAILABLE
TIMED_OUT = StopReason.STOP_REASON_MODEL_TIMED_OUT
REJECTED = StopReason.STOP_REASON_MODEL_REJECTED

_REASONS = {401: UNAUTHORIZED, 403: UNAUTHORIZED, 408: TIMED_OUT, 429: RATE_LIMITED, 504: TIMED_OUT}
_WORDS = {
    UNAUTHORIZED: "refused the credentials",
    RATE_LIMITED: "is rate-limited",
    UNAVAILABLE: "is unavailable",
    TIMED_OUT: "did not answer in time",
    REJECTED: "rejected the request",
}
# Waits double from half a second, so an outage gets under 8 seconds of them, and a rate limit under 32.
_RETRIES = {UNAVAILABLE: 4, RATE_LIMITED: 6, TIMED_OUT: 1}
_SECRET_NAME = re.compile("key|token|secret|password|credential|authorization", re.IGNORECASE)
_LITELLM_PREFIX = re.compile(r"^(?:(?:litellm\.)?\w*(?:Error|Exception|Timeout)(?::| -)? )+")
_MAX_DETAIL = 300


@dataclass(frozen=True)
class ModelFailure:
    reason: StopReason.ValueType
    message: str
    # Seconds, where the provider asked for a wait.
    retry_after: float | None = None


def wait_before_retry(failure: ModelFailure, retries: int) -> float | None:
    """Seconds, or None to give up. Jitter keeps runs that failed together from coming back together."""
    if retries >= _RETRIES.get(failure.reason, 0):
        return None
    if failure.retry_after is not None:
        return failure.retry_after * random.uniform(1, 1.1)
    return 2.0**retries * random.uniform(0.25, 0.5)


def explain(error: Exception, settings: ModelSettings, unset_keys: Sequence[str]) -> ModelFailure:
    """`unset_keys`: the variables in which this provider's key is looked for, if none of them is set."""
    status = 408 if isinstance(error, TimeoutError) else getattr(error, "status_code", 500)
    reason = _REASONS.get(status, REJECTED if 400 <= status < 500 else UNAVAILABLE)
    # litellm reports a key that it cannot find as a 500 for some providers.
    if unset_keys and (reason == UNAUTHORIZED or any(key in str(error) for key in unset_keys)):
        return ModelFailure(UNAUTHORIZED, f"{settings.name} needs a key: set {' or '.join(unset_keys)}.")
    if "LLM Provider NOT provided" in str(error):
        advice = f"as in openai/{settings.name} for an OpenAI-compatible server, or ollama/{settings.name}"
        return ModelFailure(REJECTED, f"The model's name must start with a provider that litellm knows, {advice}.")
    # The text of a 401 often quotes a part of the key.
    detail = "" if status == 401 else _detail(error, settings)
    message = f"{settings.name} {_WORDS[reason]}" + (f": {detail}" if detail else ".")
    if reason == UNAVAILABLE and "connect" in detail.lower():
        message += " (is the server up, and is model.api_base right?)"
    headers = getattr(error, "litellm_response_headers", None) or {}
    return ModelFailure(reason, message, _retry_after(headers.get("retry-after", "")))


def _retry_after(header: str) -> float | None:
    if re.fullmatch(r"\d{1,9}(\.\d+)?", header):
        return float(header)
    date = parsedate_tz(header)
    return max(0, mktime_tz(date) - time.time()) if date else None


def _detail(error: Exception, settings: ModelSettings) -> str:
    text = _LITELLM_PREFIX.sub("", str(error).partition("Traceback (most recent call last)")[0])
    for secret in sorted(_secrets(settings), key=len, reverse=True):
        text = text.replace(secret, "[hidden]")
    text = " ".join(text.encode(errors="replace").decode().split())
    return text if len(text) <= _MAX_DETAIL else text[:_MAX_DETAIL] + "…"


def _secrets(settings: ModelSettings) -> Iterator[str]:
    headers = settings.params.get("extra_headers")
    for source in (os.environ, settings.params, headers if isinstance(headers, dict) else {}):
        for name, value in source.items():
            if _SECRET_NAME.search(name):
                # By word: a key is echoed without its "Bearer", and short words such as "true" are no secret.
                yield from (word for word in str(value).split() if len(word) >= 8)
