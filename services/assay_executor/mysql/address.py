"""Reads URLs as the mysql client, JDBC, SQLAlchemy and Prisma write them."""

import re
from pathlib import Path
from urllib.parse import unquote

from assay_executor.engine import Target
from assay_runtime.errors import SetupError

_URL = re.compile(
    r"(?s)(?P<scheme>[\w+:]+://)(?:(?P<user>[^@/:]*)(?::(?P<password>[^@/]*))?@)?"
    r"(?P<place>(?P<host>\[[^\]@]+\]|[^@/:?,]*)(?::(?P<port>[0-9]{1,5}))?(?:/(?P<database>[^@/?]*))?)(?:\?(?P<query>.*))?"
)
_EXPECTED = (
    "The MySQL address is malformed. Expected mysql://user:password@host:3306/database, with one host. "
    "A password's punctuation must be percent-encoded (@ as %40, / as %2F, % as %25); "
    "or leave the password out, and use password_file."
)
# Parameters are compared in lower case, without their dashes and underscores. These become the option named.
_OPTIONS = {
    "user": "user",
    "password": "password",
    **dict.fromkeys(("socket", "unixsocket", "socketpath", "localsocket"), "socket"),
    **dict.fromkeys(("sslmode", "ssl", "usessl", "sslaccept", "tls"), "tls"),
    **dict.fromkeys(("sslca", "serversslcert"), "ca"),
    "sslcert": "cert",
    "sslkey": "key",
}
_FILES = ("socket", "ca", "cert", "key")
# These only tune another client. Any other is refused, since it might have asked for safety.
_DROPPED = re.compile(
    "charset|collation|characterencoding|useunicode|servertimezone|timezone|loc|parsetime|allowpublickeyretrieval"
    "|(auto)?reconnect|connectionlimit|pool|(connect|pool|socket)?timeout|zerodatetimebehavior|rewritebatchedstatements"
)
_TLS = {
    "disabled": "disabled disable false 0",
    "preferred": "preferred",
    "required": "required require trust skipverify acceptinvalidcerts",
    "verify_ca": "verifyca",
    "verify_identity": "verifyidentity verifyfull strict true 1",
}
_TLS_MODES = {spelling: mode for mode, spellings in _TLS.items() for spelling in spellings.split()}


def parse(text: str, folder: Path) -> Target:
    if not (url := _URL.fullmatch(text)) or int(url["port"] or 0) > 65535:
        raise SetupError(_EXPECTED)
    options = {part: unquote(url[part]) for part in ("user", "password", "database", "port") if url[part]}
    options["host"] = unquote(url["host"]).strip("[]") or "localhost"
    shown = []
    for pair in filter(None, (url["query"] or "").split("&")):
        key, _, value = pair.partition("=")
        if option := _OPTIONS.get(_plain(key)):
            options[option] = str(folder / unquote(value)) if option in _FILES else unquote(value)
        elif not _DROPPED.fullmatch(_plain(key)):
            named = "" if re.search("(?i)@|password", url["query"]) else f": {key!r}"  # it may be part of a password
            raise SetupError(f"The MySQL URL has a parameter that Assay does not know{named}.")
        if option != "password":
            shown.append(pair)
    if not (tls := _TLS_MODES.get(_plain(options.get("tls", "verify_ca" if "ca" in options else "preferred")))):
        raise SetupError(f"In a MySQL URL, ssl-mode is one of: {', '.join(_TLS)}.")
    options |= {"tls": tls, "port": options.get("port", "3306")}
    user, query = f"{url['user']}@" if url["user"] else "", f"?{'&'.join(shown)}" if shown else ""
    return Target(
        name=options.get("database", ""),
        redacted=url["scheme"] + user + url["place"] + query,
        identity=tuple(options.get(part, "") for part in ("host", "port", "socket", "database", "user")),
        password=options.pop("password", None),
        options=options,
    )


def _plain(word: str) -> str:
    return re.sub("[-_]", "", word.lower())
