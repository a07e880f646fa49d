"""Adds records to a grant's chain, and follows a stored chain to find where it breaks. No I/O."""

from collections.abc import Mapping, Sequence
from typing import Any

from google.protobuf.message import DecodeError

from assay_gate.audit.key import Key
from assay_gate.audit.records import searchable
from assay_proto.internal.v1.grant_pb2 import ChainHead
from assay_proto.v1.audit_service_pb2 import BrokenChain, Record, RecordKind


def extend(
    key: Key, head: ChainHead, shared: Record, records: Sequence[Record]
) -> tuple[ChainHead, list[dict[str, Any]]]:
    """The new head and the new rows. `shared` has the fields that the records have in common."""
    length, mac = head.length, head.mac
    if length and head != key.head(shared.grant_id, length, mac):
        mac = ""  # to go on from a head that was edited would vouch for it
    rows = []
    for record in records:
        length += 1
        record.MergeFrom(shared)
        record.sequence = length
        record.key_id = key.id
        body = record.SerializeToString()
        mac = key.link(mac, body)
        rows.append({**searchable(record), "body": body, "mac": mac})
    return key.head(shared.grant_id, length, mac), rows


class Walk:
    """Is shown one chain's rows in order, and keeps only the last link and the first break."""

    def __init__(self, key: Key, grant_id: str) -> None:
        self.grant_id = grant_id
        self._key = key
        self._length = 0
        self._mac = ""
        self._sealed = False
        self._broken: BrokenChain | None = None

    def step(self, row: Mapping[Any, Any]) -> None:
        if self._broken is None and (problem := self._follow(row)):
            self._broken = self._break(problem)

    def finish(self, head: bytes | None) -> BrokenChain | None:
        """`head` is the grant's, as it stood when the last row was read. A seal needs none."""
        if self._broken or self._sealed:
            return self._broken
        if head == self._key.head(self.grant_id, self._length, self._mac).SerializeToString():
            return None
        return self._break("The records from here on are missing.")

    def _follow(self, row: Mapping[Any, Any]) -> str | None:
        if row["sequence"] != self._length + 1:
            return "This record is missing."
        try:
            record = Record.FromString(row["body"])
            columns = searchable(record)
        except DecodeError, TypeError, ValueError:
            return "This record cannot be read."
        if record.key_id != self._key.id:
            return f"This record names another key than the gate's, which is {self._key.id}."
        if row["mac"] != self._key.link(self._mac, row["body"]):
            return "This record was edited or moved."
        if edited := [name for name, value in columns.items() if row[name] != value]:
            return f"The column {edited[0]} disagrees with the signed record."
        self._length += 1
        self._mac = row["mac"]
        self._sealed = record.kind == RecordKind.RECORD_KIND_SEAL
        return None

    def _break(self, problem: str) -> BrokenChain:
        return BrokenChain(grant_id=self.grant_id, sequence=self._length + 1, problem=problem)
