"""The tools. Each is one module, with its arguments, its description and its handler."""

from assay_orchestrator.tools.call import Call
from assay_orchestrator.tools.registry import offered, perform

__all__ = ["Call", "offered", "perform"]
