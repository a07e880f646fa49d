"""Orders entities by how much a question needs them."""
