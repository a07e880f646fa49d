"""Captures, fingerprints, refreshes and packs schemas."""
