"""Everything that a model is told. It is built from the ledger and the artifacts."""

from assay_orchestrator.prompts.history import (
    Conversation,
    compaction,
    evidence_shown,
    instructions,
    recap,
    reply,
    topic,
)
from assay_orchestrator.prompts.text import nudge, render, untrusted

__all__ = [
    "Conversation",
    "compaction",
    "evidence_shown",
    "instructions",
    "nudge",
    "recap",
    "render",
    "reply",
    "topic",
    "untrusted",
]
