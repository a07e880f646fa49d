import asyncio

import pytest
import sqlalchemy as sa

from assay_runtime.errors import SetupError, StoreUnavailable
from assay_runtime.retry import patiently
from assay_runtime.settings import Config
from assay_runtime.site import Site
from assay_runtime.store import Bell, Now, Store, insert_new
from assay_runtime.tasks import background
from tests.support.postgres import execute

MIGRATION = """
import sqlalchemy as sa
from alembic import op
revision, down_revision = "0001", None
def upgrade():
    op.create_table("tally", sa.Column("n", sa.Integer, primary_key=True))
"""
tally = sa.Table("tally", sa.MetaData(), sa.Column("n", sa.Integer, primary_key=True))


@pytest.fixture
def opened(tmp_path):
    (tmp_path / "0001_tally.py").write_text(MIGRATION)
    return lambda url: Store.open(Site("test", Config(overrides={"store": url}), ""), tmp_path)


async def test_replicas_that_start_together_migrate_once_and_share_tables(opened, store_url):
    async def replica():
        async with opened(store_url) as store:
            return await store.write(lambda c: c.scalar(insert_new(c, tally).values(n=7).returning(tally.c.n)))

    assert sorted(await asyncio.gather(*(replica() for _ in range(4))), key=bool) == [None, None, None, 7]


async def test_a_failed_write_leaves_nothing(opened, store_url):
    def fail(connection):
        connection.execute(tally.insert().values(n=1))
        raise KeyError

    async with opened(store_url) as store:
        with pytest.raises(KeyError):
            await store.write(fail)
        assert await store.read(lambda c: c.execute(tally.select()).all()) == []


async def test_a_store_from_a_later_version_is_refused(opened, store_url):
    async with opened(store_url) as store:
        await store.write(lambda c: c.exec_driver_sql("UPDATE test_version SET version_num = '0002'"))
    with pytest.raises(SetupError, match="format 0002"):
        async with opened(store_url):
            pass


@pytest.mark.parametrize(
    ("url", "message"),
    [
        ("mysql://host/db", "expected postgresql://"),
        ("not a url", "expected postgresql://"),
        ("postgresql://u:k@7x@127.0.0.1/db", "%40"),
        ("sqlite:///{folder}/absent/store.sqlite", "cannot create"),
        ("sqlite:///{folder}/0001_tally.py", "not a database"),
        ("postgresql:///db?host={folder}", "unavailable"),
    ],
)
async def test_a_bad_store_is_named(opened, tmp_path, url, message):
    with pytest.raises(SetupError, match=message):
        async with opened(url.format(folder=tmp_path)):
            pass


async def test_a_lost_connection_is_an_outage_that_patience_outlasts(opened, postgres):
    url = postgres.create_database()
    others = "FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()"
    async with opened(url) as store:
        execute(url, f"SELECT pg_terminate_backend(pid, 5000) {others}")
        with pytest.raises(StoreUnavailable):
            await store.read(lambda c: c.scalar(sa.select(Now())))
        assert await store.read(lambda c: c.scalar(sa.select(Now()))) > 1.7e9
        execute(url, f"SELECT pg_terminate_backend(pid, 5000) {others}")
        assert await patiently(lambda: store.read(lambda c: c.scalar(sa.select(1)))) == 1


async def test_a_bell_reaches_another_replica(opened, postgres):
    url = postgres.create_database()
    async with opened(url) as one, opened(url) as other:
        ringer, hearer = Bell(one, "test"), Bell(other, "test")
        async with background(ringer.relay(), hearer.relay()), asyncio.timeout(30):
            heard = asyncio.create_task(hearer.wait(600))
            while not heard.done():  # rings are lost until the other is listening
                ringer.ring()
                await asyncio.wait([heard], timeout=0.05)
            assert heard.exception() is None


async def test_a_database_in_other_use_is_refused_untouched(opened, crates, tmp_path):
    files = {path: path.read_bytes() for path in tmp_path.glob("*.sqlite")}
    with pytest.raises(SetupError, match="other tables, such as 'crate'"):
        async with opened(crates if "://" in crates else f"sqlite:///{crates}"):
            pass
    assert files == {path: path.read_bytes() for path in files}


async def test_a_store_may_have_a_schema_of_its_own(opened, postgres):
    url = postgres.create_database("CREATE SCHEMA assay; CREATE SCHEMA sales; CREATE TABLE sales.crate ()")
    with pytest.raises(SetupError, match="other tables"):
        async with opened(url):
            pass
    async with opened(f"{url}{'&' if '?' in url else '?'}options=-csearch_path%3Dassay"):
        pass
    assert execute(url, "SELECT schemaname FROM pg_tables WHERE tablename = 'tally'") == [("assay",)]
