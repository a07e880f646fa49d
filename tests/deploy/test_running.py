"""The installed release at work: the image's program, started as the API server's objects say."""

import asyncio
import hashlib
import re
import subprocess
from contextlib import contextmanager

import pytest

from assay import AssayError
from assay.testing import ScriptedModel
from tests.support.cluster import Namespace
from tests.support.databases import CRATES
from tests.support.investigations import ANSWERED, TOTAL, Hold, outcome, read, report_total
from tests.support.pods import Node
from tests.support.postgres import Postgres
from tests.support.programs import program

pytestmark = [pytest.mark.deploy, pytest.mark.timeout(1200)]

TOKEN = "0123456789abcdef" * 4
QUESTION = "How many items are in crates?"
SERVICES = ("orchestrator", "gate", "context", "executor")


class Release:
    """Its values are the minimal scenario's, with this machine's model, API server and databases."""

    def __init__(self, cluster, model, store, shop):
        self.namespace = Namespace(cluster)
        self.namespace.create("secrets", "assay-store", stringData={"url": store})
        self.namespace.create("secrets", "shop-database", stringData={"url": shop})
        self.namespace.create("secrets", "assay-model", stringData={"OPENAI_API_KEY": "a-model-key"})
        self.namespace.create("serviceaccounts", "analyst")
        self.analyst = f"k8s:system:serviceaccount:{self.namespace.name}:analyst"
        rule = {"connections": ["*"], "modes": ["agent"], "roles": ["admin"]}
        self._values = {service: {"replicas": 1} for service in SERVICES} | {
            "model": {"name": model.name, "api_base": model.api_base},
            "identity": {
                "tokens": [{"subject": "ci", "sha256": hashlib.sha256(TOKEN.encode()).hexdigest()}],
                "kubernetes": {"jwks_url": f"{cluster.url}/openid/v1/jwks"},
                "rules": [rule | {"subjects": ["ci", self.analyst]}],
            },
        }

    def deploy(self, **values):
        self._values |= values
        self.namespace.deploy(**self._values)

    @contextmanager
    def running(self, folder, installed, **values):
        self.deploy(**values)
        with Node(self.namespace, folder, installed) as self.node:
            self.node.scale_up()
            yield self


@pytest.fixture(scope="module")
def release(cluster, postgres, installed, tmp_path_factory):
    """Replicas of all three storing services meet an empty store at once."""
    values = {service: {"replicas": 2} for service in ("orchestrator", "gate", "context")}
    values["console"] = {"enabled": True, "url": "https://assay.example.com", "replicas": 1}
    with ScriptedModel([read(TOTAL), report_total]) as model:
        release = Release(cluster, model, postgres.create_database(), postgres.create_database(CRATES))
        with release.running(tmp_path_factory.mktemp("node"), installed, **values):
            yield release


async def ask(client):
    return await client.wait((await client.start(QUESTION, mode="MODE_AGENT")).id)


def calls_served(pod):
    counts = re.findall(r"(?m)^rpc_server_\w+_count\{.*Execute.*\} (\S+)$", pod.request("metrics", "/metrics").text)
    return sum(map(float, counts))


async def test_a_service_account_completes_a_run_over_mutual_tls(release):
    async with release.node.client(release.namespace.token("analyst", "assay")) as client:
        run = await ask(client)
        assert (outcome(run), run.actor) == (ANSWERED, release.analyst)
        assert run.report.claims[0].text == "The crates hold 100 items."
        assert not (await client.verify_records()).broken
    assert not [line for pod in release.node.pods for line in pod.log().splitlines() if '"level": "error"' in line]


async def test_no_token_and_a_token_for_the_cluster_itself_are_refused(release):
    for token in ("", release.namespace.token("analyst")):
        async with release.node.client(token) as client:
            with pytest.raises(AssayError) as refusal:
                await client.connections()
        assert refusal.value.code.name == "UNAUTHENTICATED"


