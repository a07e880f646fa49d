"""Reads druid://user:password@host:8888, the address of a router or a broker."""

from functools import partial

from assay_executor.server_urls import one_server

parse = partial(one_server, ports=(8888, 9088), tls_scheme="druids")
