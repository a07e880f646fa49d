"""Speaks to a database over HTTP: only to the configured address, and never reading more than a bounded answer."""

import json
import ssl
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from functools import cache
from typing import Any, NamedTuple

import httpx

from assay_executor.engine import ActionFailed, Target
from assay_executor.server_urls import place_of
from assay_proto.v1 import result_pb2 as kinds

MAX_ANSWER_BYTES = 32 * 2**20
CONNECT_SECONDS = 5.0


class Answer(NamedTuple):
    status: int
    body: bytes

    def json(self, shape: type[Any]) -> Any:
        """The body, if it is a JSON value of that type."""
        try:
            value = json.loads(self.body)
        except ValueError, RecursionError:
            return None
        return value if isinstance(value, shape) else None


class Api:
    def __init__(self, client: httpx.AsyncClient, place: str) -> None:
        self._client = client
        self._place = place

    async def request(self, path: str, parameters: Mapping[str, str] | None = None, body: Any = None) -> Answer:
        """A GET, or a POST where there is a body. The caller sets the deadline."""
        method, content = "GET" if body is None else "POST", bytearray()
        try:
            async with self._client.stream(method, path, params=parameters, json=body) as response:
                if response.status_code == httpx.codes.UNAUTHORIZED:
                    raise self.refused()
                if response.is_redirect:
                    raise self._unreachable("answered with a redirect, which Assay does not follow")
                # Raw, since a compressed answer, which was not asked for, could grow without bound.
                async for chunk in response.aiter_raw():
                    content += chunk
                    if len(content) > MAX_ANSWER_BYTES:
                        message = f"The server's answer is over the limit of {MAX_ANSWER_BYTES:,} bytes."
                        raise ActionFailed(kinds.FAILURE_KIND_TOO_BIG, message, "too big")
        except httpx.TransportError as error:
            raise self._unreachable(f"could not be reached ({str(error) or type(error).__name__})") from None
        return Answer(response.status_code, bytes(content))

    def refused(self) -> ActionFailed:
        return self._unreachable("refused the user name or password")

    def unexpected(self, answer: Answer) -> ActionFailed:
        """The body is left out, since a proxy's error page may repeat the request's credentials."""
        message = f"The server at {self._place} gave an answer that is not its query API's (HTTP {answer.status})."
        return ActionFailed(kinds.FAILURE_KIND_OTHER, message, f"HTTP {answer.status}")

    def _unreachable(self, how: str) -> ActionFailed:
        return ActionFailed(kinds.FAILURE_KIND_UNREACHABLE, f"The server at {self._place} {how}.")


@asynccontextmanager
async def connect(target: Target, default_user: str = "") -> AsyncIterator[Api]:
    options, place = target.options, place_of(target.options)
    user = options["user"] or default_user
    try:
        client = httpx.AsyncClient(
            base_url=f"{'https' if 'tls' in options else 'http'}://{place}",
            auth=(user, target.password or "") if user else None,
            headers={"User-Agent": "assay", "Accept-Encoding": "identity"},
            verify=_trusting(options.get("authority")),
            timeout=httpx.Timeout(None, connect=CONNECT_SECONDS),
            follow_redirects=False,
            trust_env=False,
        )
    except (OSError, httpx.InvalidURL) as error:
        message = f"The address's host or authority file cannot be used: {error}"
        raise ActionFailed(kinds.FAILURE_KIND_UNREACHABLE, message) from None
    async with client:
        yield Api(client, place)


def _trusting(authority: str | None) -> ssl.SSLContext:
    return ssl.create_default_context(cafile=authority) if authority else _system_trust()


@cache
def _system_trust() -> ssl.SSLContext:
    return ssl.create_default_context()
