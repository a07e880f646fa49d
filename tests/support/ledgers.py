"""Ledgers written by hand, for the pure parts of the orchestrator."""

from assay_orchestrator.fold import fold
from assay_proto.internal.v1.ledger_pb2 import Entry
from assay_proto.v1.event_pb2 import Event
from assay_proto.v1.run_pb2 import Run
from assay_runtime.settings.connection import LimitSettings

CLAIMED = {"claimed": {}}
GROUNDED = {"grounded": {"grounding": {"freshness": "FRESHNESS_FRESH"}}}
PAUSED = {"paused": {}}
RESUMED = {"resumed": {}}
COMPACTED = {"compacted": {"through_turn": 1}}


def started(limits=None, **fields):
    defaults = {"mode": "MODE_AGENT", "workflow": "investigation", "proposer": "PROPOSER_MODEL"}
    run = Run(state="RUN_STATE_QUEUED", limits=LimitSettings(**limits or {}).message(), **defaults | fields)
    return {"started": {"run": run}}


def turn(calls=1, says="", **spent):
    return {"turn_taken": {"commentary": says, "calls": [{"tool": "t"}] * calls}, "spent": {"turns": 1, **spent}}


def settled(spent=None, **detail):
    return {"call_settled": detail, "spent": spent or {}}


def read(digest="d", **spent):
    return settled(spent, evidence={"id": "E1", "digest": digest, "operation": "query.read"})


def denied(reason):
    return settled(denial={"reason": f"DENIAL_REASON_{reason}", "message": "no"})


def nudged(kind):
    return {"nudged": {"kind": f"NUDGE_KIND_{kind}"}}


def sent_back(kind, **entry):
    return settled(nudge={"kind": f"NUDGE_KIND_{kind}"}) | {"entry": entry}


def released(state):
    return {"released": {"state": f"RUN_STATE_{state}"}}


def entries(*happenings):
    """Each is an event's fields, with what it `spent`, how many seconds `later` it came, and its `entry`'s fields."""
    usage, seconds = {}, 1000
    for sequence, happening in enumerate(happenings, 1):
        fields = dict(happening)
        for name, amount in fields.pop("spent", {}).items():
            usage[name] = usage.get(name, 0) + amount
        seconds += fields.pop("later", 0)
        extra = fields.pop("entry", {})
        yield Entry(event=Event(sequence=sequence, usage=usage, time={"seconds": seconds}, **fields), **extra)


def folded(*happenings):
    return fold(entries(*happenings))
