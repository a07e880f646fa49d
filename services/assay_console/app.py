"""The console's routes."""

import asyncio

from starlette.applications import Starlette
from starlette.responses import PlainTextResponse
from starlette.routing import Route

from assay import Client
from assay_runtime.site import Site


def application(site: Site, client: Client, stopping: asyncio.Event) -> Starlette:
    return Starlette(routes=[Route("/healthz", lambda _: PlainTextResponse("ok"))])
