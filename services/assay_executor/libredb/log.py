"""Replays a LibreDB file, which is a log of transactions. All numbers are big-endian.

file     "LRDB", u16 version, u16 reserved, then records; files of LibreDB 0.1 have only the records
record   u32 length, u32 CRC-32, then that many bytes of changes
change   1, u32 length, key, u32 length, value   or   0, u32 length, key
"""

import struct
import zlib

MAGIC = b"LRDB"
_HEADER = 8
_RECORD = struct.Struct(">II")
_DELETE, _SET = 0, 1


class Unreadable(Exception):
    """The message completes "The file ..."."""


def replay(log: bytes) -> dict[bytes, bytes]:
    """What was committed. A last record that is short or damaged is a write in progress or a crash, and is ignored."""
    if len(log) < _HEADER and MAGIC.startswith(log[: len(MAGIC)]):
        return {}
    headed = log.startswith(MAGIC)
    if headed and (version := int.from_bytes(log[4:6])) != 1:
        raise Unreadable(f"has format version {version}, and Assay reads version 1")
    entries: dict[bytes, bytes] = {}
    at = _HEADER if headed else 0
    while at + _RECORD.size <= len(log):
        length, checksum = _RECORD.unpack_from(log, at)
        end = at + _RECORD.size + length
        changes = log[at + _RECORD.size : end]
        if end > len(log) or zlib.crc32(changes) != checksum or not (at or length):
            if at and end < len(log):
                raise Unreadable(f"is damaged at byte {at:,}")
            break
        _apply(changes, entries)
        at = end
    if not at:
        raise Unreadable("is not a LibreDB database")
    return entries


def _apply(changes: bytes, entries: dict[bytes, bytes]) -> None:
    at = 0
    while at < len(changes):
        tag = changes[at]
        key, at = _sized(changes, at + 1)
        if tag == _SET:
            entries[key], at = _sized(changes, at)
        elif tag == _DELETE:
            entries.pop(key, None)
        else:
            raise Unreadable("holds a malformed record")


def _sized(changes: bytes, at: int) -> tuple[bytes, int]:
    end = at + 4 + int.from_bytes(changes[at : at + 4])
    if end > len(changes):
        raise Unreadable("holds a malformed record")
    return changes[at + 4 : end], end
