"""Reads URLs and libpq strings. libpq's own errors quote the text, password and all, so none is passed on."""

import os
import re
from pathlib import Path
from urllib.parse import quote

import psycopg
from psycopg.conninfo import conninfo_to_dict, make_conninfo

from assay_executor.engine import Target
from assay_runtime.errors import SetupError

_URL = re.compile(r"(?s)(?P<scheme>[\w+:]+://)(?:(?P<user>[^@/:]*)(?P<password>:[^@/]*)?@)?(?P<place>[^?]*)\??(.*)")
_ENCODE = (
    "In a URL, a password's punctuation must be percent-encoded (@ as %40, / as %2F, % as %25); "
    "or leave the password out, and use password_file."
)
_SECRETS = ("password", "sslpassword")
# Parameters of JDBC, Prisma and asyncpg URLs, as libpq has them. Those that only tune a client are dropped.
_TRANSLATIONS = {
    "ssl=true": "sslmode=verify-full",
    "ssl=false": "sslmode=disable",
    "ssl=": "sslmode=",
    "currentSchema=": f"options={quote('-csearch_path=')}",
    "schema=": f"options={quote('-csearch_path=')}",
    "connectTimeout=": "connect_timeout=",
}
_DROPPED = {"ApplicationName", "connection_limit", "pgbouncer", "pool_timeout", "prepareThreshold"}
# What decides which data is seen, and the variable that libpq takes each from when the address leaves it out.
_IDENTITY = {
    "host": "PGHOST",
    "hostaddr": "PGHOSTADDR",
    "port": "PGPORT",
    "dbname": "PGDATABASE",
    "user": "PGUSER",
    "service": "PGSERVICE",
    "options": "PGOPTIONS",
}


def parse(text: str, folder: Path) -> Target:
    url = _URL.fullmatch(text)
    conninfo, redacted = _from_url(url) if url else (text, "")
    try:
        options = {key: str(value) for key, value in conninfo_to_dict(conninfo).items()}
    except psycopg.Error, UnicodeError:
        expected = "postgresql://user:password@host:5432/database, or host=... dbname=... user=..."
        raise SetupError(f"The PostgreSQL address is malformed. Expected {expected} {_ENCODE}") from None
    if not re.fullmatch(r"[\d,]*", options.get("port", "")):
        raise SetupError(f"The port in the PostgreSQL address is not a number. {_ENCODE}")
    seen = {key: options.get(key) or os.environ.get(variable, "") for key, variable in _IDENTITY.items()}
    seen |= {"port": seen["port"] or "5432", "dbname": seen["dbname"] or seen["user"]}
    return Target(
        name=seen["dbname"] or seen["service"],
        redacted=redacted or make_conninfo(**{key: value for key, value in options.items() if key not in _SECRETS}),
        identity=tuple(seen.values()),
        password=options.pop("password", None),
        options=options,
    )


def _from_url(url: re.Match[str]) -> tuple[str, str]:
    """The URL as libpq takes it, and as it may be shown."""
    scheme, user, password, place, query = url.groups("")
    if "@" in place:  # libpq would take the rest of the password for a host or a database, and name it in errors
        raise SetupError(f"The PostgreSQL URL has an @ or a / inside its user name or password. {_ENCODE}")
    pairs = [pair for pair in query.split("&") if pair]
    translated = [_translated(pair) for pair in pairs if pair.partition("=")[0] not in _DROPPED]
    known = {option.keyword.decode() for option in psycopg.pq.Conninfo.get_defaults()}
    for key in (pair.partition("=")[0] for pair in translated):
        if key not in known and not re.search("@|password", query):  # or it may be a piece of a password
            raise SetupError(f"The PostgreSQL URL has a parameter that libpq does not know: {key!r}.")
    shown = [pair for pair in pairs if pair.partition("=")[0] not in _SECRETS]
    return _joined("postgresql://", user + password, place, translated), _joined(scheme, user, place, shown)


def _translated(pair: str) -> str:
    return next((new + pair.removeprefix(old) for old, new in _TRANSLATIONS.items() if pair.startswith(old)), pair)


def _joined(scheme: str, credentials: str, place: str, pairs: list[str]) -> str:
    return scheme + (f"{credentials}@" if credentials else "") + place + (f"?{'&'.join(pairs)}" if pairs else "")
