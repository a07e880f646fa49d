"""Installs the chart for real: a dry run passes much that an API server refuses."""

import pytest
from cryptography import x509

from tests.support.charts import SCENARIOS, Refused

pytestmark = [pytest.mark.deploy, pytest.mark.timeout(600)]

OPERATORS = {"cert-manager.io": ("Issuer", "Certificate"), "monitoring.coreos.com": ("PodMonitor", "PrometheusRule")}


@pytest.fixture(scope="module")
def operators(cluster):
    for group, kinds in OPERATORS.items():
        for kind in kinds:
            cluster.admit_kind(group, kind)


def generations(namespace):
    return {name: each["metadata"]["generation"] for name, each in namespace.all("deployments").items()}


def changed(before, after):
    return {name for name in before | after if before.get(name) != after.get(name)}


@pytest.mark.usefixtures("operators")
@pytest.mark.parametrize("scenario", SCENARIOS)
def test_a_scenario_installs_and_its_pods_are_admitted_as_restricted(namespace, scenario):
    namespace.deploy(scenario)
    for name, deployment in namespace.all("deployments").items():
        namespace.create("pods", name, spec=deployment["spec"]["template"]["spec"])
    assert len(namespace.all("pods")) == (5 if scenario == "console" else 4)

    before = generations(namespace)
    namespace.deploy(scenario)
    assert generations(namespace) == before

    namespace.helm("uninstall", "assay")
    assert not namespace.all("deployments")
    assert set(namespace.secrets()) == (set() if scenario == "gitops" else {"assay-audit-key"})


def test_a_pod_security_warning_fails_these_tests(namespace):
    with pytest.raises(Refused, match="violate PodSecurity"):
        namespace.deploy(pods={"securityContext": {"runAsUser": 0}})


def test_an_edit_of_policy_replaces_no_pod_and_no_secret(namespace):
    namespace.deploy()
    secrets, before = namespace.secrets(), generations(namespace)
    rules = [{"groups": ["dbas"], "connections": ["*"]}]
    namespace.deploy(connections={"shop": {"hide": ["staff.*"]}}, identity={"rules": rules}, settings={"agent": False})
    assert "staff.*" in namespace.all("configmaps")["assay-settings"]["data"]["assay.yaml"]
    assert (namespace.secrets(), generations(namespace)) == (secrets, before)


def test_a_new_image_replaces_every_pod_and_rolls_back_with_the_same_secrets(namespace):
    namespace.deploy()
    secrets, before = namespace.secrets(), generations(namespace)
    namespace.deploy(image={"tag": "next"})
    assert changed(before, generations(namespace)) == set(before)
    namespace.helm("rollback", "assay")
    assert namespace.secrets() == secrets


def test_a_certificate_is_made_again_for_a_new_name_or_when_it_is_deleted(namespace):
    namespace.deploy()
    before = namespace.secrets()
    namespace.cluster.api.delete(f"{namespace.path('secrets')}/assay-gate-tls").raise_for_status()
    namespace.deploy(orchestrator={"hosts": ["assay.example.com"]})
    after = namespace.secrets()
    assert changed(before, after) == {"assay-orchestrator-tls", "assay-gate-tls"}
    certificate = x509.load_pem_x509_certificate(after["assay-orchestrator-tls"]["tls.crt"].encode())
    certificate.verify_directly_issued_by(x509.load_pem_x509_certificate(before["assay-gate-tls"]["ca.crt"].encode()))
    names = certificate.extensions.get_extension_for_class(x509.SubjectAlternativeName).value
    assert x509.DNSName("assay.example.com") in names


def test_the_audit_key_outlives_its_release_and_cannot_be_overwritten(namespace):
    namespace.deploy()
    key = namespace.secrets()["assay-audit-key"]
    namespace.helm("uninstall", "assay")
    namespace.deploy()
    other = namespace.all("secrets")["assay-audit-key"] | {"data": {"key": "b3RoZXI="}}
    assert "immutable" in namespace.cluster.api.put(f"{namespace.path('secrets')}/assay-audit-key", json=other).text
    assert namespace.secrets()["assay-audit-key"] == key
