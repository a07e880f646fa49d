"""One workload on separate processes, with much going wrong, as an OTLP receiver, Prometheus and the logs saw it."""

import asyncio
import json
import re
import time
from types import SimpleNamespace

import httpx
import pytest
import yaml

from assay import AssayError, Client
from assay.testing import Reject, ScriptedModel
from tests.support.databases import CRATES
from tests.support.deployment import Deployment
from tests.support.investigations import ANSWERED, TOTAL, call, outcome, read, report_total, settings_for
from tests.support.observers import FILES, Prometheus, receiving
from tests.support.postgres import execute
from tests.support.programs import eventually, free_port
from tests.support.sites import SERVICES

pytestmark = pytest.mark.timeout(400)

PLACES = ("password", "question", "note", "row", "literal", "provider", "tool", "key")
PASSWORD, QUESTION, NOTE, ROW, LITERAL, PROVIDER, TOOL, KEY = MARKERS = [f"planted_{place}" for place in PLACES]
PANELS = [panel for panel in json.loads((FILES / "dashboard.json").read_text())["panels"] if "targets" in panel]
QUERIES = {f"{panel['title']} {target['refId']}": target["expr"] for panel in PANELS for target in panel["targets"]}

MISTAKES = [
    *read("SELECT label FROM crate"),
    *read(f"SELECT id FROM crate WHERE qty = '{LITERAL}'"),
    *read("SELECT label::int FROM crate WHERE id = 5"),  # the database's error quotes the row
    *read(f"DELETE FROM crate WHERE label = '{LITERAL}'"),
    *call(TOOL),
]


class Script:
    """Makes its mistakes, and then thinks for as long as it is held."""

    def __init__(self):
        self.held, self.thinking = False, 0

    async def __call__(self, request):
        if "refused" in json.dumps(request.messages[1:]) and request.turn == 1:
            return Reject(400, message=PROVIDER)
        if request.turn == 1:
            return MISTAKES
        self.thinking += 1
        while self.held:
            await asyncio.sleep(0.02)
        return read(TOTAL) if request.turn == 2 else report_total(request)


async def work(deployment, prometheus, script, store):
    async def start(objective=f"How many items, {QUESTION}?", connection="shop"):
        return await client.start(objective, mode="MODE_AGENT", connection=connection)

    async def seen(query):
        await asyncio.to_thread(prometheus.await_data, query)

    survivor, victim = deployment.replicas["orchestrator"]
    async with Client(survivor.address) as client:
        script.held = True
        resumed = await start()
        await asyncio.to_thread(eventually, lambda: script.thinking, 60)
        await client.pause(resumed.id)
        await client.resume(resumed.id, NOTE)
        others = [await start() for _ in range(2)]  # one for the other replica, and one for the queue
        await seen('min(assay_queue_depth) == 1 and min(assay_runs{state="running", progress="stalled"}) == 2')
        await seen("count(assay_queue_depth) == 2")
        busy = time.time()

        victim.kill()
        await seen("assay_runs_driverless == 1")
        script.held = False
        runs = [await client.wait(run.id) for run in (resumed, *others)]
        assert [outcome(run) for run in runs] == [ANSWERED] * 3
        refused = await client.wait((await start(f"To be refused, {QUESTION}")).id)
        traced = await client.wait((await start()).id)

        execute(store, "ALTER TABLE gate_records ADD CONSTRAINT broken CHECK (false) NOT VALID")
        with pytest.raises(AssayError):
            await client.query(f"SELECT '{LITERAL}'", connection="shop")
        execute(store, "ALTER TABLE gate_records DROP CONSTRAINT broken")
        for _ in range(2):  # a rate needs a series to change after it has appeared
            with pytest.raises(AssayError):
                await client.get(QUESTION)
            await seen('rpc_server_call_duration_seconds_count{rpc_status_code="NOT_FOUND"}')
        await seen('rpc_server_call_duration_seconds_count{rpc_status_code="NOT_FOUND"} == 2')
        await seen('ALERTS{alertname="AssayAuditWritesFailing", alertstate="firing"}')
        kept = [await client.artifacts(traced), [event async for event in client.watch(traced.id)], refused]
    return {"resumed": resumed, "refused": refused, "traced": traced, "busy": busy, "kept": str(kept)}


@pytest.fixture(scope="module")
def live(postgres, tmp_path_factory):
    folder, script, store = tmp_path_factory.mktemp("live"), Script(), postgres.create_database()
    url = postgres.create_database(f"{CRATES} INSERT INTO crate VALUES (5, '{ROW}', 1);")
    url = url.replace("@", f":{PASSWORD}@")
    with pytest.MonkeyPatch.context() as patch, receiving(patch) as received, ScriptedModel(script) as model:
        patch.setenv("ASSAY_HOME", str(folder))
        patch.setenv("OPENAI_API_KEY", KEY)
        patch.setenv("OTEL_BSP_SCHEDULE_DELAY", "200")
        quickly = {"runs": {"capacity": 1, "lease": 4}, "progress": {"stalled": {"time": 0.5}}}
        settings = settings_for(url, model, model={"price": {"input": 1, "output": 2}}, store=store, **quickly)
        settings["connections"]["missing"] = {"url": f"{url}_missing"}
        deployment = Deployment(folder, settings, orchestrator=2)
        targets = [f"127.0.0.1:{free_port()}" for _ in deployment.all]
        for replica, target in zip(deployment.all, targets, strict=True):
            replica.options += ["--metrics", target]
        with Prometheus(folder, targets) as prometheus:
            with deployment:
                prometheus.await_data(f"sum(up) == {len(targets)}")
                start = time.time()
                found = asyncio.run(work(deployment, prometheus, script, store))
                end = time.time() + 1  # so that a step of a range query falls after the last scrape
                pages = [httpx.get(f"http://{target}/metrics", trust_env=False).text for target in targets[:-1]]
                assert [replica.stop() for replica in reversed(deployment.all[:-1])] == [0] * 4
            logs = {name: "".join(r.log.read_text() for r in each) for name, each in deployment.replicas.items()}
            yield SimpleNamespace(
                **found, received=received, prometheus=prometheus, pages=pages, logs=logs, start=start, end=end
            )


