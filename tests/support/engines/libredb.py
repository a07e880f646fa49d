"""Writes files in LibreDB's format."""

import json
import zlib

HEADER = b"LRDB\0\1\0\0"
CATALOG = "\0libredb:catalog:"
COLUMNS = {"id": "string", "label": "string", "qty": "number"}


def sized(data):
    return len(data).to_bytes(4) + data


def framed(changes):
    return len(changes).to_bytes(4) + zlib.crc32(changes).to_bytes(4) + changes


def record(changes):
    """One transaction. None deletes a key, and a value that is not bytes is written as JSON."""
    parts = []
    for key, value in changes.items():
        data = value if isinstance(value, bytes) else json.dumps(value).encode()
        parts.append(b"\0" + sized(key.encode()) if value is None else b"\1" + sized(key.encode()) + sized(data))
    return framed(b"".join(parts))


CRATES = record({CATALOG + "crate": {"kind": "relational", "schema": {"primaryKey": "id", "columns": COLUMNS}}})
CRATES += record({f"crate:{n}": {"id": str(n), "label": "drop zone", "qty": n} for n in range(4)})


def database(get):
    file = get("tmp_path_factory").mktemp("conformance") / "shop.libredb"
    file.write_bytes(HEADER + CRATES)
    return str(file)
