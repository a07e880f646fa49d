"""Decides and records every call."""
