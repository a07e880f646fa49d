"""What the engines that speak HTTP share, and Druid and Couchbase against stand-ins."""

import ssl
import threading

import pytest

from assay_executor import http_api, survey
from tests.support.certificates import Authority
from tests.support.engines import couchbase, druid
from tests.support.executors import kind
from tests.support.loopback import StandIn
from tests.support.surveys import count, failure, schema, types

every_scheme = pytest.mark.parametrize("scheme", ["clickhouse", "druid", "couchbase"])


@every_scheme
async def test_no_proxy_is_used_and_no_redirect_is_followed(scheme, monkeypatch):
    with StandIn(lambda request: (200, {})) as other:
        elsewhere = f"http://127.0.0.1:{other.server_port}"
        for name, value in {"http_proxy": elsewhere, "all_proxy": elsewhere, "no_proxy": ""}.items():
            monkeypatch.setenv(name, value)
            monkeypatch.setenv(name.upper(), value)
        with StandIn(lambda request: (307, b"", ("Location", elsewhere))) as server:
            assert "redirect" in (await failure(schema(server.url(scheme)))).message
    assert (len(server.requests), other.requests) == (1, [])
    assert "k%407" not in server.requests[0].path


@every_scheme
async def test_a_page_that_is_not_the_api_is_named_and_not_quoted(scheme):
    with StandIn(lambda request: (502, str(request.headers).encode())) as server:
        message = (await failure(schema(server.url(scheme)))).message
    assert "HTTP 502" in message
    assert "Basic" not in message


async def test_an_answer_is_bounded_in_size_and_time(monkeypatch):
    monkeypatch.setattr(http_api, "MAX_ANSWER_BYTES", 100)
    with StandIn(lambda request: (200, b" " * 101)) as server:
        assert kind(await failure(schema(server.url("druid")))) == "TOO_BIG"
    done = threading.Event()
    with StandIn(lambda request: (200, done.wait(30))) as server:
        assert kind(await failure(schema(server.url("druid"), statement_seconds=0.2))) == "TOO_SLOW"
        done.set()


async def test_tls_trusts_only_the_authority_that_is_named(tmp_path):
    authority, tls = Authority(tmp_path), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.ca.issue_cert("127.0.0.1").configure_cert(tls)
    with StandIn(druid.answer, tls=tls) as server:
        assert "CERTIFICATE_VERIFY_FAILED" in (await failure(schema(server.url("druids")))).message
        assert "authority file" in (await failure(schema(server.url("druids") + "?authority=absent.pem"))).message
        assert not server.requests
        assert "crate" in await schema(f"{server.url('druids')}?authority={authority.path}")


async def test_druid_counts_only_segments_that_are_live_and_known():
    found = await schema(druid.database(None))
    assert {name: count(entity) for name, entity in found.items()} == {"crate": 4, "loading": None, "colour": None}
    assert list(types(found["crate"]).items()) == [("__time", "TIMESTAMP"), ("qty", "BIGINT"), ("label", "VARCHAR")]
    assert all(request.body["context"]["timeout"] > 0 for request in druid.server().requests if request.body)


@pytest.mark.parametrize("table", ["sys.segments", "INFORMATION_SCHEMA.COLUMNS"])
async def test_druid_does_without_counts_but_not_without_columns(table):
    def answer(request):
        refused = not request.body or f"FROM {table}" in request.body["query"]
        return (403, {"Access-Check-Result": "Unauthorized"}) if refused else druid.answer(request)

    with StandIn(answer) as server:
        if table == "sys.segments":
            assert count((await schema(server.url("druid")))["crate"]) is None
        else:
            assert (await failure(schema(server.url("druid")))).message == "Druid refused: Unauthorized"


async def test_couchbase_samples_each_collection_that_it_can():
    found = await schema(couchbase.database(None))
    assert {name: entity.schema for name, entity in found.items()} == {
        "_default": "my.shop._default",
        "crate": "my.shop.stock",
        "unindexed": "my.shop.stock",
    }
    assert types(found["crate"]) == {"label": "string", "qty": "number", "size": "object", "size.width": "number"}
    assert (count(found["crate"]), found["crate"].indexes[0].parts) == (None, ["`qty`"])
    assert types(found["_default"]) == {"kind": "string"}
    assert found["unindexed"].note == "Its fields are unknown: it could not be read (error 4000)."
    assert "drop zone" not in str(found)
    assert all(request.body["readonly"] and request.body["timeout"] for request in couchbase.server().requests)
    assert "no bucket absent" in (await failure(schema(couchbase.server().url("couchbase") + "/absent"))).message


async def test_a_login_that_is_lost_midway_fails_the_read_rather_than_empty_it():
    def answer(request):
        lost = "AS d" in request.body["statement"]
        return couchbase.refusal(500, 2120, "Failure to authenticate user") if lost else couchbase.answer(request)

    with StandIn(answer) as server:
        assert kind(await failure(schema(server.url("couchbase")))) == "UNREACHABLE"


async def test_collections_that_hang_are_listed_without_fields_within_the_deadline(monkeypatch):
    done = threading.Event()

    def answer(request):
        return (200, done.wait(30)) if "AS d" in request.body["statement"] else couchbase.answer(request)

    monkeypatch.setitem(couchbase.SOURCES, "system:keyspaces", [{"name": f"b{n}"} for n in range(40)])
    monkeypatch.setattr(survey, "_FILLING_SHARE", 0.02)
    with StandIn(answer) as server:
        found = await schema(server.url("couchbase"), statement_seconds=25)
        done.set()
    assert "not read within the time limit" in found["_default"].note
    assert len(server.requests) < 40
