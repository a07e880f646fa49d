"""Tokens, rules and certificates change under running services."""

import asyncio
import time

import pytest

from assay import AssayError, Client
from assay_cli.embedded import embedded
from assay_orchestrator.access import door
from assay_proto.v1.audit_service_pb2 import WatchRecordsRequest
from assay_runtime import server
from assay_runtime.settings import Config
from tests.support.certificates import Authority
from tests.support.investigations import ANSWERED, TOTAL, outcome
from tests.support.issuers import Issuer
from tests.support.secured import answer_to, identity, rule, secured, token

ADMIN = rule("ana", roles=["admin"])


@pytest.fixture(autouse=True)
def quick_reviews(monkeypatch):
    monkeypatch.setattr(door, "REVIEW_SECONDS", 0.05)


async def following(stream):
    """Once the stream has begun, a task that gives the reason why it ended."""

    async def rest():
        async for _ in stream:
            pass

    await anext(stream)
    return asyncio.create_task(answer_to(rest()))


@pytest.mark.parametrize(
    ("changed", "reasons"),
    [
        ({"tokens": [token("bo")], "rules": [ADMIN]}, ["UNAUTHENTICATED", "UNAUTHENTICATED"]),
        (None, ["UNAUTHENTICATED", "UNAUTHENTICATED"]),
        (identity(rule("ana", "depot")), ["NOT_FOUND", "PERMISSION_DENIED"]),
    ],
)
async def test_streams_end_when_access_is_revoked(tmp_path, changed, reasons):
    async with secured(tmp_path, identity=identity(ADMIN)) as assay:
        ana, run = assay.of("ana"), await assay.start("ana", proposer="PROPOSER_CALLER", request_id="r")
        watches = [await following(ana.watch(run.id)), await following(ana.watch_records())]
        assay.change(identity=changed)
        assert await asyncio.gather(*watches) == reasons
        assert await answer_to(assay.start("ana", request_id="r")) == reasons[0]


async def test_a_stream_goes_on_under_new_rules_that_still_allow_it(tmp_path):
    async with secured(tmp_path, identity=identity(ADMIN)) as assay:
        ana, run = assay.of("ana"), await assay.start("ana", proposer="PROPOSER_CALLER")
        watch, records = await following(ana.watch(run.id)), await following(ana.watch_records())
        assay.change(identity=identity(rule("ana", "shop", modes=["planning"])))
        assert await records == "PERMISSION_DENIED"
        assert await answer_to(ana.call_tool(run.id, "query_read", {"statement": TOTAL})) == "PERMISSION_DENIED"
        await ana.pause(run.id)
        assert await answer_to(ana.resume(run.id)) == "PERMISSION_DENIED"
        await ana.cancel(run.id)
        assert await watch == "OK"


async def test_a_stream_ends_when_its_token_expires(tmp_path):
    with Issuer() as issuer:
        rules = [{"groups": ["sso:audit"], "connections": ["*"], "roles": ["auditor"]}]
        async with secured(
            tmp_path, identity={"oidc": [{"issuer": issuer.url, "prefix": "sso:"}], "rules": rules}
        ) as a:
            caller = await a.client.with_token(issuer.token(groups=["audit"])).whoami()
            assert (caller.subject, caller.groups, caller.roles) == ("sso:ana", ["sso:audit"], ["auditor"])
            expiry = time.time() + 3
            watch = await following(a.client.with_token(issuer.token(groups=["audit"], exp=expiry)).watch_records())
            assert await watch == "UNAUTHENTICATED"
            assert time.time() >= expiry


async def test_every_certificate_and_the_authority_are_replaced_without_a_restart(tmp_path):
    async with secured(tmp_path, identity=identity(ADMIN)) as assay:
        assert outcome(await assay.ask("ana")) == ANSWERED
        watch = assay.of("ana").watch_records()
        await anext(watch)
        old = tmp_path / "old.crt"
        old.write_bytes(assay.authority.path.read_bytes())
        renewed = Authority(assay.authority.folder)
        for name in assay.tls:
            renewed.issue(name)
        assert outcome(await assay.ask("ana")) == ANSWERED
        assert (await anext(watch)).HasField("record")
        await watch.aclose()
        async with Client(assay.addresses["orchestrator"], authority=old, patience=0) as behind:
            with pytest.raises(AssayError, match="authority"):
                await behind.whoami()


async def test_calls_and_streams_outlive_their_connections(tmp_path, monkeypatch):
    monkeypatch.setattr(server, "_TLS_OPTIONS", [("grpc.max_connection_age_ms", 100)])
    async with secured(tmp_path, identity=identity(ADMIN)) as assay:
        ana = assay.of("ana")
        watch = ana.audit_service.WatchRecords(WatchRecordsRequest())  # the stub, which would not connect again
        await watch.read()
        answers = [await ana.query(f"SELECT {n}", connection="shop") for n in range(60)]
        assert {answer.WhichOneof("outcome") for answer in answers} == {"result"}
        while (await watch.read()).record.statement != "SELECT 59":
            pass
        watch.cancel()


async def test_an_embedded_command_is_local_whatever_the_file_says():
    absent = dict.fromkeys(("certificate", "key", "authority"), "absent.pem")
    settings = {"tls": absent, "identity": {"tokens": [{"subject": "ci", "file": "absent"}]}}
    async with embedded(Config(overrides=settings)) as client:
        caller = await client.whoami()
    assert (caller.subject, caller.roles) == ("local", ["user", "auditor", "admin"])
