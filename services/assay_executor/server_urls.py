"""Reads scheme://user:password@host:port/path?name=value. No error quotes any of it, as any part may be a password."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import unquote

from assay_executor.engine import Target
from assay_runtime.errors import SetupError

_URL = re.compile(
    r"(?i)(?:jdbc:)?(?P<scheme>[a-z]+)(?P<driver>\+\w+)?://(?:(?P<user>[^@/:]*)(?::(?P<password>[^@/]*))?@)?"
    r"(?P<hosts>[^@/?]+)(?:/(?P<path>[^@/?]*)/?)?(?:\?(?P<query>[^@]*))?"
)
_HOST = re.compile(r"(?a)(?P<host>[\w-]{1,63}(?:\.[\w-]{1,63})*\.?|\[[\da-fA-F:.]+\])(?::(?P<port>\d{1,5}))?")
_SECRET = re.compile(r"(?i)[^=]*(password|secret|token|properties)")


@dataclass(frozen=True)
class ServerUrl:
    scheme: str
    # What follows a plus in the scheme.
    driver: str
    user: str
    password: str | None = field(repr=False)
    # Each with its port, or 0.
    hosts: list[tuple[str, int]]
    path: str
    # Less `user` and `password`.
    parameters: dict[str, str] = field(repr=False)
    redacted: str


def split_url(text: str) -> ServerUrl:
    url = _URL.fullmatch(text)
    matches = [_HOST.fullmatch(host) for host in url["hosts"].split(",")] if url else []
    hosts = [(match["host"].lower(), int(match["port"] or 0)) for match in matches if match]
    if not url or len(hosts) < len(matches) or any(port >= 2**16 for _, port in hosts):
        raise SetupError(
            "The address is malformed. Expected scheme://user:password@host:port/database, with the password's "
            "punctuation percent-encoded (@ as %40, / as %2F, % as %25); or leave it out, and use password_file."
        )
    pairs = [pair for pair in (url["query"] or "").split("&") if pair]
    parameters = {name: unquote(value) for name, _, value in (pair.partition("=") for pair in pairs)}
    user, password = parameters.pop("user", ""), parameters.pop("password", None)
    shown = "&".join(pair for pair in pairs if "=" in pair and not _SECRET.match(pair))
    place = text[url.start("hosts") :].partition("?")[0]
    return ServerUrl(
        scheme=url["scheme"].lower(),
        driver=(url["driver"] or "").removeprefix("+").lower(),
        user=unquote(url["user"] or "") or user,
        password=unquote(url["password"]) if url["password"] else password,
        hosts=hosts,
        path=unquote(url["path"] or ""),
        parameters=parameters,
        redacted=f"{text.partition('://')[0]}://{url['user'] + '@' if url['user'] else ''}{place}?{shown}".rstrip("?"),
    )


def one_server(
    text: str, folder: Path, ports: tuple[int, int], parameters: Sequence[str] = (), *, tls_scheme: str = ""
) -> Target:
    """`ports` are the engine's usual ones, without TLS and with. `tls_scheme` is its own with an s added.

    The options are host, port, user, path, any of `parameters`, `tls` if it is on, and `authority`, a file of
    certificates to trust in place of the system's.
    """
    url = split_url(text)
    if len(url.hosts) > 1:
        raise SetupError(f"A {url.scheme}:// address takes one host.")
    if url.parameters.keys() - {"authority", *parameters}:
        known = ", ".join(["user", "password", "authority", *parameters])
        raise SetupError(f"A {url.scheme}:// address takes only these parameters: {known}.")
    tls = url.scheme == tls_scheme or url.driver == "https"
    host, port = url.hosts[0]
    place = {"host": host, "port": str(port or ports[tls]), "user": url.user, "path": url.path}
    options = url.parameters | place | ({"tls": "on"} if tls else {})
    if "authority" in options:
        if not tls:
            raise SetupError(f"The authority parameter needs TLS: {url.scheme}s://")
        options["authority"] = str(folder / options["authority"])
    identity = (*place.values(), *(options.get(name, "") for name in parameters))
    return Target(url.path, url.redacted, identity, options, url.password)


def place_of(options: Mapping[str, str]) -> str:
    return f"{options['host']}:{options['port']}"
