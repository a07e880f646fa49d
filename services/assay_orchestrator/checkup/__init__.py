"""The checkup: pure rules from an engine's readings to a cited report. It needs no model."""

from assay_orchestrator.checkup.kinds import READINGS
from assay_orchestrator.checkup.reporting import Reading, report

__all__ = ["READINGS", "Reading", "report"]
