"""The doctor's findings on real roles, and its grant script, which is run and then connected with."""

import os
import uuid

import psycopg
import pytest

from assay_executor.addresses import identify
from assay_orchestrator.doctor import check_connection
from assay_orchestrator.doctor.personal import looks_personal
from assay_proto.internal.v1.gate_service_pb2 import Settlement
from assay_proto.internal.v1.inventory_pb2 import SchemaRead
from assay_proto.v1.connection_pb2 import Connection
from assay_proto.v1.database_service_pb2 import FINDING_LEVEL_ERROR, FINDING_LEVEL_OK, FINDING_LEVEL_WARNING
from assay_proto.v1.result_pb2 import Artifact, Denial, Failure
from assay_runtime.settings.connection import ConnectionSettings
from assay_sql.hiding import Hiding
from tests.support.databases import CRATES, create_sqlite
from tests.support.postgres import execute
from tests.support.readings import engine_session, kinds, new_role, take

COMPANY = """
CREATE EXTENSION pg_stat_statements;
CREATE TABLE staff (id serial PRIMARY KEY, team text, email text, password_hash text);
INSERT INTO staff VALUES (1, 'sales', 'marker', 'marker');
CREATE SCHEMA payroll; CREATE TABLE payroll.pay AS SELECT 'marker' AS amount;
CREATE TABLE "Odd ""{x}"";\n--" AS SELECT 1 AS "order", 'marker' AS api_key;

CREATE TABLE visit (day int, note text) PARTITION BY LIST (day);
CREATE TABLE visit_1 PARTITION OF visit DEFAULT; INSERT INTO visit VALUES (1, 'marker');
CREATE TABLE event (day int, note text) PARTITION BY LIST (day);
CREATE TABLE event_1 PARTITION OF event DEFAULT; INSERT INTO event VALUES (1, 'marker');
CREATE TABLE former_staff () INHERITS (staff); INSERT INTO former_staff VALUES (2, 'sales', 'marker', 'marker');

CREATE VIEW teams AS SELECT team, count(*) FROM staff GROUP BY team;
CREATE VIEW renamed AS SELECT email AS contact FROM staff;
CREATE VIEW nested AS SELECT upper(contact) FROM renamed;
CREATE VIEW filtered AS SELECT id FROM staff WHERE email LIKE 'm%';
CREATE VIEW whole_row AS SELECT id, to_jsonb(staff) FROM staff;
CREATE VIEW paid AS SELECT count(*) FROM payroll.pay;
CREATE VIEW one_partition AS SELECT note AS n FROM visit_1;
CREATE VIEW samples AS SELECT stavalues1::text FROM pg_statistic;
CREATE FUNCTION emails() RETURNS SETOF text LANGUAGE plpgsql
    AS 'BEGIN RETURN QUERY SELECT email FROM public.staff; END';
CREATE MATERIALIZED VIEW stored AS SELECT emails();
"""
HIDE = ("staff.email", "payroll", "visit.note", "event_1.note")
READABLE_COLUMNS = """
SELECT attrelid::regclass::text, quote_ident(attname) FROM pg_attribute JOIN pg_class c ON c.oid = attrelid
WHERE c.relnamespace::regnamespace::text IN ('public', 'payroll') AND relkind IN ('r', 'p', 'v', 'm')
  AND relname NOT LIKE 'pg_stat%' AND attnum > 0 AND has_column_privilege(attrelid, attnum, 'SELECT')
"""


async def check(url, hide=(), **limits):
    async with engine_session(url, **limits) as session:
        privileges = Settlement(artifact=Artifact(result=await session.privileges()))
    async with engine_session(url) as session:
        read = [stamped.entity async for part in session.read_schema(SchemaRead()) for stamped in part.entities]
    hiding = Hiding(hide)
    entities = [entity for entity in read if not hiding.entity(entity.schema, entity.name)]
    for entity in entities:
        for field in entity.fields:
            field.hidden = hiding.column(entity.schema, entity.name, field.name)
    connection = Connection(traits=identify(url)[0].traits())
    return check_connection(connection, ConnectionSettings(url=url, hide=hide), privileges, entities)


def warnings(response):
    return [finding.text for finding in response.findings if finding.level != FINDING_LEVEL_OK]


async def make_reader(url, hide, checked_as=None):
    """Run the script, and give the URL of its role."""
    execute(url, (await check(checked_as or url, hide)).grant_script)
    return url.replace("postgres@", "assay_reader@")


async def test_the_scripts_role_reads_all_but_the_hidden_and_passes_the_check(postgres):
    url = postgres.create_database(COMPANY)
    superuser, hidden, left_out = warnings(await check(url, HIDE))
    assert "is a superuser" in superuser
    assert "payroll.pay, public.Odd" in hidden
    assert left_out.endswith(
        ": public.filtered, public.nested, public.one_partition, public.paid, public.renamed, public.samples, "
        "public.stored, public.whole_row."
    )

    reader = await make_reader(url, HIDE)
    readable = execute(reader, READABLE_COLUMNS)
    assert set(readable) == {
        *((table, column) for table in ("staff", "former_staff") for column in ("id", "team")),
        *(("visit", "day"), ("event", "day"), ("teams", "team"), ("teams", "count")),
        ('"Odd ""{x}"";\n--"', '"order"'),
    }
    for table, column in readable:
        assert "marker" not in str(execute(reader, f"SELECT {column} FROM {table}"))
    for statement in ("SELECT email FROM staff", "TABLE visit_1", "SELECT emails()", "DELETE FROM staff"):
        with pytest.raises(psycopg.errors.InsufficientPrivilege):
            execute(f"{reader}?options=-cdefault_transaction_read_only%3Doff", statement)

    execute(url, "REVOKE CREATE ON SCHEMA public FROM PUBLIC")  # the default before version 15
    assert warnings(await check(reader, HIDE)) == []
    assert {kind: list((await take(reader, kind)).notes) for kind in kinds(url)} == {kind: [] for kind in kinds(url)}


