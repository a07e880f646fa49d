import re
from dataclasses import replace
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from assay_gate.account import Account, Busy
from assay_gate.decision import Admit, Wait, decide
from assay_gate.outcomes import LOST, Ending
from assay_gate.policy import Policy
from assay_gate.proposal import DRAFTED, LOCAL, Proposal, recordable
from assay_proto.internal.v1.action_pb2 import Action
from assay_proto.internal.v1.catalog_pb2 import CatalogNames
from assay_proto.internal.v1.gate_service_pb2 import Terms
from assay_proto.internal.v1.grant_pb2 import Grant, Intent
from assay_proto.v1.connection_pb2 import Connection
from assay_proto.v1.result_pb2 import Artifact, Denial, DenialReason, Failure
from assay_runtime.operations import Operation
from assay_runtime.settings.connection import ConnectionSettings
from tests.support.programs import ROOT

SHOP = Connection(identity="one", traits={"runs_statements": True})
WRITE = Denial(reason="DENIAL_REASON_NOT_A_READ")
SYNTAX = Failure(outcome="OUTCOME_FAILED", kind="FAILURE_KIND_SYNTAX")
SPENT = {"statements": 30, "database_seconds": 90, "repairs": 3}


def terms(**changes):
    return Terms(**{"identity": "one", "mode": "MODE_AGENT", "operations": list(Operation), **changes})


def policy(anywhere=True, **settings):
    return Policy(ConnectionSettings(**{"url": "secret", "agent": True, **settings}), anywhere)


def call(operation="query.read", local=None, connection=SHOP, refusal=None, names=None, fingerprint="f", **place):
    if operation in LOCAL if local is None else local:
        return Proposal(operation, "", None, **place)
    inspection = SimpleNamespace(refusal=refusal, names=names)
    return Proposal(operation, "", Action(), connection, inspection, fingerprint * (operation in DRAFTED), **place)


def others(count, seconds=10, fingerprint=""):
    return {str(n): Intent(limits={"statement_seconds": seconds}, fingerprint=fingerprint) for n in range(count)}


# What differs from an open agent grant, the call, the policy, and the ruling.
CASES = [
    ({}, call(), policy(), "admit 10"),
    ({}, call(), None, "CONNECTION_CHANGED"),
    ({"phase": "GRANT_PHASE_CLOSED"}, call("report.compose"), policy(), "GRANT_CLOSED"),
    ({"terms": terms(mode="MODE_PLANNING")}, call("schema.search"), policy(), "PLANNING_MODE"),
    ({"terms": terms(mode="MODE_UNSPECIFIED")}, call(), policy(), "PLANNING_MODE"),
    ({}, call(), policy(agent=False), "AGENT_MODE_OFF"),
    ({}, call("report.compose"), policy(anywhere=False), "AGENT_MODE_OFF"),
    ({"kind": "GRANT_KIND_DIRECT", "terms": terms(mode=None)}, call(), policy(agent=False), "admit 10"),
    ({"kind": "GRANT_KIND_CAPTURE"}, call("db.schema.read"), policy(anywhere=False), "admit 300"),
    ({"kind": "GRANT_KIND_CAPTURE"}, call(), policy(), "OPERATION_NOT_GRANTED"),
    ({}, call("db.schema.read"), policy(), "OPERATION_NOT_GRANTED"),
    ({"terms": terms(operations=["query.explain"])}, call("query.analyze"), policy(), "OPERATION_NOT_GRANTED"),
    ({}, call("query.read", local=True), policy(), "OPERATION_NOT_GRANTED"),
    ({}, call("artifact.chart"), policy(deny_operations=["artifact.chart"]), "OPERATION_DENIED"),
    ({}, call(names=CatalogNames()), policy(deny_operations=["db.catalog.read"]), "OPERATION_DENIED"),
    ({}, call(), policy(deny_operations=["db.catalog.read"]), "admit 10"),
    ({}, call(position=15), policy(), "admit 10"),
    ({}, call("schema.search", position=16), policy(), "TOO_MANY_CALLS"),
    ({"spent": {"run_seconds": 450}}, call(), policy(), "DEADLINE"),
    ({"spent": {"run_seconds": 449.999}}, call("schema.search"), policy(), "DEADLINE"),
    ({"spent": {"run_seconds": 500, **SPENT}}, call("report.compose"), policy(), "admit 0"),
    ({"spent": SPENT}, call("schema.describe"), policy(), "admit 0"),
    ({}, call(connection=None), policy(), "CONNECTION_CHANGED"),
    ({"terms": terms(identity="two")}, call(), policy(), "CONNECTION_CHANGED"),
    ({}, call("profile.table", connection=Connection(identity="one")), policy(), "NOT_SUPPORTED"),
    ({}, call("monitor.snapshot", connection=Connection(identity="one")), policy(), "admit 10"),
    ({"spent": {"repairs": 2}}, call(), policy(), "admit 10"),
    ({"spent": {"repairs": 3}}, call(), policy(), "REPAIR_LIMIT"),
    ({"spent": {"repairs": 3}}, call("monitor.snapshot"), policy(), "admit 10"),
    ({}, call(), policy(limits={"repairs": 0}), "admit 10"),
    ({"spent": {"repairs": 1}}, call(), policy(limits={"repairs": 0}), "REPAIR_LIMIT"),
    ({"spent": {"statements": 30}}, call(), policy(), "STATEMENT_BUDGET"),
    ({"spent": {"statements": 2}}, call(), policy(limits={"statements": 2}), "STATEMENT_BUDGET"),
    ({"spent": {"database_seconds": 89.9999}}, call(), policy(), "DATABASE_TIME_BUDGET"),
    ({"failed_fingerprints": ["f"]}, call(refusal=SYNTAX), policy(), "ALREADY_FAILED"),
    ({"failed_fingerprints": ["g"]}, call(refusal=SYNTAX), policy(), "fail"),
    ({}, replace(call(), statement=recordable("é" * 50_000)), policy(), "admit 10"),
    ({}, replace(call(), statement=recordable("x" + "é" * 50_000)), policy(), "TOO_LARGE"),
    ({"intents": others(9)}, call(refusal=WRITE), policy(), "NOT_A_READ"),
    ({"intents": others(8)}, call(), policy(), "admit 10"),
    ({"intents": others(9)}, call(), policy(), "wait"),
    ({"intents": others(1), "spent": {"statements": 29}}, call(), policy(), "wait"),
    ({"intents": others(3, fingerprint="g")}, call(refusal=SYNTAX), policy(), "wait"),
    ({"intents": others(3, fingerprint="g")}, call("monitor.snapshot"), policy(), "admit 10"),
    ({"spent": {"database_seconds": 86}}, call(), policy(), "admit 4 DATABASE_TIME_BUDGET"),
    ({"spent": {"database_seconds": 86, "run_seconds": 448}}, call(), policy(), "admit 2 DEADLINE"),
    ({"spent": {"database_seconds": 80}}, call(), policy(), "admit 10"),
    ({"terms": terms(limits={"statement_seconds": 3})}, call(), policy(limits={"statement_seconds": 60}), "admit 3"),
    ({"terms": terms(limits={"statement_seconds": 30})}, call(), policy(), "admit 10"),
]


