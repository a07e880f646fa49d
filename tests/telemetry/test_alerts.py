import subprocess
from pathlib import Path

from tests.support.programs import program


def test_alerts_fire_when_they_should_and_only_then():
    command = [program("promtool"), "test", "rules", Path(__file__).with_name("alert_cases.yaml")]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
