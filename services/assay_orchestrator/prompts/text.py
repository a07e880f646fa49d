"""Fills in the templates, and fences off whatever came from a database."""

import hashlib
from pathlib import Path

import jinja2

from assay_proto.v1.event_pb2 import Nudged, NudgeKind
from assay_proto.v1.run_pb2 import Mode
from assay_proto.v1.schema_pb2 import Freshness


def untrusted(text: str) -> str:
    """The tag holds a digest of the content, so the content cannot hold the tag, and a prompt's prefix stays stable."""
    tag = f"untrusted-{hashlib.sha256(text.encode()).hexdigest()[:16]}"
    return f"<{tag}>\n{text}\n</{tag}>"


_TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(Path(__file__).parent / "templates"),
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_TEMPLATES.filters["untrusted"] = untrusted
_TEMPLATES.globals.update(Mode=Mode, Freshness=Freshness)


def render(template: str, **values: object) -> str:
    return _TEMPLATES.get_template(f"{template}.jinja").render(values).strip()


def nudge(kind: NudgeKind.ValueType, **values: object) -> Nudged:
    name = NudgeKind.Name(kind).removeprefix("NUDGE_KIND_").lower()
    return Nudged(kind=kind, text=render(f"nudges/{name}", **values))
