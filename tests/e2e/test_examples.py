"""The manual's examples work: each command parses, and those of the first page and the client's programs run."""

import re
import shlex
import subprocess
import sys

import pytest
import typer

from assay.testing import ScriptedModel
from assay_cli.app import app
from assay_cli.demo.script import answer
from assay_cli.demo.shop import create_shop
from tests.support.commands import assay, spawned
from tests.support.programs import ROOT, free_port, untraced
from tests.support.sites import write_config

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def blocks(page, language=r"(?:sh|console|)"):
    fenced = re.findall(r"^```(\w*)\n(.*?)^```", page.read_text(), re.DOTALL | re.MULTILINE)
    return [text for named, text in fenced if re.fullmatch(language, named)]


def commands(page):
    lines = re.findall(r"^(?:\$ )?assay (.*)", "".join(blocks(page)).replace("\\\n", " "), re.MULTILINE)
    return [shlex.split(re.split(r" [|>&]", line)[0], comments=True) for line in lines]


def test_every_command_has_only_flags_that_exist():
    lines = [words for page in PAGES for words in commands(page)]
    assert len(lines) > 20
    for words in lines:
        command = typer.main.get_command(app)
        while hasattr(command, "resolve_command"):
            _, command, words = command.resolve_command(typer.Context(command), words)
        command.make_parser(typer.Context(command)).parse_args(words)


@pytest.fixture
def model(tmp_path, monkeypatch):
    """The demo's model, in a folder that holds its shop."""
    monkeypatch.chdir(tmp_path)
    create_shop(tmp_path / "shop.sqlite")
    with ScriptedModel(lambda request: answer(request) if request.tools else "```sql\nSELECT 1\n```") as model:
        yield model


def test_the_first_page_runs(model, postgres):
    ours = {"postgresql://reader@db/shop": postgres.create_database(), "openai/gpt-5": model.name}
    lines = commands(PAGES[0])
    assert [words[0] for words in lines] == ["checkup", "ask", "plan"]
    for words in lines:
        endpoint = ["--api-base", model.api_base] if "--model" in words else []
        ran = assay(*(ours.get(word, word) for word in words), *endpoint)
        assert ran.code == 0, ran


def test_the_programs_run(model, tmp_path):
    address = f"127.0.0.1:{free_port()}"
    connections = {"shop": {"url": "shop.sqlite", "agent": True}}
    config = write_config(tmp_path / "assay.yaml", model=model.settings, connections=connections)
    served, _, embedded = blocks(ROOT / "docs/client.md", "python")
    [scripted] = blocks(ROOT / "docs/models.md", "python")
    with spawned("serve", "--config", config, "--listen", address) as server:
        assert "is ready" in server.stdout.readline()
        for program, printed in [(served, "Germany"), (embedded, 'text: "1"'), (scripted, "openai/scripted")]:
            (tmp_path / "program.py").write_text(program.replace("127.0.0.1:7410", address))
            assert printed in subprocess.check_output([sys.executable, "program.py"], text=True, env=untraced())
