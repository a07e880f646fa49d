"""A model that follows a script, for tests and demonstrations that need no key and no network."""

from assay.testing.endpoint import ScriptedModel
from assay.testing.script import Answer, Call, Reject, Request, Script

__all__ = ["Answer", "Call", "Reject", "Request", "Script", "ScriptedModel"]
