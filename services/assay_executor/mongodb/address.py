"""Reads mongodb:// and mongodb+srv:// addresses. Their parameters are the driver's. With no database, all are read."""

from pathlib import Path
from urllib.parse import quote, urlencode

from assay_executor.engine import Target
from assay_executor.server_urls import split_url


def parse(text: str, folder: Path) -> Target:
    url = split_url(text)
    seeded = url.driver == "srv"
    hosts = ",".join(sorted(f"{host}:{port or 27017}" if port or not seeded else host for host, port in url.hosts))
    uri = f"mongodb{'+srv' * seeded}://{hosts}/{quote(url.path)}?{urlencode(url.parameters)}"
    source = next((value for name, value in url.parameters.items() if name.lower() == "authsource"), "")
    options = {"uri": uri.rstrip("?"), "user": url.user, "database": url.path}
    return Target(url.path, url.redacted, (hosts, url.path, url.user, source), options, url.password)
