"""The doctor's check of one connection. It is pure: what is special to an engine arrives in the privileges' rows."""

from assay_orchestrator.doctor.check import check_connection

__all__ = ["check_connection"]
