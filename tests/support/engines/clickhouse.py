"""Debian's server is old, and speaks the protocol. chdb is today's engine, and gets an HTTP interface here."""

import sys
import threading
from functools import cache

import httpx

from tests.support.loopback import ENCODED, PASSWORD, StandIn, launch, scratch
from tests.support.programs import free_port, program, unprivileged

CONFIG = """<yandex>
<logger><level>warning</level><console>1</console></logger>
<listen_host>127.0.0.1</listen_host><http_port>{port}</http_port>
<path>{folder}/</path><users_config>users.xml</users_config><mark_cache_size>1000000</mark_cache_size>
</yandex>"""
USER = """<{0}><password>{1}</password><profile>{2}</profile><quota>default</quota>
<networks><ip>127.0.0.1</ip></networks></{0}>"""
USERS = f"""<yandex>
<profiles><default/><strict><readonly>1</readonly></strict></profiles><quotas><default/></quotas>
<users>{USER.format("default", "", "default")}{USER.format("reader", PASSWORD, "strict")}</users>
</yandex>"""
CRATES = [
    "CREATE DATABASE shop",
    "CREATE TABLE shop.crate (id UInt32, label Nullable(String), qty Int32 DEFAULT 1 COMMENT 'in stock', "
    "state Enum8('new' = 1, 'it\\'s sold' = 2)) ENGINE = MergeTree PARTITION BY state ORDER BY id",
    "INSERT INTO shop.crate VALUES (1,'a-b',10,'new'),(2,'drop zone',20,'new'),(3,'c',30,'new'),(4,'d',40,'new')",
    "CREATE VIEW shop.full_crate AS SELECT id FROM shop.crate WHERE qty > 20",
    "CREATE TABLE shop.`it's odd` (n UInt8) ENGINE = Log",
]


def execute(port, *statements):
    for statement in statements:
        response = httpx.post(f"http://127.0.0.1:{port}", params={"query": statement}, trust_env=False, timeout=60)
        assert response.is_success, response.text
    return response.text


@cache
def old():
    """`reader` has a profile with readonly=1."""
    folder, port = scratch(), free_port()
    (folder / "config.xml").write_text(CONFIG.format(port=port, folder=folder))
    (folder / "users.xml").write_text(USERS)
    command = [program("clickhouse-server"), f"--config-file={folder}/config.xml"]
    launch(command, folder, port, **{**unprivileged(), "cwd": folder})
    execute(port, *CRATES)
    return port


@cache
def new():
    folder, port = scratch(), free_port()
    launch([sys.executable, "-m", __name__, folder / "data", str(port)], folder, port)
    execute(port, *CRATES)
    return port


def url(port, login=f"reader:{ENCODED}@", name="shop"):
    return f"clickhouse://{login}127.0.0.1:{port}/{name}"


def database(get):
    return url(old())


def wrong_password(get, password):
    return url(old(), f"reader:{password}@")


def serve_chdb(folder, port):
    from chdb.session import Session

    session, turn = Session(folder), threading.Lock()

    def answer(request):
        with turn:
            try:
                return 200, session.query(request.parameters["query"], "JSON").bytes()
            except RuntimeError as error:
                return 500, str(error).encode()

    StandIn(answer, int(port))
    threading.Event().wait()


if __name__ == "__main__":
    serve_chdb(*sys.argv[1:])
