"""Reads clickhouse://user:password@host:8123/database. With no database, all are read."""

from functools import partial

from assay_executor.server_urls import one_server

parse = partial(one_server, ports=(8123, 8443), tls_scheme="clickhouses")
