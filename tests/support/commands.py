"""Runs the assay command, in the test's process or in one of its own."""

import json
import subprocess
import sys
import threading
from contextlib import contextmanager
from dataclasses import dataclass

from mcp import Client as McpClient
from mcp import StdioServerParameters
from mcp.client.stdio import stdio_client
from typer.testing import CliRunner

from assay_cli.app import app
from assay_runtime import logs
from tests.support.programs import untraced


@dataclass
class Ran:
    code: int
    out: str
    err: str

    @property
    def objects(self):
        return [json.loads(line) for line in self.out.splitlines()]


def assay(*arguments, stdin=None, **environment):
    """An exception that the command lets out, and so would show as a traceback, fails the test."""
    try:
        words = [str(argument) for argument in arguments]
        result = CliRunner().invoke(app, words, input=stdin, env=environment, catch_exceptions=False)
    finally:
        logs.configure()
    return Ran(result.exit_code, result.stdout, result.stderr)


@contextmanager
def spawned(*arguments, stdout=subprocess.PIPE, **environment):
    command = [sys.executable, "-m", "assay_cli", *map(str, arguments)]
    environment = untraced(**environment)
    with subprocess.Popen(command, stdout=stdout, stderr=subprocess.PIPE, text=True, env=environment) as process:
        try:
            yield process
        finally:
            process.kill()


def over_stdio(*arguments):
    command = StdioServerParameters(command=sys.executable, args=["-m", "assay_cli", "mcp", *arguments], env=untraced())
    return McpClient(stdio_client(command, errlog=sys.__stderr__), mode="legacy")


def finished(process):
    out, err = process.communicate(timeout=120)
    return Ran(process.returncode, out, err)


class Thinking:
    """A step of a script that answers only once the test lets it."""

    def __init__(self, answer):
        self.reached, self.release = threading.Event(), threading.Event()
        self._answer = answer

    def __call__(self, request):
        self.reached.set()
        assert self.release.wait(120)
        return self._answer(request)
