"""Reads couchbase://user:password@host:8093/bucket, the address of a query node. With no bucket, all are read."""

from functools import partial

from assay_executor.server_urls import one_server

parse = partial(one_server, ports=(8093, 18093), tls_scheme="couchbases")