def trace_of(live, run):
    spans = live.received.spans()
    (trace,) = {span.trace for span in spans if span.attributes.get("gen_ai.conversation.id") == run.id}
    return [span for span in spans if span.trace == trace]


def expanded(query):
    """As Grafana would send it."""
    return query.replace("$namespace", ".*").replace("$__rate_interval", "10s").replace("$__range", "1m")


def test_a_run_is_one_tree_across_the_four_services(live):
    spans = {span.id: span for span in trace_of(live, live.traced)}
    assert {span.service for span in spans.values()} == {f"assay-{name}" for name in SERVICES}
    assert [span.name for span in spans.values() if span.parent not in spans] == ["assay.v1.RunService/StartRun"]

    def path(span):
        return [*path(spans[span.parent]), span.name.rpartition("/")[2]] if span.parent else []

    assert {tuple(path(span)) for span in spans.values() if "db.system.name" in span.attributes} == {
        ("invoke_agent investigation", "Pack", "Pack", "Capture", "Execute", "schema shop"),
        ("invoke_agent investigation", "execute_tool query_read", "Call", "Call", "Execute", "read shop"),
    }


def test_spans_say_how_each_step_ended(live):
    spans = trace_of(live, live.traced)

    def endings(prefix, attribute="error.type"):
        return sorted(span.attributes.get(attribute, "") for span in spans if span.name.startswith(prefix))

    assert endings("execute_tool query_read") == ["", "", "not_a_read", "type", "type"]
    assert endings("execute_tool unknown") == ["unknown_tool"]
    assert endings("read shop", "db.response.status_code") == ["", "", "22P02", "22P02"]
    assert endings("read shop", "db.system.name") == ["postgresql"] * 4
    assert endings("invoke_agent", "assay.run.verdict") == ["answered"]
    assert sum(endings("chat scripted", "gen_ai.usage.input_tokens")) == live.traced.usage.prompt_tokens > 0
    failed = {span.name: span.attributes["error.type"] for span in trace_of(live, live.refused) if span.failed}
    assert failed == {"chat scripted": "model_rejected", "invoke_agent investigation": "model_rejected"}


def test_a_resumed_run_keeps_its_trace(live):
    drivers = [span for span in trace_of(live, live.resumed) if span.name.startswith("invoke_agent")]
    first, *later = sorted(drivers, key=lambda span: span.attributes["assay.epoch"])
    assert first.links == []
    assert {(span.parent, len(span.links)) for span in later} == {(first.parent, 1)}


def test_chores_leave_no_traces(live):
    assert {span.name.split(".")[1] for span in live.received.spans() if not span.parent} == {"v1"}


@pytest.mark.parametrize("service", SERVICES)
def test_logs_name_the_run_and_its_trace(live, service):
    lines = [json.loads(line) for line in live.logs[service].splitlines() if "is ready on" not in line]
    traces = {line.get("trace_id") for line in lines if line.get("run_id") == live.traced.id}
    assert traces == {trace_of(live, live.traced)[0].trace}


@pytest.mark.parametrize("marker", MARKERS)
def test_no_marker_gets_out(live, marker):
    assert marker in live.kept or marker in (PASSWORD, KEY, NOTE), "the run never met it"
    exported = [body.decode("latin-1") for body in live.received.traces + live.received.metrics]
    assert [text for text in (*exported, *live.pages, *live.logs.values()) if marker in text] == []


def test_a_working_collector_causes_no_warning(live):
    assert [service for service, log in live.logs.items() if "telemetry problem" in log] == []


def test_no_label_is_an_id_or_a_caller(live):
    values = {str(value) for _, labels, _ in live.received.points() for value in labels.values()}
    assert {"shop", "query.read", "stalled"} <= values
    assert [value for value in values if value == "local" or re.search("[0-9a-f]{16}", value)] == []


def test_calls_count_once_through_a_pause_and_a_takeover(live):
    total = live.received.total
    assert total("assay.denials", reason="not_a_read") == total("assay.runs.ended", verdict="answered") == 4
    assert total("assay.calls", operation="query.read", outcome="ok") == total("assay.repairs") == 8
    assert total("assay.takeovers") >= 1
    assert total("assay.snapshot.refreshes", outcome="ungrounded") == 1


@pytest.mark.parametrize("panel", QUERIES)
def test_each_panel_has_data(live, panel):
    values = live.prometheus.values(expanded(QUERIES[panel]), start=live.start, end=live.end, step=0.25)
    assert any(value > 0 for value in values)  # counters start at zero, so a zero would prove nothing


@pytest.mark.parametrize(
    ("panel", "runs"),
    [("Queued A", 1), ("Stalled A", 2), ("Runs by state A", 3), ("Running runs by material progress A", 2)],
)
def test_two_replicas_do_not_double_a_gauge(live, panel, runs):
    assert sum(live.prometheus.values(expanded(QUERIES[panel]), time=live.busy)) == runs


def test_alerts_ask_for_series_that_exist(live):
    rules = yaml.safe_load((FILES / "alerts.yaml").read_text())["groups"][0]["rules"]
    selectors = {found for rule in rules for found in re.findall(r"assay_\w+(?:{.*?})?", rule["expr"])}
    assert len(selectors) == len(rules)
    assert [each for each in selectors if not live.prometheus.values(each, time=live.busy)] == []
