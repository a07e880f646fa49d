import json
import socket
import ssl
from contextlib import ExitStack, suppress

import httpx

from tests.support.certificates import Authority
from tests.support.commands import assay, finished, spawned
from tests.support.investigations import TOTAL
from tests.support.programs import free_port
from tests.support.secured import identity, rule
from tests.support.sites import write_config


def test_a_secured_server_its_console_and_who_spent_what(tmp_path, shop):
    authority, address = Authority(tmp_path), f"127.0.0.1:{free_port()}"
    config = write_config(
        tmp_path / "assay.yaml",
        connections={"shop": {"url": shop, "agent": True}},
        tls=authority.issue("orchestrator", "127.0.0.1"),
        identity=identity(rule("ana"), rule("root", roles=["admin"])),
    )
    (token := tmp_path / "token").write_text("token-of-ana\r\n", "utf-8-sig")
    ana = ("--server", address, "--authority", authority.path, "--token-file", token)
    nobody = {"ASSAY_SERVER": address, "ASSAY_AUTHORITY": str(authority.path)}
    root = {**nobody, "ASSAY_TOKEN": "token-of-root"}
    with ExitStack() as stack:
        with suppress(OSError):  # then it is taken already
            stack.enter_context(socket.create_server(("127.0.0.1", 7414)))
        process = stack.enter_context(spawned("serve", "--config", config, "--listen", address))
        assert process.stdout.readline() == f"Assay is ready on {address}\n", process.stderr.read()
        console = process.stdout.readline().removeprefix("Console: ").strip()
        assert not console.endswith(":7414")
        assert httpx.get(f"{console}/healthz", verify=ssl.create_default_context(cafile=authority.path)).is_success

        assert "needs a token" in assay("usage", **nobody).err
        assert assay("usage", *ana).out == "Nothing has been spent today.\n"
        assert assay("checkup", *ana).code == 0
        assert assay("query", TOTAL, **root).code == 0
        assert assay("runs", "show", "latest", **root).code == 2  # an admin's latest is its own
        rows = [line.split() for line in assay("usage", "--days", "7", **root).out.splitlines()[2:]]
        assert [row[:3] for row in rows] == [["ana", "shop", "1"], ["root", "shop", "0"]]
        assert [each["actor"] for each in json.loads(assay("usage", "--json", *ana).out)["spending"]] == ["ana"]
        process.terminate()
        assert finished(process).code == 0
