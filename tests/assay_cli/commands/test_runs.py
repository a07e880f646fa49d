import asyncio
import json
import signal
import sqlite3
import sys
from contextlib import closing
from pathlib import Path

import pytest

from assay import Client
from tests.support.commands import assay, finished, spawned
from tests.support.databases import create_sqlite
from tests.support.programs import free_port

SHOP = ["--connection", "shop"]


@pytest.fixture
def waiting(served):
    """A run that stays unfinished, since its caller is to make the calls."""

    async def start():
        async with Client(served.address) as client:
            run = await client.start("Wait", connection="shop", mode="MODE_AGENT", proposer="PROPOSER_CALLER")
            await client.call_tool(run.id, "query_read", {"statement": "SELECT 7"})
            return run.id

    return asyncio.run(start())


def test_runs_are_listed_newest_first_and_filtered(served, answered, waiting):
    newest = served("runs", "list", "--limit", 1)
    assert waiting in newest.out
    assert answered not in newest.out
    assert "There are more" in newest.err
    only = served("runs", "list", "--verdict", "answered").out
    assert answered in only
    assert waiting not in only


def test_an_empty_default_store():
    assert assay("runs", "list").out == "No runs.\n"
    assert assay("runs", "show", "latest").err == "Error: You have no run yet.\n"


def test_a_run_is_shown_with_its_progress(served, answered, waiting):
    assert all(part in served("runs", "show", answered).out for part in ("progress", "compactions", "hold 100 items"))
    assert "SELECT 7" in served("runs", "show", waiting).out
    assert served("runs", "show", answered, "--json").objects[0]["verdict"] == "VERDICT_ANSWERED"


def test_pause_cancel_watch_and_delete(served, waiting):
    assert served("runs", "pause", waiting).out == f"Run {waiting} is paused.\n"
    assert served("runs", "cancel", waiting, "--json").objects[0]["state"] == "RUN_STATE_CANCELLED"
    watched = served("runs", "watch", waiting)
    assert watched.code == 3
    assert "paused" in watched.out
    assert served("runs", "delete", waiting).code == 0
    assert served("runs", "show", waiting).code == 1


def test_verifying_shows_what_has_changed(served):
    run = served.ask(connection="changing")["id"]
    assert "E3 is unchanged" in served("runs", "verify", run).out
    assert served("runs", "verify", run, "--json").code == 0
    create_sqlite(served.folder / "changing.sqlite", "UPDATE crate SET qty = qty + 1")
    ran = served("runs", "verify", run)
    assert ran.code == 3
    assert all(part in ran.out for part in ("E3 has changed", "104", "not supported by the evidence"))


@pytest.mark.parametrize(
    ("command", "name", "start"),
    [
        (["export"], "run.md", b"# "),
        (["export"], "run.HTML", b"<!"),
        (["export", "--format", "json"], "run.txt", b"{"),
        (["artifact", "E2"], "rows.csv", b"label,qty\r\na-b,10\r\n"),
        (["artifact", "E2", "--json"], "rows", b'{"id"'),
        (["artifact", "e2"], "chart.svg", b"<svg"),
        (["artifact", "E2", "--chart", 1], "chart.png", b"\x89PNG"),
    ],
)
def test_a_file_takes_the_format_of_its_name(served, answered, tmp_path, command, name, start):
    assert served("runs", command[0], answered, *command[1:], "-o", tmp_path / name).code == 0
    assert (tmp_path / name).read_bytes().startswith(start)


def test_an_artifact_and_what_cannot_be_had_of_it(served, answered, tmp_path, monkeypatch):
    assert "drop zone   20" in served("runs", "artifact", answered, "E2").out
    assert "has no chart of E1" in served("runs", "artifact", answered, "E1", "--format", "svg").err
    assert "Cannot write" in served("runs", "artifact", answered, "E1", "-o", tmp_path / "no/a.csv").err
    monkeypatch.setitem(sys.modules, "vl_convert", None)
    assert ".[charts]" in served("runs", "artifact", answered, "E2", "--format", "svg").err


def test_records_are_listed_filtered_and_exported(served, answered):
    served("query", "DROP TABLE crate", *SHOP)
    ran = served("audit", "list", "--decision", "denied", "--since", "1h", *SHOP)
    assert "DROP TABLE crate" in ran.out
    assert all(" denied " in line for line in ran.out.splitlines())
    assert served("audit", "list", "--until", "2001-01-01").out == "No records.\n"
    assert len(served("audit", "list", "--limit", 2, "--json").objects) == 2
    chain = served("audit", "export", "--run", answered).objects
    assert [record["sequence"] for record in chain] == list(range(1, len(chain) + 1))
    assert chain[-1]["kind"] == "RECORD_KIND_SEAL"
    assert served("audit", "verify", "--run", answered, "--json").objects[0]["broken"] == []


def test_a_tail_follows_until_interrupted(served):
    with spawned("audit", "tail", "--json", "--decision", "denied", "--server", served.address) as process:
        assert "Following" in process.stderr.readline()
        served("query", "DELETE FROM crate", *SHOP)
        assert json.loads(process.stdout.readline())["statement"] == "DELETE FROM crate"
        process.send_signal(signal.SIGINT)
        ran = finished(process)
    assert (ran.code, ran.err) == (130, "")


def test_a_removed_record_is_an_error(shop, tmp_path):
    assay("query", "SELECT 1", "--db", shop)
    assert "none broken" in assay("audit", "verify").out
    with closing(sqlite3.connect(tmp_path / "home/assay.sqlite")) as store, store:
        store.execute("DELETE FROM gate_records WHERE sequence = 1")
    ran = assay("audit", "verify")
    assert ran.code == 1
    assert "at record 1" in ran.out


def test_one_service_is_served_with_json_logs_and_drains_on_ctrl_c(shop):
    address = f"127.0.0.1:{free_port()}"
    with spawned("serve", "executor", "--db", shop, ASSAY_ADDRESSES__EXECUTOR=address) as process:
        assert process.stdout.readline() == f"Assay executor is ready on {address}\n"
        process.send_signal(signal.SIGINT)
        ran = finished(process)
    assert ran.code == 0
    assert [json.loads(line)["event"] for line in ran.err.splitlines()] == ["ready", "draining", "stopped"]


def test_a_statement_may_open_with_a_comment_and_a_server_may_be_a_url(served):
    ran = assay("query", "-- one\nSELECT 1 AS n", "--csv", "--server", f"http://{served.address}/", *SHOP)
    assert (ran.code, ran.out.split()) == (0, ["n", "1"])


def test_a_full_disk_is_named(served):
    with Path("/dev/full").open("w") as full, spawned("usage", "--server", served.address, stdout=full) as process:
        ran = finished(process)
    assert (ran.code, ran.err) == (1, "Error: No space left on device.\n")