async def test_running_the_script_again_follows_the_hide_list_and_never_widens_by_accident(postgres):
    url = postgres.create_database(CRATES)
    reader = await make_reader(url, ())
    assert len(execute(reader, READABLE_COLUMNS)) == 3
    await make_reader(url, ["crate.label"])
    assert execute(reader, READABLE_COLUMNS) == [("crate", "id"), ("crate", "qty")]
    # To the narrow role the table seems to have no hidden column.
    await make_reader(url, ["crate.label"], checked_as=reader)
    assert execute(reader, READABLE_COLUMNS) == [("crate", "id"), ("crate", "qty")]


async def test_the_script_withholds_what_is_generated_from_a_hidden_column(postgres):
    url = postgres.create_database(
        """CREATE TABLE card (id int, pin text, copy text GENERATED ALWAYS AS (lower(pin)) STORED,
                              twice int GENERATED ALWAYS AS (id * 2) STORED);
           CREATE VIEW copies AS SELECT copy AS a FROM card"""
    )
    assert set(execute(await make_reader(url, ["card.pin"]), READABLE_COLUMNS)) == {("card", "id"), ("card", "twice")}


# What is done to a role that can only read, and the one warning that follows.
EXCESSES = [
    ("ALTER ROLE {role} BYPASSRLS CREATEROLE", "does not need: BYPASSRLS, CREATEROLE."),
    ("GRANT pg_read_server_files TO {role}", "does not need: pg_read_server_files."),
    ("GRANT UPDATE (qty) ON crate TO {role}", "can write to: public.crate."),
    ("GRANT TRUNCATE ON crate TO {role}", "can write to: public.crate."),
    (
        "CREATE ROLE {other}; GRANT DELETE ON crate TO {other}; ALTER ROLE {role} NOINHERIT; GRANT {other} TO {role}",
        "can write to: public.crate.",
    ),
    ("CREATE ROLE {other} SUPERUSER; GRANT {other} TO {role}", "can become a superuser: other_"),
    ("GRANT CREATE ON SCHEMA public TO {role}", "can create objects in: schema public."),
    ("CREATE TABLE own (); ALTER TABLE own OWNER TO {role}", "can alter or drop: public.own."),
    ("CREATE FUNCTION f() RETURNS int LANGUAGE sql SECURITY DEFINER AS 'SELECT 1'", "owner's rights: public.f."),
    ("ALTER TABLE crate ENABLE ROW LEVEL SECURITY", "answers may be partial, in: public.crate."),
    ("REVOKE pg_monitor FROM {role}", "lacks pg_monitor"),
    ("CREATE TABLE key (secret text); GRANT SELECT ON key TO PUBLIC", "Revoke SELECT from PUBLIC on: public.key."),
]


@pytest.mark.parametrize(("change", "warning"), EXCESSES)
async def test_a_role_that_is_broader_than_it_needs_to_be(postgres, change, warning):
    url = postgres.create_database(f"{CRATES} REVOKE CREATE ON SCHEMA public FROM PUBLIC")
    role, reader = new_role(url, "GRANT pg_monitor TO {role}; GRANT SELECT ON crate TO {role}")
    assert warnings(await check(reader)) == []
    execute(url, change.format(role=role, other=f"other_{uuid.uuid4().hex}"))
    assert any(warning in text for text in warnings(await check(reader)))


async def test_privileges_that_do_not_fit_give_no_script(postgres):
    response = await check(postgres.create_database(COMPANY), HIDE, result_bytes=1500)
    assert response.grant_script == ""
    assert "Raise result_bytes" in warnings(response)[1]


async def test_with_no_table_known_there_is_no_script_to_revoke_every_grant(postgres):
    response = await check(postgres.create_database(CRATES), ["public"])
    assert response.grant_script == ""
    assert "no table is known" in warnings(response)[1]


async def test_readable_columns_that_look_personal_are_listed(create_database):
    phones = "".join(f", p{number}_phone text" for number in range(31))
    url = create_database(f"CREATE TABLE customer (id int, name text, email text{phones})")
    listed = warnings(await check(url, ["customer.email"]))[-1]
    assert "customer.name, " in listed
    assert "email" not in listed
    assert listed.endswith(" and 2 more.")


async def test_sqlite_has_a_files_permissions_and_no_script(tmp_path):
    path = tmp_path / "data.sqlite"
    response = await check(create_sqlite(path, CRATES))
    assert (response.findings[0].text, response.grant_script) == ("Connected to SQLite.", "")
    assert "may write to the file" in warnings(response)[0]
    path.chmod(0o444)
    assert len(warnings(await check(str(path)))) == (os.geteuid() == 0)  # root may write to any file


@pytest.mark.parametrize(
    ("settlement", "level"),
    [
        (Settlement(failure=Failure(message="The reason.")), FINDING_LEVEL_ERROR),
        (Settlement(denial=Denial(message="The reason.")), FINDING_LEVEL_WARNING),
    ],
)
def test_privileges_that_could_not_be_read(settlement, level):
    (finding,) = check_connection(Connection(), ConnectionSettings(url="x"), settlement, []).findings
    assert finding.level == level
    assert finding.text.endswith("The reason.")


def test_which_names_look_personal():
    personal = "email BillingAddress address2 FirstName last_name phone_number SSN date_of_birth ip_address postal_code"
    other = "name email_verified address_id has_phone mac_address ship description file_name card gzip"
    assert [name for name in f"{personal} {other}".split() if looks_personal("film", name)] == personal.split()
