import os
import pty
import shlex
import signal
from contextlib import suppress

import pytest

from assay.testing import ScriptedModel
from tests.support.commands import Thinking, assay, finished, spawned
from tests.support.investigations import TOTAL, read, report_total

SHOP = ["--connection", "shop"]


def on_a_terminal(*arguments, **environment):
    """The exit code, and all that was written."""
    ours, theirs = pty.openpty()
    with spawned(*arguments, stdout=theirs, TERM="xterm", **environment) as process, os.fdopen(ours, "rb", 0) as screen:
        os.close(theirs)
        written = b""
        with suppress(OSError):  # which is how a terminal ends
            while piece := screen.read(65536):
                written += piece
        ran = finished(process)
    return ran.code, written.decode() + ran.err


def test_a_timeline_then_the_report_then_its_evidence(served):
    ran = served("ask", "How many items?", *SHOP)
    parts = ["query_read SELECT nope", "✗ failed", "✓ E3", "Answered", "✓ The crates hold 100 items."]
    parts += ["[E3] figures found in the evidence", f"    {TOTAL}\n", "      100\n", "Stock [E2]", "1/3 repairs"]
    assert (ran.code, ran.err) == (0, "")
    assert sorted(parts, key=ran.out.index) == parts
    assert "\x1b" not in ran.out


def test_json_is_the_events_and_nothing_else(served):
    events = served("ask", "How many items?", *SHOP, "--json", "--workflow", "analysis").objects
    assert [event["sequence"] for event in events] == list(range(1, len(events) + 1))
    assert events[0]["started"]["run"]["workflow"] == "analysis"
    assert events[-1]["ended"]["stop_reason"] == "STOP_REASON_REPORTED"


def test_a_run_without_a_report_says_why_and_what_it_read(served):
    ran = served("ask", "How many items?", *SHOP, "--max-turns", 3)
    assert ran.code == 3
    assert "turn limit" in ran.out
    assert "    SELECT label, qty FROM crate" in ran.out.partition("What it read")[2]


def test_a_failed_run_is_an_error(served):
    ran = served("ask", "An unwelcome question", *SHOP)
    assert ran.code == 1
    assert "model unauthorized" in ran.out


def test_a_plan_is_checked_and_not_run(served):
    ran = served("plan", "How many items?", *SHOP)
    assert ran.code == 0
    assert all(part in ran.out for part in (f"    {TOTAL}\n", "✓ It is a read.", "0/30 statements"))


@pytest.mark.parametrize("words", [["--continue", "And?"], ["And?", "--continue"], ["--continue", "RUN", "And?"]])
def test_a_follow_up_takes_the_latest_run_or_the_one_named(served, answered, words):
    latest = served("plan", "First?", *SHOP, "--json").objects[0]["started"]["run"]["id"]
    ran = served("plan", *SHOP, "--json", *(answered if word == "RUN" else word for word in words))
    run = ran.objects[0]["started"]["run"]
    assert (run["objective"], run["parent_run_id"]) == ("And?", answered if "RUN" in words else latest)


def test_without_a_model_the_message_says_how_to_set_one(shop):
    ran = assay("ask", "How many items?", "--db", shop)
    assert (ran.code, ran.out) == (1, "")
    assert "--model" in ran.err


def test_a_database_that_refuses_the_login_is_an_error_that_costs_little(postgres):
    url = f"{postgres.create_database()}_absent"
    with ScriptedModel(lambda _: read(TOTAL)) as model:
        for words in (["checkup"], ["ask", "How many?", "--model", model.name, "--api-base", model.api_base]):
            ran = assay(*words, "--db", url, ASSAY_MODEL__PROBE="false")
            assert (ran.code, "does not exist" in " ".join(ran.out.rpartition("Failed")[2].split())) == (1, True), ran
    assert len(model.requests) == 3


def test_a_checkup_needs_no_model_and_gives_fixes(create_database):
    url = create_database("CREATE TABLE loose (n int); INSERT INTO loose VALUES (1)")
    ran = assay("checkup", "--db", url)
    assert ran.code == 0
    assert "loose" in ran.out.partition("Answered")[2]
    assert "\nEvidence\n" not in ran.out
    assert "\nEvidence\n" in assay("runs", "show", "latest").out


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
def test_a_run_that_was_interrupted_or_killed_is_resumed(shop, number):
    thinking = Thinking(report_total)
    with ScriptedModel([read(TOTAL), thinking]) as model:
        flags = ["--db", shop, "--model", model.name, "--api-base", model.api_base]
        with spawned("ask", "How many items?", *flags) as process:
            assert thinking.reached.wait(120)
            process.send_signal(number)
            stopped = finished(process)
        thinking.release.set()
        (run,) = assay("runs", "list", "--json").objects
        resume = ["runs", "resume", run["id"], *flags]
        if number == signal.SIGINT:
            assert (stopped.code, run["state"]) == (130, "RUN_STATE_PAUSED")
            assert stopped.err == f"\nPaused. To go on:\n  assay {shlex.join(resume)}\n"
        ran = assay(*resume, "--note", "Be brief.")
    assert ran.code == 0
    assert all(part in ran.out for part in ("Be brief.", "hold 100 items", "1/30 statements"))


def test_a_terminal_gets_a_live_budget(served):
    code, written = on_a_terminal("ask", "How many \x1b[2J[red]items?", *SHOP, "--server", served.address)
    assert code == 0
    assert "statements" in written.partition("Answered")[0]
    assert r"\x1b[2J[red]items?" in written


def test_csv_on_a_terminal_is_only_shown(served):
    _, written = on_a_terminal("query", "SELECT char(27) || '[2J'", "--csv", *SHOP, "--server", served.address)
    assert r"\x1b[2J" in written
    assert "\x1b" not in written


def test_a_picture_is_not_written_to_a_terminal(served, answered):
    ran = on_a_terminal("runs", "artifact", answered, "E2", "--format", "png", "--server", served.address)
    assert ran == (1, "Error: This format is not for a terminal. Give --output FILE.\n")


def test_the_demo_says_that_it_is_scripted_and_keeps_nothing(tmp_path):
    (temporary := tmp_path / "tmp").mkdir()
    with spawned("demo", TMPDIR=temporary, ASSAY_STORE="nonsense") as process:
        ran = finished(process)
    assert (ran.code, ran.err) == (0, "")
    assert "scripted" in ran.out
    assert "figures found in the evidence" in ran.out
    assert list(tmp_path.rglob("*")) == [temporary]


def test_a_model_is_scored(served, tmp_path):
    (questions := tmp_path / "questions.jsonl").write_text(f'{{"question": "How many items?", "sql": "{TOTAL}"}}\n')
    ran = served("eval", questions, *SHOP, "--json")
    assert ran.code == 0
    assert ran.objects[-1]["summary"]["right"] == 1
