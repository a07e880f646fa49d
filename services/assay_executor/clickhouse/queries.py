"""Sends statements as GET requests, which the server itself holds read-only."""

import asyncio
import math
import re
import uuid
from contextlib import suppress
from typing import Any

from assay_executor.engine import ActionFailed, too_slow
from assay_executor.http_api import Api
from assay_executor.rows import as_text
from assay_executor.survey import Table
from assay_proto.v1 import result_pb2 as kinds
from assay_proto.v1.limits_pb2 import Limits

_ERROR = re.compile(r"Code: (\d+)[.,] (?:e\.displayText\(\) = )?(?:DB::Exception: )?(.*)")
_TIMEOUT = "159"
_SETTING_REFUSED = ("164", "452")
_LOGIN_REFUSED = ("192", "193", "194", "516")
# A function, column or table that this server lacks, or that the role may not see.
_LACKING = ("46", "47", "60", "497")
_KILL_SECONDS = 1.0


class Queries:
    def __init__(self, api: Api, database: str, limits: Limits) -> None:
        self._api = api
        self._limits = limits
        self._parameters = {"wait_end_of_query": "1"} | ({"database": database} if database else {})
        self._settings = {"max_execution_time": str(math.ceil(limits.statement_seconds))}
        self._unfinished: set[str] = set()

    async def table(self, statement: str) -> Table:
        settings = self._settings
        try:
            return await self._send(statement, settings)
        except ActionFailed as error:
            if not settings or error.failure.code not in _SETTING_REFUSED:
                raise
        # A profile with readonly=1 may send no setting. The deadline is then kept by `kill_unfinished`.
        self._settings = {}
        return await self._send(statement, {})

    async def rows(self, statement: str) -> list[Any]:
        return list((await self.table(statement)).rows)

    async def kill_unfinished(self) -> None:
        """The server does not stop a query whose client has gone. Any user may kill its own."""
        if self._unfinished:
            statement = f"KILL QUERY WHERE query_id IN ({', '.join(map(literal, self._unfinished))}) ASYNC"
            with suppress(ActionFailed, TimeoutError):
                async with asyncio.timeout(_KILL_SECONDS):
                    await self._api.request("/", {"query": statement})

    async def _send(self, statement: str, settings: dict[str, str]) -> Table:
        query = {"query": f"{statement}\nFORMAT JSON", "query_id": f"assay-{uuid.uuid4()}"}
        self._unfinished.add(query["query_id"])
        try:
            answer = await self._api.request("/", self._parameters | settings | query)
        except ActionFailed:  # only a query that is cancelled stays unfinished
            self._unfinished.remove(query["query_id"])
            raise
        self._unfinished.remove(query["query_id"])
        reply = answer.json(dict) or {}
        if answer.status == 200 and "meta" in reply and "exception" not in reply:
            return Table([column["name"] for column in reply["meta"]], reply["data"])
        if not (error := _ERROR.match(reply.get("exception") or as_text(answer.body[:2000]))):
            raise self._api.unexpected(answer)
        code, said = error.groups()
        if code == _TIMEOUT:
            raise too_slow(self._limits, code)
        if code in _LOGIN_REFUSED:
            raise self._api.refused()
        kind = kinds.FAILURE_KIND_NOT_AVAILABLE if code in _LACKING else kinds.FAILURE_KIND_OTHER
        said = re.split(r", e\.what\(\)|\.? In scope | while processing ", said)[0]
        raise ActionFailed(kind, f"ClickHouse refused: {said}", code)


def literal(text: str) -> str:
    return "'" + text.replace("\\", "\\\\").replace("'", "\\'") + "'"
