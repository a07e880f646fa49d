import asyncio
import time

import pytest
from cryptography.hazmat.primitives.asymmetric import ec, rsa

from assay_orchestrator.access import issuers
from assay_orchestrator.access.caller import Caller
from assay_orchestrator.access.rates import Rates
from assay_orchestrator.access.tokens import Tokens
from assay_runtime.errors import Refusal, SetupError
from assay_runtime.settings import Config
from assay_runtime.settings.identity import IdentitySettings, Rule
from tests.support.certificates import Authority
from tests.support.issuers import Issuer
from tests.support.secured import rule, token

FIRST = {"kid": "first"}


@pytest.fixture
def issuer():
    with Issuer() as issuer:
        yield issuer


def checker(**settings):
    """Gives a token's subject and groups, or the message of its refusal."""
    identity = IdentitySettings(**settings)
    tokens = Tokens(identity)

    async def check(text):
        try:
            caller = await tokens.caller(text, identity)
        except Refusal as refusal:
            return f"{refusal.code.name}: {refusal}"
        return caller.subject, *caller.groups

    return check


def trusting(issuer, **more):
    return checker(oidc=[{"issuer": issuer.url, "prefix": "sso:", **more}])


@pytest.mark.parametrize(
    ("make", "problem"),
    [
        (lambda i: i.token(exp=time.time() - 1), "expired"),
        (lambda i: i.token(exp=time.time() - 3600), "expired"),
        (lambda i: i.token(exp=None), '"exp"'),
        (lambda i: i.token(exp=[]), "refused"),
        (lambda i: i.token(nbf=time.time() + 3600), "not yet valid"),
        (lambda i: i.token(aud=None), '"aud"'),
        (lambda i: i.token(aud="another"), "Audience"),
        (lambda i: i.token(iss=None), "issuer"),
        (lambda i: i.token(iss=f"{i.url}/"), "issuer"),
        (lambda i: i.token(sub=None), "sub claim"),
        (lambda i: i.token(sub="a\nb"), "printable"),
        (lambda i: i.token(sub="a" * 200), "printable"),
        (lambda i: i.token(groups={"a": 1}), "list of names"),
        (lambda i: i.signed(None, "none", FIRST), "alg"),
        (lambda i: i.signed("s" * 32, "HS256", FIRST), "alg"),
        (lambda i: i.signed(rsa.generate_private_key(65537, 2048), "RS256", FIRST), "alg"),
        (lambda i: i.signed(ec.generate_private_key(ec.SECP256R1()), "ES256", FIRST), "Signature"),
        (lambda i: "a.b.c", "refused"),
        (lambda i: "abc", "knows"),
        (lambda i: "", "needs a token"),
    ],
)
async def test_an_unfit_token_is_refused_with_its_cause(issuer, make, problem):
    found = await trusting(issuer)(make(issuer))
    assert found.startswith("UNAUTHENTICATED")
    assert problem in found


async def test_each_issuer_names_its_own_subjects_and_groups(issuer):
    with Issuer() as other:
        oidc = [{"issuer": issuer.url}, {"issuer": other.url, "prefix": "sso:", "subject_claim": "email"}]
        check = checker(oidc=oidc, tokens=[token("ana", "dba")])
        assert await check("token-of-ana") == ("ana", "dba")
        assert await check(issuer.token(groups=["dba"])) == (f"{issuer.url}#ana", f"{issuer.url}#dba")
        assert await check(other.token(email="ana", groups="dba")) == ("sso:ana", "sso:dba")
        assert "not verified" in await check(other.token(email="ana", email_verified=False))
        assert "Signature" in await check(other.token(iss=issuer.url))
        assert await check(issuer.signed(issuer.keys["first"], "ES256", {})) == (f"{issuer.url}#ana",)


async def test_keys_are_fetched_once_and_again_for_a_new_id_but_not_often(issuer, monkeypatch):
    check = trusting(issuer, jwks_url=f"{issuer.url}/keys")
    assert set(await asyncio.gather(*(check(issuer.token()) for _ in range(20)))) == {("sso:ana",)}
    issuer.add_key("second")
    assert "not one that its issuer publishes" in await check(issuer.token("second"))
    assert issuer.fetches == 1
    monkeypatch.setattr(issuers, "RETRY_SECONDS", 0)
    assert [await check(issuer.token(key)) for key in ("first", "second", "second")] == [("sso:ana",)] * 3
    assert issuer.fetches == 2


async def test_keys_outlast_an_outage_but_not_their_withdrawal(issuer, monkeypatch):
    check, signed = trusting(issuer), issuer.token()
    assert await check(signed) == ("sso:ana",)
    monkeypatch.setattr(issuers, "FRESH_SECONDS", 0)
    issuer.down = True
    assert await check(signed) == ("sso:ana",)
    issuer.down, issuer.keys = False, {}
    issuer.add_key("second")
    assert "not one that its issuer publishes" in await check(signed)


