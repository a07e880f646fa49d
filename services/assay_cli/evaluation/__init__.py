"""`assay eval`: how often the configured model gets the result of a reference statement."""

from assay_cli.evaluation.trials import evaluate

__all__ = ["evaluate"]
