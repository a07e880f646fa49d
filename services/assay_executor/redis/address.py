"""Reads redis://user:password@host:6379/0?depth=1, where `depth` is how many segments of a key a pattern may show."""

import re
from dataclasses import replace
from pathlib import Path

from assay_executor.engine import Target
from assay_executor.server_urls import one_server
from assay_runtime.errors import SetupError


def parse(text: str, folder: Path) -> Target:
    target = one_server(text, folder, (6379, 6379), ["depth"], tls_scheme="rediss")
    if not re.fullmatch(r"[0-9]{0,9}", target.options["path"]):
        raise SetupError("A Redis address ends with the number of a database, as in redis://host:6379/0.")
    if not re.fullmatch(r"[1-5]", target.options.get("depth", "1")):
        raise SetupError("The depth in a Redis address must be from 1 to 5.")
    # redis-cli takes a lone name before the @ for the password, so it is never shown.
    return replace(target, name="", redacted=re.sub(r"//[^@]*@", "//", target.redacted))
