"""What the chart renders. Nothing here needs a cluster."""

import json
import re
import runpy
import tomllib

import pytest
import yaml

from assay_runtime.settings import Config
from tests.support.charts import CHART, SCENARIOS, Refused, helm, render, selects
from tests.support.programs import ROOT

STORING = {"orchestrator", "gate", "context"}
ARROWS = {
    ("console", "orchestrator"),
    ("orchestrator", "context"),
    ("orchestrator", "gate"),
    ("context", "gate"),
    ("gate", "executor"),
}


@pytest.fixture(scope="module")
def everything():
    return render("console", "production", "monitoring")


def templates(objects):
    return {name.removeprefix("assay-"): each["spec"]["template"] for name, each in objects["Deployment"].items()}


def settings(objects, folder):
    (folder / "assay.yaml").write_text(objects["ConfigMap"]["assay-settings"]["data"]["assay.yaml"])
    return Config(folder / "assay.yaml").current


def test_it_passes_lint_with_every_scenario():
    assert "0 chart(s) failed" in helm("lint", "--strict", "--kube-version=1.30.0", CHART, scenarios=SCENARIOS)


def test_the_schema_is_that_of_the_settings():
    script = runpy.run_path(str(ROOT / "deploy/helm/values_schema.py"))
    is_current = script["PATH"].read_text() == script["text"]()
    assert is_current, "run: python deploy/helm/values_schema.py"


def test_the_chart_has_the_version_of_the_package():
    version = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]
    assert yaml.safe_load((CHART / "Chart.yaml").read_text())["appVersion"] == version


def test_the_services_accept_the_rendered_settings(everything, tmp_path):
    loaded = settings(everything, tmp_path)
    assert loaded.connections["shop"].hide == ("staff.email", "payroll.*")
    assert loaded.identity.rules[0].daily.tokens == 5_000_000
    for template in templates(everything).values():
        # The orchestrator takes longest: half of `grace` for its steps, and then `grace` for its calls.
        sleep = template["spec"]["containers"][0]["lifecycle"]["preStop"]["sleep"]["seconds"]
        assert template["spec"]["terminationGracePeriodSeconds"] > sleep + 1.5 * loaded.grace


def test_text_in_values_stays_text(tmp_path):
    notes = {
        "on": "no",
        "a.b": 'x: "y"\n---\n{{ .Release.Name }} # é',
        "1e3": "012",
        "t": "1:30",
        "=": "0o7",
        "<<": "=",
    }
    loaded = settings(render("gitops", connections={"shop": {"notes": notes}}), tmp_path)
    assert loaded.connections["shop"].notes == notes


@pytest.mark.parametrize(
    ("secret", "holders"),
    [
        ("assay-store", STORING),
        ("assay-model", {"orchestrator"}),
        ("shop-database", {"executor"}),
        ("billing-reader", {"executor"}),
        ("assay-audit-key", {"gate"}),
        ("assay-sign-in", {"console"}),
        ("serviceAccountToken", {"orchestrator"}),
        ("assay-authority", set()),
        *((f"assay-{service}-tls", {service}) for service in (*sorted(STORING), "executor", "console")),
    ],
)
def test_a_secret_reaches_only_the_services_that_need_it(everything, secret, holders):
    assert {name for name, pod in templates(everything).items() if f'"{secret}"' in json.dumps(pod)} == holders


def test_files_follow_their_sources_and_only_tmp_is_writable(everything):
    for template in templates(everything).values():
        (container,) = template["spec"]["containers"]
        assert container["securityContext"]["readOnlyRootFilesystem"]
        assert not template["spec"]["automountServiceAccountToken"]
        assert not any("subPath" in mount for mount in container["volumeMounts"])
        assert [mount["mountPath"] for mount in container["volumeMounts"] if not mount.get("readOnly")] == ["/tmp"]


@pytest.mark.parametrize(("direction", "side"), [("ingress", "from"), ("egress", "to")])
def test_network_policies_are_the_arrows_of_the_design(everything, direction, side):
    pods, arrows = templates(everything), set()

    def selected(selector):
        return [name for name, pod in pods.items() if selects(selector["matchLabels"], pod)]

    for policy in everything["NetworkPolicy"].values():
        (own,) = selected(policy["spec"]["podSelector"])
        for rule in policy["spec"][direction]:
            for peer in rule.get(side, ()):
                for other in selected(peer["podSelector"]) if list(peer) == ["podSelector"] else ():
                    arrow = (other, own) if direction == "ingress" else (own, other)
                    port = pods[arrow[1]]["spec"]["containers"][0]["ports"][0]["containerPort"]
                    assert rule["ports"] == [{"port": port}]
                    arrows.add(arrow)
    assert arrows == ARROWS


