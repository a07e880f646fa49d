from pathlib import Path

import pytest

from assay_executor.addresses import describe
from assay_executor.clickhouse.engine import ClickHouse
from assay_executor.http_api import connect
from assay_proto.v1.schema_pb2 import ENTITY_KIND_VIEW
from tests.support.engines import clickhouse
from tests.support.engines.clickhouse import execute, new, old, url
from tests.support.executors import kind
from tests.support.loopback import StandIn
from tests.support.programs import eventually
from tests.support.surveys import count, failure, reading, schema, session, types


@pytest.fixture(params=[old, new])
def port(request):
    return request.param()


def relay(request):
    """Passes a request on to today's engine."""
    return 200, execute(new(), request.parameters["query"]).encode()


async def test_tables_are_read_even_by_a_user_who_may_send_no_settings(port):
    found = await schema(url(port))
    assert list(found) == ["crate", "full_crate", "it's odd"]
    crate = found["crate"]
    assert types(crate) == {"id": "UInt32", "label": "Nullable(String)", "qty": "Int32", "state": "Enum8"}
    _, label, qty, state = crate.fields
    assert (label.nullable, qty.nullable, qty.comment) == (True, False, "in stock")
    assert "1" in qty.default_expression
    assert state.enum_labels == ["new", "it's sold"]
    assert [(index.name, *index.parts) for index in crate.indexes] == [
        ("sorting_key", "id"),
        ("partition_key", "state"),
    ]
    assert (found["full_crate"].kind, count(found["full_crate"])) == (ENTITY_KIND_VIEW, None)
    assert count(crate) == (None if port == old() else 4)
    assert found["it's odd"].note == "Its engine is Log."


async def test_with_no_database_all_but_the_servers_own_are_read(port):
    assert {entity.schema for entity in (await schema(url(port, login="", name=""))).values()} <= {"shop", "ops"}
    assert "nowhere" in (await failure(schema(url(old(), name="nowhere")))).message


async def test_each_reading_is_given_or_is_not_available(port):
    absent = {"slow_statements", "capacity"} if port == old() else set()
    execute(new(), QUERY_LOG)
    for name in ClickHouse.readings:
        if name in absent:
            assert kind(await failure(reading(url(port), name))) == "NOT_AVAILABLE"
        else:
            await reading(url(port), name)
    (sizes, *_), _ = await reading(url(port), "sizes")
    assert (sizes["table"], sizes["estimated_rows"]) == ("shop.crate", "4")
    assert (await reading(url(port), "parts"))[0] == [{"table": "shop.crate", "most_parts": "1", "partitions": "1"}]
    assert bool((await reading(url(port), "sessions"))[1]) == (port == old())


# chdb keeps no query log, so this stands in for it.
QUERY_LOG = r"""CREATE VIEW IF NOT EXISTS system.query_log AS SELECT today() AS event_date, now() AS event_time,
    'QueryFinish' AS type, 1 AS is_initial_query, 'q' AS query_id, 'app' AS user, 1500 AS query_duration_ms,
    7 AS read_rows, 'SELECT /* ann */ id FROM t WHERE a = ''ann'' AND b = $$ann$$ AND c = 8812' AS query,
    normalizedQueryHash(query) AS normalized_query_hash FROM numbers(12)"""


async def test_statements_lose_their_literals():
    execute(new(), QUERY_LOG)
    (row,), _ = await reading(url(new()), "slow_statements")
    assert (row["calls"], row["mean_ms"]) == ("12", "1500")
    assert row["statement"] == "SELECT id FROM t WHERE a = ? AND b = ? AND c = ?"


async def test_an_unfinished_mutation_is_listed_without_its_command():
    table = "CREATE TABLE ops.t (a String, b Int8) ENGINE = MergeTree ORDER BY b"
    execute(new(), "CREATE DATABASE ops", table, "INSERT INTO ops.t VALUES ('ann', 1)", "SYSTEM STOP MERGES ops.t")
    execute(new(), "ALTER TABLE ops.t DELETE WHERE a = 'ann' SETTINGS mutations_sync = 0")
    (row,), _ = await reading(url(new(), name="ops"), "mutations")
    assert (row["table"], row["parts_to_do"]) == ("ops.t", "1")
    assert "ann" not in str(row)


@pytest.mark.parametrize("login", ["", f"reader:{clickhouse.ENCODED}@"])
async def test_a_slow_query_is_gone_from_the_server_after_the_deadline(login):
    async def slow():
        async with session(url(old(), login), statement_seconds=0.5) as opened:
            opened.server = lambda: opened._queries.table("SELECT sum(sleep(0.05)) AS endless FROM system.numbers")
            await opened.privileges()

    assert kind(await failure(slow())) == "TOO_SLOW"
    running = "SELECT count() FROM system.processes WHERE query_id LIKE 'assay-%'"
    eventually(lambda: execute(old(), running) == "0\n")


async def test_one_unreadable_table_costs_only_its_own_columns():
    def answer(request):
        query = request.parameters["query"]
        if "system.columns" in query and ("table = " not in query or "'crate'" in query):
            return 500, b"Code: 279. DB::Exception: All connection tries failed."
        return relay(request)

    with StandIn(answer) as server:
        found = await schema(url(server.server_port))
    assert found["crate"].note == "Its fields are unknown: it could not be read (279)."
    assert types(found["it's odd"]) == {"n": "UInt8"}
    assert {request.command for request in server.requests} == {"GET"}


@pytest.mark.parametrize(
    ("status", "body", "expected"),
    [
        (200, {"meta": [], "data": [], "exception": "Code: 159. DB::Exception: Timeout exceeded"}, "TOO_SLOW"),
        (403, b"Code: 516. DB::Exception: reader: Authentication failed", "UNREACHABLE"),
        (200, b'{"meta": [], "data": [', "OTHER"),
    ],
)
async def test_a_failure_is_never_taken_for_an_empty_reading(status, body, expected):
    with StandIn(lambda request: (status, body)) as server:
        assert kind(await failure(reading(url(server.server_port), "sessions"))) == expected


async def test_the_server_holds_a_request_read_only_whatever_the_user_may_do():
    async with connect(describe(url(old(), login=""), Path())) as api:
        answer = await api.request("/", {"query": "DROP TABLE shop.crate"})
    assert b"readonly" in answer.body
