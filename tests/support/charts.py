"""Runs Helm on the chart. It sees no cluster but the one that it is given."""

import json
import os
import subprocess
import tempfile
from pathlib import Path

import yaml

from tests.support.programs import ROOT, program

CHART = ROOT / "deploy/helm/assay"
SCENARIOS = sorted(path.stem for path in CHART.glob("scenarios/*.yaml"))


class Refused(Exception):
    pass


def helm(*arguments, scenarios=(), values=None, kubeconfig=os.devnull):
    """What it printed. A warning counts as a refusal, since a pod-security violation is no more than that."""
    with tempfile.TemporaryDirectory() as home:
        files = [f"--values={CHART}/scenarios/{name}.yaml" for name in scenarios]
        if values:
            Path(home, "values.json").write_text(json.dumps(values))
            files.append(f"--values={home}/values.json")
        environment = {"HOME": home, "KUBECONFIG": str(kubeconfig)}
        ran = subprocess.run([program("helm"), *arguments, *files], env=environment, capture_output=True, text=True)
    if ran.returncode or "warning" in ran.stderr.lower():
        raise Refused(ran.stderr or ran.stdout)
    return ran.stdout


def render(*scenarios, release="assay", **values):
    """The objects, by kind and name, of the scenarios laid over the minimal one."""
    arguments = ["template", release, CHART, "--namespace=assay", "--kube-version=1.30.0"]
    objects = {}
    for each in filter(None, yaml.safe_load_all(helm(*arguments, scenarios=("minimal", *scenarios), values=values))):
        objects.setdefault(each["kind"], {})[each["metadata"]["name"]] = each
    return objects


def selects(labels, template):
    return labels.items() <= template["metadata"]["labels"].items()
