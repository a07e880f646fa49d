"""Performs one admitted action on one database."""
