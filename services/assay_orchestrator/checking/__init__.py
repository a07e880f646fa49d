"""Holds a report to its evidence. `matcher.py` has the whole decision for one claim."""

from assay_orchestrator.checking.chart import MARKS, chart_spec
from assay_orchestrator.checking.claims import check_claims
from assay_orchestrator.checking.difference import difference
from assay_orchestrator.checking.traps import needs_entities, traps

__all__ = ["MARKS", "chart_spec", "check_claims", "difference", "needs_entities", "traps"]
