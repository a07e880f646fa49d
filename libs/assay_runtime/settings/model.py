"""The model that drives runs. Its key comes from the provider's usual environment variable."""

from typing import Annotated
from urllib.parse import urlsplit

from pydantic import Field, JsonValue, field_validator

from assay_runtime.settings.section import Count, Seconds, Section

Dollars = Annotated[float, Field(ge=0, allow_inf_nan=False)]

_NOT_PARAMS = {
    "api_key": "keys come from the provider's environment variable",
    "api_base": "set model.api_base",
    "model": "set model.name",
    "timeout": "set model.timeout",
    "num_ctx": "set model.context_window",
    **dict.fromkeys(("messages", "tools", "stream", "n", "num_retries", "max_retries"), "Assay sets it"),
}


class Price(Section):
    """US dollars for a million tokens."""

    input: Dollars
    output: Dollars
    # For input that the provider had cached. Unset, it costs as much as any input.
    cached_input: Dollars | None = None


class ModelSettings(Section):
    # Any litellm name, such as openai/gpt-5.
    name: str | None = None
    api_base: str | None = None
    # Whether to try the model's tool calling once before it is given agent mode.
    probe: bool = True
    # For one request. Too low cuts off a model that thinks for long; too high spends a run on one lost request.
    timeout: Seconds = 180
    # In tokens. Unset, it is litellm's figure, or 32,768. Too high, and long runs are refused or silently cut.
    context_window: Annotated[Count, Field(ge=2048)] | None = None
    # Unset, it is litellm's figure. A cost limit needs one or the other.
    price: Price | None = None
    # Passed to litellm with each request: temperature, reasoning_effort, api_version, and so on.
    params: dict[str, JsonValue] = Field(default_factory=dict, repr=False)

    @field_validator("api_base")
    @classmethod
    def _is_url(cls, api_base: str | None) -> str | None:
        url = urlsplit(api_base or "")
        if url.scheme not in ("http", "https") or not url.hostname or "@" in url.netloc:
            raise ValueError("expected a URL with no user or password, such as http://127.0.0.1:8000/v1")
        return api_base

    @field_validator("params")
    @classmethod
    def _are_extra(cls, params: dict[str, JsonValue]) -> dict[str, JsonValue]:
        if key := min(params.keys() & _NOT_PARAMS, default=None):
            raise ValueError(f"{key!r} does not belong here: {_NOT_PARAMS[key]}")
        return params
