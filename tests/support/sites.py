"""Runs services inside the test's own process, each behind a real server on a Unix socket."""

import importlib
import tempfile
from contextlib import AsyncExitStack, asynccontextmanager

import yaml

from assay_runtime.settings import Config
from assay_runtime.site import Site

SERVICES = ("executor", "gate", "context", "orchestrator")


def write_config(path, **settings):
    """Write or rewrite a configuration file, whole at once."""
    draft = path.with_suffix(".draft")
    draft.write_text(yaml.safe_dump(settings))
    draft.replace(path)
    return path


@asynccontextmanager
async def running(config, *names):
    """Start the named services, or all four. Gives the last one's site; `site.channel(name)` reaches any of them."""
    config = config if isinstance(config, Config) else Config(overrides=config)
    async with AsyncExitStack() as stack:
        folder = stack.enter_context(tempfile.TemporaryDirectory())
        sockets = {name: f"unix:{folder}/{name}" for name in names or SERVICES}
        for name, socket in sockets.items():
            site = Site(name, config, socket, sockets)
            await stack.enter_async_context(importlib.import_module(f"assay_{name}.service").serve(site))
        yield site
