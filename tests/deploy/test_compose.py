"""The Compose file, as Compose itself reads it, run as a local process. It needs no Docker daemon."""

import json
import os
import subprocess

import pytest

from tests.support.programs import ROOT, eventually, free_port, program

pytestmark = [pytest.mark.deploy, pytest.mark.timeout(1200)]


@pytest.fixture
def service(tmp_path):
    command = [program("docker-compose"), f"--file={ROOT}/deploy/compose/compose.yaml", "config", "--format=json"]
    printed = subprocess.run(command, env={"HOME": str(tmp_path)}, capture_output=True, check=True).stdout
    return json.loads(printed)["services"]["assay"]


def test_it_publishes_ports_on_loopback_only(service):
    assert {port["host_ip"] for port in service["ports"]} == {"127.0.0.1"}


def test_it_serves_the_sample_and_keeps_its_runs_over_a_restart(service, installed, tmp_path):
    places = {mount["target"]: tmp_path / mount["type"] for mount in service["volumes"]}
    changes = places | {"0.0.0.0": "127.0.0.1", "7410": free_port(), "7414": free_port()}

    def rebound(text):
        for old, new in changes.items():
            text = text.replace(old, str(new))
        return text

    for place in places.values():
        place.mkdir()
    for source in (ROOT / "deploy/compose").iterdir():
        (places["/etc/assay"] / source.name).write_text(rebound(source.read_text()))
    variables = {name: rebound(value) for name, value in service["environment"].items() if value is not None}
    variables |= {"PATH": f"{installed.parent}:{os.environ['PATH']}", "ASSAY_HOME": rebound("/var/lib/assay")}
    container = {"cwd": rebound(service["working_dir"]), "env": variables}

    def assay(*arguments):
        ran = subprocess.run(["assay", *arguments, "--token-file=token"], capture_output=True, text=True, **container)
        assert ran.returncode == 0, ran.stderr
        return ran.stdout

    def is_ready():
        assert process.poll() is None, log.read_text()
        return "Console: https://localhost" in log.read_text()

    log, command = tmp_path / "log", [rebound(word) for word in service["entrypoint"] + service["command"]]
    for runs in (1, 2):
        with log.open("w") as out, subprocess.Popen(command, stdout=out, stderr=out, **container) as process:
            try:
                eventually(is_ready, 300)
                assay("checkup")
                assert len(assay("runs", "list", "--json").splitlines()) == runs
            finally:
                process.terminate()
        assert process.returncode == 0