def workspace(release):
    """The console's first page after signing in, through a proxy that passes the Host header on."""
    (console,) = release.node.running("console")
    headers = {"host": "assay.example.com", "origin": "https://assay.example.com"}
    headers["cookie"] = console.request("https", "/sign-in", headers=headers).headers["set-cookie"].partition(";")[0]
    form = {"token": TOKEN, "csrf": headers["cookie"].partition("=")[2]}
    signed_in = console.request("https", "/sign-in", "POST", headers=headers, data=form)
    headers["cookie"] = signed_in.headers["set-cookie"].partition(";")[0]
    return console.request("https", "/", headers=headers).text


def test_the_console_signs_a_caller_in(release):
    assert 'data-connection="shop"' in workspace(release)


async def test_a_new_authority_takes_hold_in_the_running_pods(release):
    namespace = release.namespace
    before = namespace.secrets()["assay-gate-tls"]["ca.crt"]
    namespace.cluster.api.delete(f"{namespace.path('secrets')}/assay-authority").raise_for_status()
    release.deploy()
    release.node.sync()
    assert namespace.secrets()["assay-gate-tls"]["ca.crt"] != before
    async with release.node.client(TOKEN) as client:
        assert outcome(await ask(client)) == ANSWERED
    assert 'data-connection="shop"' in workspace(release)


async def test_an_upgrade_of_policy_takes_hold_in_the_running_pods(release):
    async with release.node.client(TOKEN) as client:
        assert (await client.query("SELECT label FROM crate")).HasField("result")
        release.deploy(connections={"shop": {"hide": ["crate.label"]}})
        release.node.sync()
        assert (await client.query("SELECT label FROM crate")).HasField("denial")


async def test_a_new_replica_is_found_and_the_old_one_leaves_with_no_call_lost(release):
    async def keep_asking():
        while not done.is_set():
            assert (await client.query(TOTAL)).result.rows[0].cells[0].text == "100"
            await asyncio.sleep(0.1)

    done = asyncio.Event()
    async with release.node.client(TOKEN) as client, asyncio.TaskGroup() as tasks:
        tasks.create_task(keep_asking())
        await asyncio.to_thread(release.deploy, executor={"replicas": 2})
        await asyncio.to_thread(release.node.scale_up)
        old, new = release.node.running("executor")
        async with asyncio.timeout(180):
            while not await asyncio.to_thread(calls_served, new):
                await asyncio.sleep(1)
        assert await asyncio.to_thread(old.stop) == 0
        assert outcome(await ask(client)) == ANSWERED
        done.set()


async def test_a_dump_and_the_audit_key_restore_finished_and_unfinished_runs(cluster, postgres, installed, tmp_path):
    store, shop, dump = postgres.create_database(), postgres.create_database(CRATES), tmp_path / "assay.dump"
    hold = Hold(report_total)
    with ScriptedModel([read(TOTAL), hold]) as model:
        with Release(cluster, model, store, shop).running(tmp_path / "lost", installed) as lost:
            async with lost.node.client(TOKEN) as client:
                hold.release.set()
                finished = await ask(client)
                evidence = await client.artifact(finished.id, "E1")
                hold.release.clear()
                hold.reached.clear()
                unfinished = await client.start(QUESTION, mode="MODE_AGENT")
                await hold.reached.wait()
                subprocess.run([program("pg_dump"), "--format=custom", f"--file={dump}", store], check=True)
                key = lost.namespace.secrets()["assay-audit-key"]

        hold.release.set()
        with Postgres() as other:
            store = other.create_database()
            restore = [program("pg_restore"), "--single-transaction", "--no-owner", f"--dbname={store}", dump]
            subprocess.run(restore, check=True)
            restored = Release(cluster, model, store, shop)
            restored.namespace.create("secrets", "audit-key", stringData=key)
            with restored.running(tmp_path / "restored", installed, audit={"keySecret": {"name": "audit-key"}}):
                async with restored.node.client(TOKEN) as client:
                    assert (await client.get(finished.id)).report == finished.report
                    assert await client.artifact(finished.id, "E1") == evidence
                    assert outcome(await client.wait(unfinished.id)) == ANSWERED
                    assert outcome(await ask(client)) == ANSWERED
                    verified = await client.verify_records()
                    assert verified.chain_count >= 3
                    assert not verified.broken
