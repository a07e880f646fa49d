"""What has changed between two results of one statement."""

from collections import Counter

from assay_proto.v1.result_pb2 import Result, Row
from assay_proto.v1.run_service_pb2 import Difference


def difference(before: Result, after: Result) -> Difference:
    """Rows are compared whole and in any order. A repeated row counts each time, and NULL is not an empty text."""
    removed, added = _lacking(before, after), _lacking(after, before)
    reshaped = [each.name for each in before.columns] != [each.name for each in after.columns]
    changed = bool(removed.rows or added.rows) or reshaped or before.truncated != after.truncated
    return Difference(changed=changed, removed=removed, added=added)


def _lacking(result: Result, other: Result) -> Result:
    """The rows of `result` that `other` lacks."""
    spare = Counter(map(_key, other.rows))
    lacking = Result(columns=result.columns)
    for row in result.rows:
        key = _key(row)
        spare[key] -= 1
        if spare[key] < 0:
            lacking.rows.append(row)
    if lacking.rows and other.truncated:
        lacking.notes.append("The other result was truncated, so these rows may only have moved past its limit.")
    return lacking


def _key(row: Row) -> bytes:
    return row.SerializeToString(deterministic=True)