@pytest.mark.parametrize(("changes", "call", "policy", "expected"), CASES, ids=[case[-1] for case in CASES])
def test_decisions(changes, call, policy, expected):
    grant = Grant(**{"kind": "GRANT_KIND_RUN", "phase": "GRANT_PHASE_OPEN", "terms": terms(), **changes})
    match decide(grant, call, policy):
        case Admit(limits, clamp):
            ruling = f"admit {limits.statement_seconds:g} {DenialReason.Name(clamp) if clamp else ''}".strip()
        case Wait():
            ruling = "wait"
        case Failure():
            ruling = "fail"
        case denial:
            ruling = DenialReason.Name(denial.reason)
    assert ruling.replace("DENIAL_REASON_", "") == expected


def test_the_policy_version_follows_what_decides_and_nothing_else():
    alike = [policy(), policy(url="another"), policy(notes={"crate": "a box"})]
    unlike = [policy(), policy(anywhere=False), policy(hide=["a.b"]), policy(limits={"rows": 5})]
    assert [len({each.version for each in policies}) for policies in (alike, unlike)] == [1, 4]


def test_the_manual_explains_every_denial_reason():
    explained = re.findall(r"^\| `([A-Z_]+)` \|", (ROOT / "docs/policy.md").read_text(), re.MULTILINE)
    assert sorted(f"DENIAL_REASON_{name}" for name in explained) == sorted(DenialReason.keys()[1:])


def test_only_time_under_an_open_grant_counts():
    account = Account("run", Grant(), now=100)
    account.open(1, terms(), 5)
    for now, step, active in [
        (110, lambda: account.admit(1, call("schema.search", turn=1), policy(), "h"), 15),
        (900, lambda: account.pause(2), 15),
        (990, lambda: account.open(3, terms(), 12), 15),
        (991, lambda: account.admit(3, call(turn=2), policy(), "h"), 16),
        (993, lambda: account.settle("2.0", Intent(), Ending(Artifact())), 18),
    ]:
        account.now = now
        step()
        assert account.grant.spent.run_seconds == active


def test_an_intent_that_was_renewed_since_it_was_seen_lapsed_is_not_abandoned():
    account = Account("run", Grant(), now=0)
    account.open(1, terms(), 0)
    for turn in (1, 2):
        account.admit(1, call(turn=turn), policy(), "holder")
    account.now = 60
    lapsed = account.busy().lapsed
    assert (account.renew("1.0", "holder"), account.renew("2.0", "stranger")) == (True, False)
    account.abandon(lapsed)
    assert (list(account.grant.intents), account.settlements["run.2.0"].failure) == (["1.0"], LOST)


ENDINGS = st.builds(Ending, st.sampled_from([Artifact(), SYNTAX, LOST, WRITE]), st.booleans(), st.floats(0, 12))


@given(st.lists(st.none() | st.tuples(st.integers(0, 9), ENDINGS), min_size=20, max_size=80))
def test_no_order_of_calls_and_endings_overspends_or_waits_for_nobody(steps):
    account = Account("run", Grant(), now=0)
    account.open(1, terms(limits={"statements": 6, "database_seconds": 35}), 0)
    held = []
    for turn, step in enumerate(steps):
        if step is None or not held:
            ruling = account.admit(1, call(turn=turn, fingerprint=str(turn)), policy(), "holder")
            assert held or not isinstance(ruling, Busy)
            held += [(f"{turn}.0", ruling)] if isinstance(ruling, Intent) else []
        else:
            account.settle(*held.pop(step[0] % len(held)), step[1])
        spent = account.grant.spent
        assert (spent.statements <= 6, spent.database_seconds <= 35 + 1e-9, spent.repairs <= 3) == (True,) * 3