def test_each_service_leaves_only_by_the_ports_that_it_needs():
    objects = render(
        "gitops", model={"api_base": "http://vllm.models:8000/v1"}, networkPolicy={"databases": {"ports": [3306]}}
    )
    ports = {
        name: {port["port"] for rule in policy["spec"]["egress"] for port in rule["ports"]}
        for name, policy in objects["NetworkPolicy"].items()
    }
    assert ports == {
        "assay-orchestrator": {53, 5432, 7411, 7412, 8000, 443, 6443},
        "assay-context": {53, 5432, 7411},
        "assay-gate": {53, 5432, 7413},
        "assay-executor": {53, 3306},
    }


def test_an_empty_list_of_peers_admits_no_one():
    policies = render("gitops", networkPolicy={"clients": []}, metrics={"from": []})["NetworkPolicy"]
    assert not policies["assay-orchestrator"]["spec"]["ingress"]


def test_an_autoscaler_alone_sets_its_replicas(everything):
    scaled = {each["spec"]["scaleTargetRef"]["name"] for each in everything["HorizontalPodAutoscaler"].values()}
    assert scaled == {name for name, each in everything["Deployment"].items() if "replicas" not in each["spec"]}
    assert scaled == {f"assay-{service}" for service in STORING}
    assert set(everything["PodDisruptionBudget"]) == set(everything["Deployment"])


def test_the_dashboard_and_the_alerts_are_shipped_as_they_are(everything):
    dashboard = everything["ConfigMap"]["assay-dashboard"]
    assert json.loads(dashboard["data"]["assay.json"]) == json.loads((CHART / "files/dashboard.json").read_text())
    assert dashboard["metadata"]["labels"]["grafana_dashboard"] == "1"
    alerts = yaml.safe_load((CHART / "files/alerts.yaml").read_text())
    assert everything["PrometheusRule"]["assay-alerts"]["spec"] == alerts


def test_for_gitops_it_renders_the_same_each_time_and_makes_no_secret():
    objects = render("gitops", release="data")
    assert objects == render("gitops", release="data")
    assert "Secret" not in objects
    certificates = {each["spec"]["secretName"]: each["spec"] for each in objects["Certificate"].values()}
    for service in (*STORING, "executor"):
        volumes = objects["Deployment"][f"data-assay-{service}"]["spec"]["template"]["spec"]["volumes"]
        certificate = certificates[next(each for each in volumes if each["name"] == "tls")["secret"]["secretName"]]
        assert certificate["dnsNames"][0] == f"assay-{service}"
        assert certificate["issuerRef"]["name"] in objects["Issuer"]


def test_only_a_setting_that_is_read_at_start_replaces_pods():
    before = templates(render("gitops"))
    after = templates(render("gitops", settings={"agent": False, "context": {"embeddings": "/models/small"}}))
    assert [service for service in before if before[service] != after[service]] == ["context"]


def test_every_missing_essential_is_named_at_once():
    with pytest.raises(Refused) as refusal:
        helm("template", "assay", CHART, "--kube-version=1.30.0")
    named = re.findall(r"(?m)^- ([\w.]+):", str(refusal.value))
    assert named == ["image.repository", "store.urlSecret.name", "connections", "identity", "identity.rules"]


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"connections": {"shop": {"hyde": ["staff.*"]}}}, "hyde"),
        ({"connections": {"shop": {"hide": "staff.*"}}}, "shop.hide"),
        ({"connections": {"shop": {"deny_operations": ["profile"]}}}, "deny_operations"),
        ({"connections": {"shop": {"limits": {"run_seconds": "soon"}}}}, "run_seconds"),
        ({"connections": {"../shop": {"url": "a.sqlite"}}}, "../shop"),
        ({"connections": {"shop": {"url": "postgresql://db/shop"}}}, "connections.shop: give either"),
        ({"connections": {"new": {"agent": True}}}, "connections.new: give either"),
        ({"connections": {"new": {"url": "postgresql://me:hunter2@db/shop"}}}, "move its password"),
        ({"connections": {"new": {"url": "postgresql://me:hun/ter2@db/shop"}}}, "move its password"),
        ({"connections": {"new": {"url": "host=db password = hunter2"}}}, "move its password"),
        ({"identity": {"tokens": [{"subject": "ci", "sha256": "the token itself"}]}}, "sha256"),
        ({"identity": {"rules": [{"connections": ["shop"]}]}}, "subjects"),
        ({"settings": {"store": "postgresql://db/assay"}}, "store"),
        ({"executor": {"autoscaling": {"enabled": True}}}, "autoscaling"),
        ({"gate": {"autoscaling": {"enabled": True, "minReplicas": 9}}}, "minReplicas is above"),
        ({"networkPolicy": {"store": {"ports": []}}}, "store.ports"),
        ({"console": {"enabled": True}}, "console.url: say"),
        ({"release": "9lives"}, "The release's name"),
    ],
)
def test_bad_values_are_refused_by_name(values, message):
    with pytest.raises(Refused, match=message) as refusal:
        render("gitops", **values)
    assert "ter2" not in str(refusal.value)
