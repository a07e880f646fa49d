"""Pure functions over statements."""
