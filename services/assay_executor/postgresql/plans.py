"""Turns EXPLAIN's JSON, with its numbers as text, into one short row for each step."""

from collections.abc import Iterable, Iterator
from typing import Any

from assay_executor.rows import collect
from assay_proto.v1.limits_pb2 import Limits
from assay_proto.v1.result_pb2 import Column, Result

type Node = dict[str, Any]

# Of more partitions than this, the costliest are shown and the rest are counted.
MAX_BRANCHES = 8

_ESTIMATED = {"cost": "Total Cost", "estimated_rows": "Plan Rows"}
_MEASURED = {
    "actual_rows": "Actual Rows",
    "loops": "Actual Loops",
    "milliseconds": "Actual Total Time",
    "blocks_hit": "Shared Hit Blocks",
    "blocks_read": "Shared Read Blocks",
}
_DETAILS = (
    *("Index Cond", "Recheck Cond", "Hash Cond", "Merge Cond", "TID Cond", "Join Filter", "Filter", "One-Time Filter"),
    *("Sort Key", "Group Key", "Sort Method", "Sort Space Used", "Hash Batches", "Heap Fetches", "Temp Written Blocks"),
    *("Rows Removed by Filter", "Rows Removed by Join Filter", "Rows Removed by Index Recheck"),
    *("Workers Planned", "Workers Launched", "Subplans Removed"),
)


def plan_result(plan: Node, limits: Limits, notes: Iterable[str] = ()) -> Result:
    measured = "Execution Time" in plan
    figures = _ESTIMATED | _MEASURED if measured else _ESTIMATED
    steps = list(_steps(plan["Plan"], 0))
    if measured:
        # First, so that a row limit never cuts them off.
        steps[:0] = [(total, {"Actual Total Time": plan[total]}) for total in ("Planning Time", "Execution Time")]
        meaning = "Measured by running the statement. Rows and milliseconds are per loop, and include the steps below."
    else:
        meaning = "Estimates: the statement was not run. Cost is in the planner's units, and includes the steps below."
    columns = [
        Column(name="step", type="text"),
        *(Column(name=name, type="numeric") for name in figures),
        Column(name="detail", type="text"),
    ]
    rows = ([title, *(node.get(key) for key in figures.values()), _detail(node)] for title, node in steps)
    return collect(columns, rows, limits, [meaning, *notes])


def _steps(node: Node, depth: int) -> Iterator[tuple[str, Node]]:
    yield "  " * depth + _title(node), node
    children = node.get("Plans", [])
    branches = [child for child in children if child["Parent Relationship"] == "Member"]
    branches.sort(key=lambda child: -float(child.get("Actual Total Time", child["Total Cost"])))
    folded = {id(child) for child in branches[MAX_BRANCHES:]}
    for child in children:
        if id(child) not in folded:
            yield from _steps(child, depth + 1)
    if folded:
        yield "  " * (depth + 1) + f"and {len(folded)} more, none costlier than those above", {}


def _title(node: Node) -> str:
    """Close to what the text format says, which is what readers know."""
    name = node.get("Relation Name") or node.get("CTE Name") or node.get("Function Name")
    words = [
        "Subplan Name" in node and f"{node['Subplan Name']}:",
        node.get("Parallel Aware") and "Parallel",
        *(node[key] for key in ("Partial Mode", "Strategy") if node.get(key) not in (None, "Simple", "Plain")),
        node["Node Type"],
        node.get("Join Type", "Inner") != "Inner" and f"({node['Join Type']})",
        node.get("Scan Direction") == "Backward" and "Backward",
        "Index Name" in node and f"using {node['Index Name']}",
        name and f"on {name}",
        node.get("Alias") != name and node.get("Alias"),
    ]
    return " ".join(word for word in words if word)


def _detail(node: Node) -> str | None:
    details = ((key, node[key]) for key in _DETAILS if node.get(key, "0") != "0")
    return "; ".join(f"{key}: {', '.join(it) if isinstance(it, list) else it}" for key, it in details) or None
