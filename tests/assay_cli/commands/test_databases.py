import os

import pytest

from assay_cli.commands import doctor
from assay_proto.v1.run_service_pb2 import ProbeModelResponse
from tests.support.commands import assay, finished, spawned
from tests.support.databases import CRATES, create_sqlite

SHOP = ["--connection", "shop"]


def test_values_are_exact_on_either_engine(crates):
    ran = assay("query", "-", ASSAY_DB=crates, stdin="\ufeffSELECT 9007199254740993 AS n, NULL AS a, 'NULL' AS b")
    assert ran.out.splitlines()[2:] == ['9007199254740993  NULL  "NULL"', "(1 row)"]


@pytest.mark.parametrize(
    ("arguments", "code", "out", "err"),
    [
        (["SELECT id FROM crate", "--max-rows", 3], 0, "(3 rows, truncated: there are more)", ""),
        (["SELECT id FROM crate", "--max-rows", 2, "--csv"], 0, "id\n1\n2\n", "truncated"),
        (["SELECT 1 AS a, NULL", "--json"], 0, '"rows": [{"cells": [{"text": "1"}, {}]}]', ""),
        (["SELECT * FROM crate", "--explain"], 0, "SCAN crate", ""),
        (["SELECT * FROM crate", "--analyze"], 0, "actual_rows", ""),
        (["DELETE FROM crate"], 3, "", "Denied (not a read)"),
        (["DELETE FROM crate", "--json"], 3, "DENIAL_REASON_NOT_A_READ", "Denied"),
        (["SELECT lable FROM crate"], 1, "", "Nearest names:"),
    ],
)
def test_a_query(served, arguments, code, out, err):
    ran = served("query", *arguments, *SHOP)
    assert ran.code == code
    assert out in ran.out if out else not ran.out
    assert err in ran.err if err else not ran.err


@pytest.mark.parametrize("flags", [[], ["--csv"]])
def test_a_closed_pipe_is_quiet(served, flags):
    reader, writer = os.pipe()
    os.close(reader)
    with spawned("query", "SELECT 1", *SHOP, *flags, "--server", served.address, stdout=writer) as process:
        os.close(writer)
        assert finished(process).err == ""


def test_an_absent_server_is_named(tmp_path, monkeypatch):
    monkeypatch.setattr("assay_cli.place._CONNECT_SECONDS", 0.05)
    ran = assay("runs", "list", "--server", f"unix:{tmp_path}/none")
    assert (ran.code, ran.err) == (1, f"Error: No Assay server answers at unix:{tmp_path}/none.\n")


def test_the_schema_and_what_has_changed(served):
    assert served("schema", "--connection", "altered", "--json").objects[0]["entities"][0]["name"] == "crate"
    create_sqlite(served.folder / "altered.sqlite", "ALTER TABLE crate ADD COLUMN note text")
    listing, _, changes = served("schema", "--connection", "altered").out.partition("Changes")
    assert "id, label, qty, note" in listing
    assert "added column note" in changes


def test_the_schema_for_a_question(served):
    text = served("schema", *SHOP, "--for", "crates", "--json").objects[0]["text"]
    assert "qty" in text
    assert served("schema", *SHOP, "--for", "crates").out == f"{text}\n"


@pytest.mark.parametrize("flags", [[], ["--for", "crates"]])
def test_a_schema_that_cannot_be_read_is_an_error(served, flags):
    ran = served("schema", "--connection", "gone", *flags)
    assert (ran.code, ran.out) == (1, "")
    assert "could not be read" in ran.err


def test_the_doctor_checks_everything_and_fails_for_one_fault(served):
    ran = served("doctor", "--json")
    levels = {each["subject"]: {finding["level"] for finding in each["findings"]} for each in ran.objects}
    assert ran.code == 1
    assert levels["Store"] == levels["Model"] == {"FINDING_LEVEL_OK"}
    assert [name for name in levels if "FINDING_LEVEL_ERROR" in levels[name]] == ["Connection gone"]
    assert served("doctor", "--connection", "nowhere").code == 1


def test_the_doctor_prints_grants_and_only_warns_of_no_model(postgres):
    ran = assay("doctor", "--db", postgres.create_database(CRATES))
    assert ran.code == 0
    assert all(part in ran.out for part in ("--model", "superuser", "GRANT pg_monitor"))


def test_the_doctor_with_nothing_set():
    assert "There are none" in assay("doctor").out


@pytest.mark.parametrize(
    ("seen", "level", "text"),
    [
        ({}, doctor.ERROR, "m: Why."),
        ({"tool_calling": 1, "streaming": 1}, doctor.WARNING, "structured arguments. Why."),
    ],
)
def test_what_the_doctor_makes_of_a_probe(seen, level, text):
    finding = doctor.probe_finding(ProbeModelResponse(model="m", message="Why.", **seen))
    assert finding.level == level
    assert finding.text.endswith(text)
