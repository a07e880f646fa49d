"""The Python client of Assay."""
