"""The way to a model. Importing this does not import litellm, which takes seconds."""

from assay_orchestrator.model.failures import ModelFailure
from assay_orchestrator.model.model import Model
from assay_orchestrator.model.replies import Message, Reply

__all__ = ["Message", "Model", "ModelFailure", "Reply"]
