from dataclasses import dataclass
from pathlib import Path

import pytest

from assay.testing import Reject, ScriptedModel
from tests.support.commands import assay, finished, spawned
from tests.support.databases import CRATES, create_sqlite
from tests.support.investigations import TOTAL, call, read, report_total
from tests.support.programs import free_port
from tests.support.sites import write_config

CHART = call("artifact_chart", evidence="E2", title="Stock", mark="bar", x="label", y="qty")


def script(request):
    if not request.tools:
        return f"```sql\n{TOTAL}\n```\nAdds them up."
    if "unwelcome" in request.messages[1]["content"]:
        return Reject(401)
    steps = [read("SELECT nope FROM crate"), read("SELECT 1"), read("SELECT label, qty FROM crate"), CHART, read(TOTAL)]
    return steps[request.turn - 1] if request.turn <= len(steps) else report_total(request)


@dataclass
class Served:
    address: str
    folder: Path

    def __call__(self, *arguments, **options):
        return assay(*arguments, ASSAY_SERVER=self.address, **options)

    def ask(self, *flags, connection="shop"):
        """The run as it started."""
        ran = self("ask", "How many items?", "--connection", connection, "--json", *flags)
        assert ran.code == 0, ran
        return ran.objects[0]["started"]["run"]


@pytest.fixture(scope="session")
def served(tmp_path_factory):
    """Runs commands against one `assay serve`, whose temporary folder is too long for a socket's path."""
    folder = tmp_path_factory.mktemp("served")
    (temporary := folder / ("long " * 30)).mkdir()
    connections = {
        name: {"url": create_sqlite(folder / f"{name}.sqlite", CRATES), "agent": True}
        for name in ("shop", "changing", "altered")
    }
    connections["gone"] = {"url": str(folder / "gone.sqlite")}
    address = f"127.0.0.1:{free_port()}"
    with ScriptedModel(script) as model:
        config = write_config(folder / "assay.yaml", model=model.settings, connections=connections)
        with spawned("serve", "--config", config, "--listen", address, ASSAY_HOME=folder, TMPDIR=temporary) as process:
            assert process.stdout.readline() == f"Assay is ready on {address}\n", process.stderr.read()
            yield Served(address, folder)
            process.terminate()
            assert finished(process).code == 0


@pytest.fixture(scope="session")
def answered(served):
    return served.ask()["id"]


@pytest.fixture
def shop(tmp_path):
    return create_sqlite(tmp_path / "my shop.sqlite", CRATES)
