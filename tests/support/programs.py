"""Finds the servers and tools that tests need."""

import os
import secrets
import shutil
import socket
import time
from contextlib import suppress
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


def program(name):
    """The path of a program. Without it the test is skipped, or in CI, failed."""
    debian = sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)
    folders = [*debian, os.environ["PATH"], "/usr/sbin", *sorted(ROOT.glob(".tools/*/bin"))]
    path = shutil.which(name, path=os.pathsep.join(map(str, folders)))
    if not path:
        missing(name)
    return path


def missing(what):
    (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{what} is not installed; see scripts/install_servers.sh")


def unprivileged():
    """Arguments for subprocess, since database servers refuse to run as root."""
    return {"user": "nobody", "cwd": "/"} if os.geteuid() == 0 else {}


def untraced(**variables):
    """The environment for a process that coverage leaves alone, since tracing makes its imports five times slower."""
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("COVERAGE")}
    return inherited | {name: str(value) for name, value in variables.items()}


def free_port():
    """Below the range that outgoing connections use, or one of those could take it while its server restarts."""
    while True:
        with socket.socket() as probe, suppress(OSError):
            probe.bind(("127.0.0.1", 11_000 + secrets.randbelow(21_000)))
            return probe.getsockname()[1]


def eventually(condition, seconds=30):
    """The first true value of `condition`, for what gives no signal to wait on."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"still not so after {seconds} s"
        time.sleep(0.02)
    return value
