"""Every RPC against every kind of caller. A new RPC fails here until it has a row."""

import importlib
import pkgutil
from pathlib import Path

import grpc
import pytest
from google.protobuf import json_format, message_factory

import assay_proto
from assay_runtime.convoy import in_convoys
from tests.support.certificates import Authority
from tests.support.investigations import TOTAL
from tests.support.secured import identity, rule, secured, token

# Each run below is the owner's, on the connection shop.
RULES = [
    rule("owner", "shop"),
    rule("colleague", "shop"),
    rule("planner", "shop", modes=["planning"]),
    rule("planner", "depot"),
    rule("outsider", "depot", roles=["admin"]),
    rule("auditor", "shop", roles=["auditor"]),
    rule("admin", roles=["admin"]),
]
CALLERS = ["nobody", "unknown", "unruled", "outsider", "planner", "colleague", "owner", "auditor", "admin"]
# A call that was let in answers, or finds fault with something other than its caller.
MARKS = {"UNAUTHENTICATED": "U", "PERMISSION_DENIED": "D", "NOT_FOUND": "N", "OK": "+", "FAILED_PRECONDITION": "f"}

SHOP = {"connection": "shop"}
DONE, OPEN, SPARE = ({"run_id": name} for name in ("<done>", "<open>", "<spare>"))
PUBLIC = [
    ("GetCaller", {}, "U U + + + + + + +"),
    ("GetUsage", {}, "U U D + + + + + +"),
    ("StartRun", {**SHOP, "objective": "?"}, "U U D N + + + D +"),
    ("StartRun", {**SHOP, "objective": "?", "mode": "MODE_AGENT"}, "U U D N D + + D +"),
    ("StartRun", {"objective": "?", "parent_run_id": "<done>"}, "U U D N N N + D D"),
    ("GetRun", DONE, "U U D N N N + D +"),
    ("ListRuns", {}, "U U D + + + + D +"),
    ("WatchRun", DONE, "U U D N N N + D +"),
    ("CallTool", {**OPEN, "tool": "schema_search", "arguments": '{"text": "crate"}'}, "U U D N N N + D D"),
    ("PauseRun", OPEN, "U U D N N N + D +"),
    ("ResumeRun", OPEN, "U U D N N N + D +"),
    ("CancelRun", OPEN, "U U D N N N + D +"),
    ("DeleteRun", SPARE, "U U D N N N + D N"),  # it is gone by the admin's turn
    ("DeleteRun", DONE, "U U D N N N f D f"),  # it has follow-ups
    ("GetArtifact", {**DONE, "evidence": "E1"}, "U U D N N N + D +"),
    ("VerifyRun", DONE, "U U D N N N + D +"),
    ("ProbeModel", {}, "U U D + + + + D +"),
    ("ProbeModel", {"refresh": True}, "U U D + D D D D +"),
    ("ListTools", SHOP, "U U D N + + + D +"),
    ("ListConnections", {}, "U U D + + + + + +"),
    ("Query", {**SHOP, "statement": TOTAL}, "U U D N D + + D +"),
    ("Explain", {**SHOP, "statement": TOTAL}, "U U D N D + + D +"),
    ("GetSnapshot", SHOP, "U U D N + + + D +"),
    ("ListEntities", SHOP, "U U D N + + + D +"),
    ("PackContext", {**SHOP, "objective": "?"}, "U U D N + + + D +"),
    ("CheckConnection", SHOP, "U U D N D D D D +"),
    ("ListRecords", {}, "U U D + D D D + +"),
    ("ListRecords", {"filter": SHOP}, "U U D D D D D + +"),
    ("ListRecords", {"filter": {"connections": ["shop"]}}, "U U D D D D D + +"),
    ("WatchRecords", {"filter": SHOP}, "U U D D D D D + +"),
    ("VerifyRecords", DONE, "U U D N D D D + +"),
    ("VerifyRecords", {}, "U U D D D D D D +"),
]

# By the service that answers: who is let in. Every other certificate is turned away.
INTERNAL = {
    "executor": {"DescribeConnections": {"gate"}, "Execute": {"gate"}},
    "context": {
        name: {"orchestrator"} for name in ("Refresh", "Browse", "Pack", "Search", "Describe", "Suggest", "Prune")
    },
    "gate": {
        "ListConnections": {"orchestrator", "context"},
        "Capture": {"context", "orchestrator"},
        **{name: {"orchestrator"} for name in ("OpenGrant", "PauseGrant", "CloseGrant", "PurgeGrant")},
        **{name: {"orchestrator"} for name in ("Call", "CallDirect", "GetArtifact")},
        **{name: {"orchestrator"} for name in ("ListRecords", "WatchRecords", "VerifyRecords")},
    },
}


def declared():
    """Every method in the protos, by the service that answers it and its name."""
    methods = {}
    for module in pkgutil.walk_packages(assay_proto.__path__, "assay_proto."):
        if module.name.endswith("_pb2") and "convoy" not in module.name:  # it only carries the others
            for service in importlib.import_module(module.name).DESCRIPTOR.services_by_name.values():
                inner = service.name.removesuffix("Service").lower()
                hosts = [inner] if ".internal." in service.full_name else ["orchestrator"]
                for host in hosts + ["gate"] * (inner == "audit"):
                    for method in service.methods:
                        assert methods.setdefault((host, method.name), method) is method
    return methods


