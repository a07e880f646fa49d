"""Everything that a model is told. It is rebuilt each turn from the ledger and the artifacts."""

from assay_orchestrator.prompts.history import (
    compaction,
    conversation,
    evidence_shown,
    instructions,
    recap,
    reply,
    topic,
)
from assay_orchestrator.prompts.text import nudge, render, untrusted

__all__ = [
    "compaction",
    "conversation",
    "evidence_shown",
    "instructions",
    "nudge",
    "recap",
    "render",
    "reply",
    "topic",
    "untrusted",
]
