"""The connections, as the executor describes them and as the live settings limit them."""

import asyncio
import time
from collections.abc import Mapping

import grpc

from assay_gate.policy import Policy
from assay_proto.internal.v1.executor_service_pb2 import DescribeConnectionsRequest
from assay_proto.internal.v1.executor_service_pb2_grpc import ExecutorServiceStub
from assay_proto.v1.connection_pb2 import Connection
from assay_runtime.errors import Refusal, not_found
from assay_runtime.settings import Config, Settings

FRESH_SECONDS = 2.0
PATIENCE_SECONDS = 10.0


class Connections:
    def __init__(self, config: Config, executor: ExecutorServiceStub) -> None:
        self._config = config
        self._executor = executor
        self._settings: Settings | None = None
        self._policies: dict[str, Policy] = {}
        self._described: Mapping[str, Connection] = {}
        self._asking: asyncio.Task[Mapping[str, Connection]] | None = None
        self._fresh_until = 0.0

    def policies(self) -> Mapping[str, Policy]:
        if (settings := self._config.current) is not self._settings:
            self._settings = settings
            self._policies = {name: Policy(each, settings.agent) for name, each in settings.connections.items()}
            self.forget()
        return self._policies

    def forget(self) -> None:
        self._asking = None

    async def listed(self) -> list[Connection]:
        described, policies = await self._describe(), self.policies()
        listed = []
        for name in sorted(described.keys() & policies.keys()):
            policy = policies[name]
            connection = Connection(
                agent=policy.agent, limits=policy.ceiling, denied_operations=policy.settings.deny_operations
            )
            connection.MergeFrom(described[name])
            listed.append(connection)
        return listed

    async def named(self, name: str) -> Connection:
        described = await self._describe()
        known = described.keys() & self.policies().keys()
        if name not in known:
            raise not_found(f"There is no connection {name[:100]!r}. Known: {', '.join(sorted(known)) or 'none'}.")
        return described[name]

    async def granted(self, name: str, identity: str) -> Connection | None:
        """A description of the right identity never goes stale: the executor checks it again at each offer."""
        if (known := self._described.get(name)) and known.identity == identity:
            return known
        self.forget()
        return (await self._describe()).get(name)

    async def _describe(self) -> Mapping[str, Connection]:
        self.policies()
        if self._asking is None or (self._asking.done() and time.monotonic() > self._fresh_until):
            self._asking = asyncio.create_task(self._ask())
        return await asyncio.shield(self._asking)

    async def _ask(self) -> Mapping[str, Connection]:
        self._fresh_until = 0
        try:
            response = await self._executor.DescribeConnections(
                DescribeConnectionsRequest(), timeout=PATIENCE_SECONDS, wait_for_ready=True
            )
        except grpc.aio.AioRpcError as error:
            message = f"The gate cannot reach the executor: {error.details()}"
            raise Refusal(grpc.StatusCode.UNAVAILABLE, "EXECUTOR_UNAVAILABLE", message) from None
        self._described = {connection.name: connection for connection in response.connections}
        self._fresh_until = time.monotonic() + FRESH_SECONDS
        return self._described