METHODS = declared()


async def status(channel, method, fields, metadata=()):
    """How a call ends or, for a stream, how it begins."""
    request = json_format.ParseDict(fields, message_factory.GetMessageClass(method.input_type)())
    path = f"/{method.containing_service.full_name}/{method.name}"
    call = channel.unary_stream(path)(request.SerializeToString(), metadata=metadata, timeout=30)
    try:
        await call.read()
    except grpc.aio.AioRpcError as error:
        return error.code().name
    finally:
        call.cancel()
    return "OK"


async def carried_status(channel, method):
    call = in_convoys(channel).stream_stream(f"/{method.containing_service.full_name}/{method.name}", bytes, bytes)
    stream = call(metadata=())
    await stream.write(b"")
    try:
        await stream.read()
    except grpc.aio.AioRpcError as error:
        return error.code().name
    finally:
        stream.cancel()
    return "OK"


def dial(assay, service, tls=None):
    own = [Path(tls[part]).read_bytes() for part in ("key", "certificate")] if tls else []
    credentials = grpc.ssl_channel_credentials(assay.authority.path.read_bytes(), *own)
    named = [("grpc.ssl_target_name_override", f"assay-{service}")]
    return grpc.aio.secure_channel(assay.addresses[service], credentials, named)


@pytest.fixture
async def assay(tmp_path):
    settings = identity(*RULES)
    settings["tokens"].append(token("unruled"))
    async with secured(tmp_path, identity=settings) as assay:
        yield assay


def test_every_rpc_has_a_row():
    rows = {("orchestrator", name) for name, *_ in PUBLIC}
    assert rows | {(service, name) for service, names in INTERNAL.items() for name in names} == METHODS.keys()


async def test_each_public_rpc_answers_only_those_whom_the_rules_allow(assay):
    runs = {
        "<done>": (await assay.ask("owner")).id,
        "<spare>": (await assay.ask("owner")).id,
        "<open>": (await assay.start("owner", proposer="PROPOSER_CALLER")).id,
    }
    found = []
    async with dial(assay, "orchestrator") as channel:
        for name, fields, _ in PUBLIC:
            filled = {key: runs.get(str(value), value) for key, value in fields.items()}
            marks = []
            for caller in CALLERS:
                metadata = () if caller == "nobody" else (("authorization", f"Bearer token-of-{caller}"),)
                code = await status(channel, METHODS["orchestrator", name], filled, metadata)
                marks.append(MARKS.get(code, code))
            found.append((name, fields, " ".join(marks)))
    assert found == PUBLIC


async def test_each_internal_rpc_answers_only_the_services_that_the_architecture_allows(assay, tmp_path):
    signed = {**assay.tls, "console": assay.authority.issue("console")}
    other = Authority(tmp_path / "other")
    admin = (("authorization", "Bearer token-of-admin"),)  # which counts for nothing here
    for service, rows in INTERNAL.items():
        let_in = {name: set() for name in rows}
        for peer, tls in signed.items():
            async with dial(assay, service, tls) as channel:
                for name in rows:
                    code = await status(channel, METHODS[service, name], {}, admin)
                    assert code != "UNAVAILABLE"
                    assert await carried_status(channel, METHODS[service, name]) == code
                    let_in[name] |= set() if code == "PERMISSION_DENIED" else {peer}
        assert let_in == rows
        strangers = [dial(assay, service, tls) for tls in (None, other.issue("gate", "assay-orchestrator"))]
        for channel in [*strangers, grpc.aio.insecure_channel(assay.addresses[service])]:
            async with channel:
                assert {await status(channel, METHODS[service, name], {}, admin) for name in rows} == {"UNAVAILABLE"}


async def test_lists_hold_only_what_the_caller_may_see(assay):
    for subject, connection in [("owner", "shop"), ("colleague", "shop"), ("planner", "depot")]:
        await assay.ask(subject, connection)

    async def seen(subject):
        client = assay.of(subject)
        roles = (await client.whoami()).roles
        return (
            {connection.name: connection.agent for connection in await client.connections()},
            {run.actor async for run in client.runs()} if "user" in roles else None,
            {record.connection async for record in client.records()} if "auditor" in roles else None,
            {spent.actor for spent in await client.usage()},
        )

    everyone = {"owner", "colleague", "planner"}
    assert {subject: await seen(subject) for subject in ("owner", "planner", "outsider", "auditor", "admin")} == {
        "owner": ({"shop": True}, {"owner"}, None, {"owner"}),
        "planner": ({"shop": False, "depot": True}, {"planner"}, None, {"planner"}),
        "outsider": ({"depot": True}, {"planner"}, {"depot"}, {"planner"}),
        "auditor": ({"shop": False}, None, {"shop"}, {"owner", "colleague"}),
        "admin": ({"shop": True, "depot": True}, everyone, {"shop", "depot"}, everyone),
    }
    assert [run async for run in assay.of("owner").runs(actor="colleague")] == []
    assert (await assay.of("owner").query(TOTAL)).HasField("result")  # its only connection needs no name
