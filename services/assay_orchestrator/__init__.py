"""Serves the public API and drives runs."""
