"""An OpenAI-compatible endpoint on loopback. Assay reaches it as it reaches any provider."""

import asyncio
import json
import threading
import traceback
from collections.abc import Awaitable
from contextlib import ExitStack, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any, Self

from anyio.from_thread import start_blocking_portal

from assay.testing.completions import completion
from assay.testing.script import Answer, Reject, Request, Script, history_fault

_PROBE_TOOL = "record_order"
_PROBE_ANSWER = [(_PROBE_TOOL, {"customer": "Ada", "items": [{"name": "pencil", "quantity": 3}]})]


class ScriptedModel:
    """Serves a script for as long as its `with` block lasts.

    Each request has a thread, so a step may block. An async step runs on the event loop that entered the block,
    or on a private one. If a step raises, its request gets a 400 that says why.
    """

    name = "openai/scripted"

    def __init__(self, script: Script) -> None:
        self._script = script
        # In order of arrival, without those of the capability probe.
        self.requests: list[Request] = []

    def __enter__(self) -> Self:
        self._stack = ExitStack()
        try:
            self._loop = asyncio.get_running_loop()
        except RuntimeError:
            portal = self._stack.enter_context(start_blocking_portal())
            self._loop = portal.call(asyncio.get_running_loop)
        server = self._stack.enter_context(_Server(self))
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        self._stack.callback(server.shutdown)
        self.api_base = f"http://127.0.0.1:{server.server_port}/v1"
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()

    @property
    def settings(self) -> dict[str, Any]:
        """The `model:` section that points Assay here."""
        return {"name": self.name, "api_base": self.api_base}

    def _answer(self, request: Request) -> Answer:
        if request.tools == [_PROBE_TOOL]:
            return _PROBE_ANSWER
        self.requests.append(request)
        if fault := history_fault(request.messages):
            return Reject(400, message=fault)
        if not callable(self._script) and request.turn > len(self._script):
            return Reject(400, message=f"The script has no answer for turn {request.turn}.")
        step = self._script if callable(self._script) else self._script[request.turn - 1]
        answer = step(request) if callable(step) else step
        if isinstance(answer, Awaitable):
            return asyncio.run_coroutine_threadsafe(_awaited(answer), self._loop).result()
        return answer


async def _awaited(answer: Awaitable[Answer]) -> Answer:
    return await answer


class _Server(ThreadingHTTPServer):
    request_queue_size = 4096  # socket.SOMAXCONN is 128 in some builds of Python

    def __init__(self, model: ScriptedModel) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.model = model


class _Handler(BaseHTTPRequestHandler):
    server: _Server
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self) -> None:
        with suppress(ConnectionError):  # a cancelled run hangs up
            super().handle()

    def do_POST(self) -> None:
        body = self.rfile.read(int(self.headers["Content-Length"]))
        try:
            request = Request(json.loads(body))
            answer = self.server.model._answer(request)
            response = answer if isinstance(answer, Reject) else completion(request, answer)
        except Exception as error:
            place = traceback.extract_tb(error.__traceback__)[-1]
            response = Reject(400, message=f"The script raised {error!r} in {place.name}, line {place.lineno}.")
        if isinstance(response, Reject):
            problem = json.dumps({"error": {"message": response.message}})
            self._send(response.status, "application/json", problem, response.retry_after)
        else:
            self._send(200, *response)

    def _send(self, status: int, content_type: str, text: str, retry_after: float | str | None = None) -> None:
        body = text.encode()
        self.send_response_only(status)
        self.send_header("Content-Type", content_type)
        self.send_header("Content-Length", str(len(body)))
        if retry_after is not None:
            self.send_header("Retry-After", str(retry_after))
        self.end_headers()
        self.wfile.write(body)
