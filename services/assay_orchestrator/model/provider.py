"""One request to a provider. Only this module imports litellm, so import it late and off the event loop."""

import asyncio
import json
import logging
import os
import re
import warnings
from collections.abc import Sequence
from typing import Any, ClassVar

from assay_orchestrator.model.failures import ModelFailure, explain
from assay_orchestrator.model.replies import Message, Reply, estimate_tokens, read_reply
from assay_proto.v1.limits_pb2 import Usage
from assay_proto.v1.run_service_pb2 import Tool
from assay_runtime.settings.model import ModelSettings, Price

# As it is imported, litellm would fetch prices and headers from the network, and load any .env file that it finds.
os.environ.update(LITELLM_OFFLINE_MODE="true", LITELLM_MODE="PRODUCTION")
# runs.capacity bounds the requests in flight. litellm's own bound would queue those past 500.
os.environ.update(AIOHTTP_CONNECTOR_LIMIT="100000", AIOHTTP_CONNECTOR_LIMIT_PER_HOST="100000")

import httpx
import litellm
from litellm._internal_context import is_internal_call
from litellm.llms.custom_httpx.async_client_cleanup import close_litellm_async_clients

# It prints advice to standard output, and its log records and warnings quote prompts and replies.
litellm.suppress_debug_info = True
logging.getLogger("LiteLLM").disabled = True
warnings.filterwarnings("ignore", message="Pydantic serializer warnings")

_DEFAULT_WINDOW = 32_768
_CONNECT_SECONDS = 10
_UNPRICED = {"input_cost_per_token": 0, "output_cost_per_token": 0}


class Provider:
    """Making one may block. It never retries, and a failure is returned, not raised."""

    # litellm keeps one set of connections for the process, so the last provider to close ends them.
    _open: ClassVar[set[Provider]] = set()

    def __init__(self, settings: ModelSettings) -> None:
        self._settings = settings
        # Under "ollama/", litellm would paste the tools into the prompt instead of sending them as tools.
        name = re.sub("^ollama/", "ollama_chat/", settings.name or "")
        ollama = name.startswith("ollama_chat/")
        known = {} if ollama else _catalog_entry(name)
        if not known:
            # Or litellm searches for it several times a request, and asks an Ollama server while the loop waits.
            entry = {"litellm_provider": name.partition("/")[0], "mode": "chat", **_UNPRICED}
            litellm.register_model({name: entry})

        context = settings.context_window or known.get("max_input_tokens") or _DEFAULT_WINDOW
        reserve = min(8192, context // 4)
        self.window: int = context - reserve
        self._longest_reply: int = known.get("max_output_tokens") or reserve
        self.price = settings.price or _listed_price(known)

        missing = litellm.validate_environment(name)["missing_keys"]
        self._unset_keys = [variable for variable in missing if variable.endswith("_KEY")]
        self._params: dict[str, Any] = {
            "model": name,
            "api_base": settings.api_base,
            "timeout": httpx.Timeout(settings.timeout, connect=_CONNECT_SECONDS),
            "max_retries": 0,
            "enable_prompt_caching": True,
            **settings.params,
        }
        if ollama:  # its own default is a few thousand tokens, past which it silently cuts the prompt
            self._params |= {"num_ctx": context, "extra_body": {"truncate": False}}
        if settings.api_base and "OPENAI_API_KEY" in missing:  # OpenAI's client will not go without a key
            self._params["api_key"] = "none"
        self._open.add(self)

    async def ask(self, messages: Sequence[Message], tools: Sequence[Tool], reply_tokens: int) -> Reply | ModelFailure:
        params = self._request(messages, tools, reply_tokens)
        is_internal_call.set(True)  # or litellm builds a log record of each call, a quarter of its work, for nobody
        try:
            async with asyncio.timeout(self._settings.timeout):
                response = await litellm.acompletion(**params)
            said = response.choices[0].message.model_dump(mode="json", exclude_none=True, warnings=False)
        except Exception as error:
            return explain(error, self._settings, self._unset_keys)
        return read_reply(said, messages, self._usage(response, params, said))

    async def streams(
        self, messages: Sequence[Message], tools: Sequence[Tool], reply_tokens: int
    ) -> bool | ModelFailure:
        """Whether a reply comes as a stream when that is asked for."""
        try:
            async with asyncio.timeout(self._settings.timeout):
                stream = await litellm.acompletion(**self._request(messages, tools, reply_tokens), stream=True)
                deltas = [choice.delta async for chunk in stream for choice in chunk.choices]
        except Exception as error:
            return explain(error, self._settings, self._unset_keys)
        return any(delta.content or delta.tool_calls for delta in deltas)

    async def aclose(self) -> None:
        self._open.discard(self)
        if not self._open:
            await close_litellm_async_clients()  # type: ignore[no-untyped-call]
            litellm.in_memory_llm_clients_cache.flush_cache()  # type: ignore[no-untyped-call]

    def _request(self, messages: Sequence[Message], tools: Sequence[Tool], reply_tokens: int) -> dict[str, Any]:
        # A copy, since litellm edits what it is given.
        params = {**self._params, "messages": json.loads(json.dumps(messages))}
        if tools:
            params["tools"] = [_function(tool) for tool in tools]
        # Sent only where it binds: a server refuses a figure above its own limit, which may be unknown here.
        limit = "max_completion_tokens" if "max_completion_tokens" in params else "max_tokens"
        if reply_tokens < params.get(limit, self._longest_reply):
            params[limit] = reply_tokens
        return params

    def _usage(self, response: Any, params: dict[str, Any], said: Message) -> Usage:
        reported = response.usage
        prompt = reported.prompt_tokens or estimate_tokens(params["messages"], params.get("tools"))
        written = reported.completion_tokens or estimate_tokens(said)
        cached = min(prompt, getattr(reported.prompt_tokens_details, "cached_tokens", None) or 0)
        # litellm's figure knows tiers and cache writes, so it stands unless the operator has set a price.
        cost = None if self._settings.price else response._hidden_params.get("response_cost")
        if not cost and (price := self.price):
            cached_input = price.input if price.cached_input is None else price.cached_input
            cost = ((prompt - cached) * price.input + cached * cached_input + written * price.output) / 1e6
        return Usage(tokens=prompt + written, prompt_tokens=prompt, cached_tokens=cached, cost=cost or 0)


def _catalog_entry(name: str) -> dict[str, Any]:
    try:
        return dict(litellm.get_model_info(name))
    except Exception:  # what litellm raises for a model that it does not list
        return {}


def _listed_price(entry: dict[str, Any]) -> Price | None:
    if not entry.get("input_cost_per_token"):
        return None
    return Price(input=entry["input_cost_per_token"] * 1e6, output=(entry.get("output_cost_per_token") or 0) * 1e6)


def _function(tool: Tool) -> dict[str, Any]:
    function = {"name": tool.name, "description": tool.description, "parameters": json.loads(tool.parameters)}
    return {"type": "function", "function": function}
