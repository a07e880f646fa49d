"""The wheel is whole. Its dependencies are borrowed from this environment, so that the test needs no network."""

import subprocess
import sys
import zipfile

from tests.support.programs import ROOT, untraced


def test_the_demo_runs_from_a_wheel_outside_the_checkout(tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "--target", "wheel", "--directory", tmp_path]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "site")
        packed = set(wheel.namelist())
    sources = [path for top in ("libs", "services") for path in (ROOT / top).glob("*/**/*.*") if path.is_file()]
    wanted = {"/".join(path.relative_to(ROOT).parts[1:]) for path in sources if "__pycache__" not in path.parts}
    assert wanted - packed == set()

    environment = untraced(PYTHONPATH=tmp_path / "site")
    demo = subprocess.run(
        [sys.executable, "-m", "assay_cli", "demo"], cwd=tmp_path, env=environment, capture_output=True, text=True
    )
    assert (demo.returncode, "figures found in the evidence" in demo.stdout) == (0, True), demo.stderr
