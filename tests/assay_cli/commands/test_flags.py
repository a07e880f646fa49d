import subprocess
import sys

import pytest

from assay_cli.app import COMMANDS
from assay_cli.place import ModelFlags, Place
from tests.support.commands import assay

ASK = ["ask", "why?"]
QUERY = ["query", "SELECT 1", "--db", "a"]


@pytest.mark.parametrize(
    ("arguments", "environment", "code", "message"),
    [
        (ASK, {}, 2, "Say which database"),
        ([*ASK, "--db", "a", "--server", "b"], {}, 2, "--db and --server each say where to work"),
        (ASK, {"ASSAY_DB": "a", "ASSAY_CONFIG": "b"}, 2, "ASSAY_DB and ASSAY_CONFIG each say"),
        ([*ASK, "--db", "a", "--connection", "b"], {}, 2, "--connection goes with"),
        ([*ASK, "--server", "unix:none", "--model", "m"], {}, 2, "A server has its own model"),
        ([*ASK, "--db", "none.sqlite"], {"ASSAY_SERVER": "overruled"}, 1, "There is no database file"),
        ([*ASK, "--config", "none.yaml"], {}, 1, "Cannot read none.yaml"),
        ([*ASK, "--max-cost", "nan"], {}, 2, "--max-cost must be above 0"),
        ([*ASK, "--max-turns", "99999999999"], {}, 2, "--max-turns must be above 0"),
        (["ask", "\udcff"], {}, 2, "not valid UTF-8"),
        ([*QUERY, "--json", "--csv"], {}, 2, "not both"),
        ([*QUERY, "--analyze", "--max-rows", "1"], {}, 2, "takes no --max flag"),
        (["audit", "list", "--since", "yesterday"], {}, 2, "--since: expected an age"),
        (["runs", "export", "latest", "-o", "a.pdf"], {}, 2, "does not say which format"),
        (["runs", "artifact", "latest", "E1", "--csv", "--json"], {}, 2, "only one format"),
        (["runs", "list", "--state", "asleep"], {}, 2, "queued"),
        (["serve", "kitchen"], {}, 2, "orchestrator"),
        (["serve", "console", "--health", "127.0.0.1:1"], {}, 2, "/healthz"),
        (["usage", "--token-file", "none"], {}, 2, "go with --server"),
        (["usage", "--server", "unix:none", "--token-file", "none"], {}, 2, "Cannot read none"),
        (["runs", "list"], {"ASSAY_HOME": __file__}, 1, "Cannot make the data folder"),
        (["qeury"], {}, 2, "Did you mean 'query'"),
    ],
)
def test_a_mistake_is_named(arguments, environment, code, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    ran = assay(*arguments, **environment)
    assert (ran.code, ran.out) == (code, "")
    assert message in ran.err


@pytest.mark.parametrize(("data", "message"), [(b"\xff", "not UTF-8"), (b" " * 100_001, "longer than")], ids="ab")
def test_bad_standard_input_is_named(data, message):
    assert message in assay("query", "-", stdin=data).err


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_has_help(name):
    assert f" {name} [OPTIONS]" in assay(name, "--help").out


def test_the_version():
    assert assay("--version").out.startswith("assay 0.")


@pytest.mark.parametrize(
    ("modules", "unwanted"),
    [
        ("assay_cli.main", ["typer", "grpc"]),
        ("assay_cli.app", ["grpc", "rich"]),
        (
            ", ".join(f"assay_cli.commands.{name}" for name in ("ask", "query", "schema", "runs", "audit", "doctor")),
            ["sqlalchemy", "pydantic", "psycopg", "sqlglot", "litellm", "jinja2", "structlog"],
        ),
    ],
)
def test_what_a_command_does_not_need_is_not_imported(modules, unwanted):
    code = f"import sys, {modules}; print([name for name in {unwanted} if name in sys.modules])"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "[]\n"


@pytest.mark.parametrize(
    ("place", "flags"),
    [
        ({}, ""),
        ({"config": "my assay.yaml"}, " --config 'my assay.yaml'"),
        ({"server": "unix:s", "connection": "shop"}, " --server unix:s"),
        ({"db": "postgresql://u:secret@db/shop"}, " --db postgresql://u@db/shop  # with the password put back"),
    ],
)
def test_the_command_that_resumes(place, flags):
    assert Place(**place).resume_command("r") == f"assay runs resume r{flags}"


def test_the_command_that_resumes_holds_no_key_of_the_model():
    model = ModelFlags("m", "https://u:secret@llm.example/v1?key=secret")
    assert Place().resume_command("r", model) == "assay runs resume r --model m --api-base https://llm.example/v1"
