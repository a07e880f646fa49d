"""A throwaway MariaDB server on loopback, or MySQL where the variable MYSQLD is the path of its mysqld."""

import atexit
import os
import shutil
import subprocess
import tempfile
import uuid
from contextlib import closing, suppress
from functools import cache
from pathlib import Path

import pymysql
from pymysql.constants import CLIENT

from tests.support.certificates import Authority
from tests.support.programs import eventually, free_port, program

MARIADB = not os.environ.get("MYSQLD")


class MySQL:
    """`root` needs no password. Its global sql_mode is one under which text is not read as the gate reads it."""

    def __init__(self):
        self.port = free_port()
        self.folder = Path(tempfile.mkdtemp(prefix="assay-mysql-"))
        self.log = self.folder / "log"
        options = ["--no-defaults", f"--datadir={self.folder}/data", "--innodb-flush-log-at-trx-commit=0"]
        options += ["--user=root"] if os.geteuid() == 0 else []
        if MARIADB:
            server, options = program("mariadbd"), [*options, "--innodb-log-file-size=16M"]
            install = [program("mariadb-install-db"), *options, "--auth-root-authentication-method=normal"]
            install.append("--skip-test-db")
        else:
            server = os.environ["MYSQLD"]
            install, options = [server, *options, "--initialize-insecure"], [*options, "--mysqlx=0", "--skip-log-bin"]
        subprocess.run(install, check=True, capture_output=True)
        options += [f"--port={self.port}", "--bind-address=127.0.0.1", f"--socket={self.folder}/socket"]
        options += ["--performance-schema=1", "--character-set-server=utf8mb4", f"--secure-file-priv={self.folder}"]
        self.tls = Authority(self.folder).issue("database", "localhost")
        options += [f"--ssl-cert={self.tls['certificate']}", f"--ssl-key={self.tls['key']}"]
        options += [f"--ssl-ca={self.tls['authority']}", "--sql-mode=ANSI_QUOTES,NO_BACKSLASH_ESCAPES"]
        with self.log.open("a") as log:
            self._process = subprocess.Popen([server, *options], stdout=log, stderr=log)
        atexit.register(self._stop)
        eventually(self._answers, 120)

    def url(self, database="", user="root"):
        return f"mysql://{user}@127.0.0.1:{self.port}/{database}"

    def connect(self, database=None):
        options = {"autocommit": True, "sql_mode": "", "client_flag": CLIENT.MULTI_STATEMENTS, "ssl_disabled": True}
        return pymysql.connect(host="127.0.0.1", port=self.port, user="root", database=database, **options)

    def execute(self, script, database=None):
        """Run a script, and give the rows of its last statement."""
        with closing(self.connect(database)) as connection, connection.cursor() as cursor:
            cursor.execute(script)
            rows = cursor.fetchall()
            while cursor.nextset():
                rows = cursor.fetchall()
            return list(rows)

    def create_database(self, script):
        """The name of a new database, in which `script` has been run."""
        name = _unique("test")
        self.execute(f"CREATE DATABASE {name}; USE {name}; {script}")
        return name

    def create_user(self, database, *grants):
        """The URL of a new user, with grants such as "SELECT ON crate"."""
        name = _unique("user")
        self.execute(";".join([f"CREATE USER {name}", *(f"GRANT {grant} TO {name}" for grant in grants)]), database)
        return self.url(database, name)

    def _answers(self):
        assert self._process.poll() is None, self.log.read_text()[-2000:]
        with suppress(pymysql.OperationalError):
            return self.execute("SELECT 1")

    def _stop(self):
        self._process.kill()
        self._process.wait()
        shutil.rmtree(self.folder)


def _unique(prefix):
    return f"{prefix}_{uuid.uuid4().hex[:12]}"


server = cache(MySQL)
