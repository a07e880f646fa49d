"""How schemas are ranked and packed."""

from assay_runtime.settings.section import Count, Section


class ContextSettings(Section):
    # The size of the schema in a prompt. Higher costs tokens on every turn; lower costs turns spent searching.
    max_tokens: Count = 4000
    max_entities: Count = 15
