import os
import socket
from contextlib import AsyncExitStack
from urllib.parse import urlsplit

import pytest

from assay_orchestrator.model import Model
from assay_runtime.settings.model import ModelSettings


@pytest.fixture(autouse=True)
def no_keys(monkeypatch):
    for variable in list(os.environ):
        if variable.startswith(("OPENAI_", "ANTHROPIC_", "GEMINI_", "GOOGLE_", "OLLAMA_")):
            monkeypatch.delenv(variable)


@pytest.fixture
async def connect(monkeypatch):
    """Makes a Model. Any connection but to its own endpoint is stopped, and fails the test."""
    ports, strays = set(), []
    connect_socket = socket.socket.connect

    def guarded(self, address):
        if address[0] != "127.0.0.1" or address[1] not in ports:
            strays.append(address)
            raise ConnectionRefusedError
        return connect_socket(self, address)

    def make(**settings):
        ports.add(urlsplit(settings.get("api_base") or settings["params"]["base_url"]).port)
        model = Model(ModelSettings(**settings))
        models.push_async_callback(model.aclose)
        return model

    monkeypatch.setattr(socket.socket, "connect", guarded)
    async with AsyncExitStack() as models:
        yield make
    assert not strays


@pytest.fixture
def retries():
    return []


@pytest.fixture
def ask(retries):
    async def on_retry(event):
        retries.append(event)

    async def ask(model, messages=({"role": "user", "content": "Hello?"},), tools=(), seconds=60, max_tokens=400_000):
        await model.window()  # so that loading litellm is not part of the seconds
        return await model.complete(messages, tools, seconds=seconds, max_tokens=max_tokens, on_retry=on_retry)

    return ask
