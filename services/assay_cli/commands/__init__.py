"""One module for each command that `assay_cli.app` lists."""
