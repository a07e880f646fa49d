"""The model that drives runs. Its key comes from the provider's usual environment variable."""

from assay_runtime.settings.section import Section


class ModelSettings(Section):
    # Any litellm name, such as openai/gpt-5.
    name: str | None = None
    api_base: str | None = None
    # Whether to try the model's tool calling once before it is given agent mode.
    probe: bool = True
