"""How schemas are ranked and packed."""

from assay_runtime.settings.section import Count, Seconds, Section


class ContextSettings(Section):
    # The size of the schema in a prompt. Higher costs tokens on every turn; lower costs turns spent searching.
    max_tokens: Count = 4000
    max_entities: Count = 15
    # A local ONNX model that ranks by meaning too: a folder, or a name on the Hugging Face hub. Read at start.
    embeddings: str | None = None
    # How long a question waits for a schema to be embedded, before it is ranked by its words alone.
    embedding_seconds: Seconds = 30
