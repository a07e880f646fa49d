"""Runs and their append-only ledgers, in the store."""
