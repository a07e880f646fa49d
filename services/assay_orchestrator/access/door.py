"""Stands around every public call: finds its caller, lets it in or not, and ends a stream whose access has changed."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import NoReturn

import grpc
from google.protobuf.descriptor import MethodDescriptor

from assay_orchestrator.access.caller import LOCAL_CALLER, Caller, denied
from assay_orchestrator.access.rates import Rates
from assay_orchestrator.access.tokens import Tokens
from assay_runtime.errors import Refusal
from assay_runtime.methods import Context
from assay_runtime.settings.identity import IdentitySettings, Role
from assay_runtime.site import Site
from assay_runtime.tasks import repeat

# It has no default, so code that no door stands around has no caller.
CALLER: ContextVar[Caller] = ContextVar("caller")

REVIEW_SECONDS = 1.0

# The role that a service's methods need on some connection. Each method then checks the connection itself.
_ROLES: dict[str, Role] = {"RunService": "user", "DatabaseService": "user", "AuditService": "auditor"}
_FOR_ANY_ROLE = {"ListConnections", "GetUsage"}
_FOR_ANY_TOKEN = {"GetCaller"}


@dataclass(eq=False)
class _Stream:
    token: str
    caller: Caller
    timeout: asyncio.Timeout
    ending: Refusal | None = None


class Door:
    def __init__(self, site: Site) -> None:
        self._site = site
        self._secured = False
        self._tokens = Tokens(self._identity() or IdentitySettings())
        self._rates = Rates()
        self._streams: set[_Stream] = set()

    @asynccontextmanager
    async def __call__(self, method: MethodDescriptor, context: Context) -> AsyncIterator[None]:
        token = _bearer(context)
        caller = await self._caller(token)
        if method.name in _FOR_ANY_ROLE:
            if not caller.roles:
                raise denied(f"No rule gives {caller.subject} a role.")
        elif method.name not in _FOR_ANY_TOKEN:
            caller.require_anywhere(_ROLES[method.containing_service.name])
        self._rates.take(caller.subject, caller.requests_per_minute)
        CALLER.set(caller)  # each call has a task, and so a context, of its own
        async with AsyncExitStack() as stack:
            if method.server_streaming:
                await stack.enter_async_context(self._reviewed(token, caller))
            yield

    async def run(self) -> NoReturn:
        await repeat(self._review, REVIEW_SECONDS)

    def _identity(self) -> IdentitySettings | None:
        """Once on, it stays on until a restart: a file that loses the section must not let everyone in."""
        identity = None if self._site.embedded else self._site.config.current.identity
        self._secured |= identity is not None
        return identity or (IdentitySettings() if self._secured else None)

    async def _caller(self, token: str) -> Caller:
        identity = self._identity()
        return LOCAL_CALLER if identity is None else await self._tokens.caller(token, identity)

    @asynccontextmanager
    async def _reviewed(self, token: str, caller: Caller) -> AsyncIterator[None]:
        stream = _Stream(token, caller, asyncio.timeout(None))
        self._streams.add(stream)
        try:
            async with stream.timeout:
                yield
        except TimeoutError as error:
            raise stream.ending or error from None
        finally:
            self._streams.discard(stream)

    async def _review(self) -> None:
        tokens = list({stream.token for stream in self._streams})
        now = dict(zip(tokens, await asyncio.gather(*map(self._caller, tokens), return_exceptions=True), strict=True))
        for stream in self._streams:
            found = now.get(stream.token, stream.caller)
            if found != stream.caller and stream.ending is None:
                # The client asks again, and is then judged by the new rules.
                changed = Refusal(grpc.StatusCode.UNAVAILABLE, "ACCESS_CHANGED", "Your access has changed. Ask again.")
                stream.ending = found if isinstance(found, Refusal) else changed
                stream.timeout.reschedule(0)


def _bearer(context: Context) -> str:
    header = next((value for key, value in context.invocation_metadata() or () if key == "authorization"), "")
    scheme, _, token = str(header).partition(" ")
    return token.strip() if scheme.lower() == "bearer" else ""
