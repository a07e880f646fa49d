"""How messages look on a terminal: pure functions from protos to text."""
