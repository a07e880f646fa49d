"""The public API, assay.v1."""
