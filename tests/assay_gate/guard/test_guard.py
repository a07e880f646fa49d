import psycopg
import pytest

from assay_gate import guard
from assay_proto.internal.v1.action_pb2 import Action, Explain, Monitor, Profile, Read
from assay_proto.internal.v1.executor_service_pb2 import Go
from tests.support.databases import CRATES
from tests.support.postgres import execute
from tests.support.verdicts import judging


def explain(statement, *indexes):
    return Action(explain=Explain(statement=statement, hypothetical_indexes=indexes))


@pytest.mark.parametrize(
    ("action", "verdict"),
    [
        (explain("SELECT * FROM crate WHERE id = $1", "CREATE INDEX ON staff (lower(name)) WHERE id > 1;"), "GO"),
        (explain("SELECT 1", "CREATE UNIQUE INDEX IF NOT EXISTS i ON crate (id)"), "GO"),
        (explain("SELECT 1", "CREATE INDEX ON staff (id) WHERE email > 'M'"), "HIDDEN"),
        (explain("SELECT 1", "CREATE INDEX ON payroll (id)"), "HIDDEN"),
        (explain("SELECT 1", "CREATE INDEX ON crate (id); DROP TABLE crate"), "MULTIPLE_STATEMENTS"),
        (explain("SELECT 1", "CREATE INDEX ON crate ((SELECT 1))"), "NOT_A_READ"),
        (explain("SELECT 1", "DROP TABLE crate"), "NOT_A_READ"),
        (explain("DELETE FROM crate"), "NOT_A_READ"),
        (Action(profile=Profile(name="crate")), "GO"),
        (Action(profile=Profile(name="roster")), "GO"),
        (Action(profile=Profile(name="payroll")), "HIDDEN"),
        (Action(profile=Profile(name="contacts")), "HIDDEN"),
        (Action(profile=Profile(name="a\0")), "SYNTAX"),
        (Action(monitor=Monitor(kind="locks")), "GO"),
        ("SELECT 1 \0 , 2", "NOT_UNDERSTOOD"),
        ("SELECT " + "(" * 101 + "1" + ")" * 101, "TOO_LARGE"),
        ("SELECT " + "(" * 100 + "1" + ")" * 100, "GO"),
        ("SELECT '" + "é" * 50_000 + "'", "TOO_LARGE"),
    ],
    ids=lambda value: value if isinstance(value, str) and value.isupper() and len(value) < 20 else "",
)
async def test_actions_and_limits(judge, in_process, action, verdict):
    assert await judge.word(action) == verdict


async def test_a_profile_leaves_out_hidden_columns(judge, in_process):
    verdict = await judge.verdict(Action(profile=Profile(name="staff")))
    assert verdict == Go(hidden_columns=["email", "password_hash", "shout"])


async def test_a_denial_lists_what_may_be_read(judge):
    message = (await judge.verdict("SELECT * FROM staff")).message
    assert message.endswith("These may be read: count(*), id, name, token_count, loud.")


async def test_text_that_stalls_the_parser_is_denied(monkeypatch):
    monkeypatch.setattr(guard, "CPU_SECONDS", 0.5)
    inspection = await guard.inspect(Action(read=Read(statement="SELECT 1 FROM a" + " JOIN a" * 40)), "postgres")
    assert "within its limits" in inspection.refusal.message


async def test_operations_on_one_text_have_their_own_fingerprints():
    measured = Action(explain=Explain(statement="SELECT 1", analyze=True))
    actions = [Action(read=Read(statement="SELECT 1")), explain("SELECT 1"), measured]
    assert len({(await guard.inspect(action, "sqlite")).fingerprint for action in actions}) == 3


async def test_the_operator_allows_and_denies_functions(postgres):
    async with judging(postgres.url(), allow_functions=["pg_ls_*"], deny_functions=["pg_catalog.MD5"]) as judge:
        assert await judge.word("SELECT pg_ls_dir('.')") == "GO"
        assert "deny_functions" in (await judge.verdict("SELECT md5('a')")).message
        assert "`allow_functions: [pg_stat_reset]`" in (await judge.verdict("SELECT pg_stat_reset()")).message
        assert await judge.word(explain("SELECT 1", "CREATE INDEX ON t (pg_read_file(a))")) == "FUNCTION"


async def test_a_string_keeps_its_escapes_over_a_line_break(postgres):
    async with judging(postgres.url()) as judge:
        assert await judge.word("SELECT E'a'\n'\\' ', pg_reload_conf() --'") == "FUNCTION"
        assert await judge.word("SELECT 1 --\r, pg_reload_conf()") == "FUNCTION"


async def test_settings_are_protected_once_one_holds_a_secret(postgres, in_process):
    url = postgres.create_database()
    alter = f"ALTER DATABASE {url.rpartition('/')[2]}"
    statements = ["SHOW ALL", "SELECT setting FROM pg_settings", "SELECT * FROM pg_db_role_setting", "SHOW app.peer"]
    async with judging(url) as judge:
        assert {await judge.word(statement) for statement in statements} == {"GO"}
        execute(url, f"{alter} SET app.peer = 'host=a password=b'")
        try:
            assert {await judge.word(statement) for statement in statements} == {"PROTECTED_CATALOG"}
            assert await judge.word("SELECT * FROM pg_settings WHERE name IN ('work_mem')") == "GO"
        finally:
            execute(url, f"{alter} RESET ALL")


async def test_a_look_up_waits_for_no_lock_and_sees_the_latest_schema(postgres):
    url = postgres.create_database(f"{CRATES} CREATE VIEW v AS SELECT id FROM crate")
    async with judging(url) as judge:
        await judge.connection.execute("SET lock_timeout = '1s'")
        with psycopg.connect(url) as migration:
            migration.execute("LOCK v; ALTER TABLE crate ADD api_key text")
            assert await judge.word("SELECT * FROM crate, v") == "GO"
        assert await judge.word("SELECT * FROM crate, v") == "HIDDEN"
