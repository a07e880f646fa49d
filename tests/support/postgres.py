"""A throwaway PostgreSQL server on loopback."""

import shutil
import signal
import subprocess
import tempfile
import uuid
from contextlib import suppress
from pathlib import Path

import psycopg

from tests.support.programs import eventually, free_port, program, unprivileged


class Postgres:
    """`postgres` is a superuser and needs no password; members of `with_password` need theirs."""

    def __init__(self, **settings):
        initdb = program("initdb")
        self.port = free_port()
        self.folder = Path(tempfile.mkdtemp(prefix="assay-postgres-"))
        self.log = self.folder / "log"
        self._settings = {
            "port": self.port,
            "listen_addresses": "127.0.0.1",
            "unix_socket_directories": "",
            "fsync": "off",
            "max_connections": 300,
            "shared_preload_libraries": "pg_stat_statements",
            **settings,
        }
        if user := unprivileged().get("user"):
            shutil.chown(self.folder, user)
        options = ["--username=postgres", "--auth=trust", "--encoding=UTF8", "--no-locale", "--no-sync"]
        subprocess.run([initdb, *options, self.folder / "data"], check=True, capture_output=True, **unprivileged())
        (self.folder / "data/pg_hba.conf").write_text(
            "host all postgres 127.0.0.1/32 trust\n"
            "host all +with_password 127.0.0.1/32 scram-sha-256\n"
            "host all,replication all 127.0.0.1/32 trust\n"
        )
        self.start()
        execute(self.url(), "CREATE ROLE with_password")

    def url(self, database="postgres", user="postgres"):
        return f"postgresql://{user}@127.0.0.1:{self.port}/{database}"

    def create_database(self, script=""):
        """The URL of a new database, in which `script` has been run."""
        name = f"test_{uuid.uuid4().hex[:12]}"
        execute(self.url(), f"CREATE DATABASE {name}")
        if script:
            execute(self.url(name), script)
        return self.url(name)

    def start(self):
        options = [f"--{name}={value}" for name, value in self._settings.items()]
        with self.log.open("a") as log:
            command = [program("postgres"), "-D", self.folder / "data", *options]
            self._process = subprocess.Popen(command, stdout=log, stderr=log, **unprivileged())
        self.pid = self._process.pid
        eventually(self._answers, 60)

    def crash(self):
        """Stop at once, with no checkpoint, so that the next start recovers from the log."""
        self._process.send_signal(signal.SIGQUIT)
        self._process.wait()

    def _answers(self):
        assert self._process.poll() is None, self.log.read_text()[-2000:]
        with suppress(psycopg.OperationalError):
            return execute(self.url(), "SELECT true")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.crash()
        shutil.rmtree(self.folder)


def execute(url, statement, parameters=None):
    """Run a statement or a script, and give the rows if there are any."""
    with psycopg.connect(url, autocommit=True) as connection:
        cursor = connection.execute(statement, parameters)
        return cursor.fetchall() if cursor.description else None
