"""Engines that give only a schema, read through SQLAlchemy's inspector. Each says how to connect, and little else."""
