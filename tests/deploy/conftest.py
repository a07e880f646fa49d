import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.cluster import Cluster, Namespace
from tests.support.programs import ROOT


@pytest.fixture(scope="session")
def cluster(tmp_path_factory):
    with Cluster(tmp_path_factory.mktemp("cluster")) as cluster:
        yield cluster


@pytest.fixture
def namespace(cluster):
    return Namespace(cluster)


@pytest.fixture(scope="session")
def installed(tmp_path_factory):
    """The `assay` that the Dockerfile's build stage makes, run here. IMAGE_PROGRAM names one to use instead."""
    if program := os.environ.get("IMAGE_PROGRAM"):
        return Path(program)
    context, target = tmp_path_factory.mktemp("context"), tmp_path_factory.mktemp("image")
    for name in re.findall(r"(?m)^!(.+)", (ROOT / ".dockerignore").read_text()):
        if (ROOT / name).is_dir():
            shutil.copytree(ROOT / name, context / name, ignore=shutil.ignore_patterns("__pycache__"))
        else:
            shutil.copy(ROOT / name, context)
    stage = (ROOT / "deploy/Dockerfile").read_text().split("\nFROM ")[1]
    variables = os.environ | dict(re.findall(r"(?m)^ARG (\w+)=(.*)", stage))
    variables["PATH"] = f"{Path(sys.executable).parent}:{os.environ['PATH']}"
    for command in re.findall(r"(?m)^RUN (.+)", stage):
        subprocess.run(command.replace("/opt/assay", str(target)), shell=True, cwd=context, env=variables, check=True)
    shutil.rmtree(context)
    return target / "bin/assay"