@pytest.mark.parametrize("discovery", [{"issuer": "https://other.invalid"}, {"jwks_uri": "ftp://127.0.0.1/keys"}])
async def test_a_wrong_discovery_document_gives_no_keys(issuer, discovery):
    issuer.discovery = discovery
    assert (await trusting(issuer)(issuer.token())).startswith("UNAVAILABLE")
    assert issuer.fetches == 0


async def test_a_cluster_is_asked_with_its_own_authority_and_token(tmp_path):
    authority, bearer = Authority(tmp_path), tmp_path / "token"
    bearer.write_text("of-the-pod\n")
    with Issuer(authority, "of-the-pod") as cluster:
        account = cluster.token(sub="system:serviceaccount:ci:bot", aud=["assay"])
        both = {"authority": authority.path, "bearer_file": bearer}
        assert await trusting(cluster, **both)(account) == ("sso:system:serviceaccount:ci:bot",)
        for name, path in both.items():
            assert (await trusting(cluster, **{name: path})(account)).startswith("UNAVAILABLE")


async def test_a_token_follows_its_file(tmp_path):
    path = tmp_path / "token"
    with pytest.raises(SetupError, match="empty or cannot be read"):
        checker(tokens=[{"subject": "ci", "file": path}])
    path.write_text("one\n")
    check = checker(tokens=[{"subject": "ci", "file": path}])
    assert await check("one") == ("ci",)
    path.write_text("two")
    assert ("knows" in await check("one"), await check("two")) == (True, ("ci",))
    path.unlink()
    assert "knows" in await check("two")


A, B = "https://a.invalid", "https://b.invalid"


@pytest.mark.parametrize(
    ("identity", "problem"),
    [
        ({"tokens": [{"subject": "ci"}]}, "either sha256 or file"),
        ({"tokens": [{"subject": "ci", "sha256": "hunter2"}]}, "64 hexadecimal"),
        ({"tokens": [token("local")]}, "Assay's own"),
        ({"tokens": [token("a"), token("a") | {"subject": "b"}]}, "same sha256"),
        ({"oidc": [{"issuer": "http://a.invalid"}]}, "https"),
        ({"oidc": [{"issuer": A, "prefix": ""}]}, "1 to 200"),
        ({"oidc": [{"issuer": A, "prefix": "lo"}]}, "speak for 'local'"),
        ({"oidc": [{"issuer": A, "prefix": "k8s:"}], "tokens": [token("k8s:ci")]}, "speak for 'k8s:ci'"),
        ({"oidc": [{"issuer": A, "prefix": "x"}, {"issuer": B, "prefix": "x:"}]}, "same subject"),
        ({"oidc": [{"issuer": A}, {"issuer": A, "prefix": "x"}]}, "twice"),
        ({"rules": [{"connections": ["*"]}]}, "subjects or groups"),
        ({"rules": [{"subjects": ["a"]}]}, "connections"),
        ({"rules": [rule("a", roles=["root"])]}, "'admin'"),
    ],
)
def test_unsafe_settings_are_refused(identity, problem):
    with pytest.raises(SetupError, match=problem) as refused:
        Config(overrides={"identity": identity})
    assert "hunter2" not in str(refused.value)


def test_the_highest_limit_that_is_set_holds():
    rules = [
        Rule(groups=["staff"], connections=["a"], concurrent_runs=2, daily={"tokens": 5, "cost": 1}),
        Rule(**rule("ana", "b", concurrent_runs=9, daily={"tokens": 7})),
        Rule(**rule("ana", "c", roles=["auditor"])),
        Rule(**rule("bo", requests_per_minute=1)),
    ]
    ana = Caller.under(rules, "ana", ("staff",))
    assert (ana.concurrent_runs, ana.requests_per_minute, ana.daily.tokens, ana.daily.cost) == (9, None, 7, 1)
    assert (ana.scope("user").names, ana.scope("user", "agent").names) == ({"a", "b"}, {"b"})
    assert Caller.under(rules, "staff", ("ana",)).roles == ()


def test_a_bucket_fills_evenly_and_only_to_its_brim():
    now = 0
    rates = Rates(lambda: now)

    def allowed(subject):
        for count in range(100):
            try:
                rates.take(subject, 6)
            except Refusal:
                return count
        return None

    assert (allowed("ana"), allowed("ana"), allowed("bo")) == (6, 0, 6)
    now = 25
    assert allowed("ana") == 2
    now = 9000
    assert allowed("ana") == 6
