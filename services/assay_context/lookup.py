"""Answers a model that asks for entities by name, or that got a name wrong."""

from collections.abc import Sequence

from assay_context.packing import fitted
from assay_context.render import Block, one_line, remark
from assay_context.scene import Scene, similar
from assay_context.snapshot import Name
from assay_proto.v1.schema_pb2 import Entity

# A description is asked for when the pack was not enough, so it must hold the widest of tables.
_DESCRIPTION_TOKENS = 24_000
_MAX_NAMESAKES = 10
_MAX_REFERRERS = 20
_MAX_SUGGESTIONS = 8
_MAX_MISTAKES = 20


def describe(scene: Scene, texts: Sequence[str]) -> tuple[str, list[Entity]]:
    found: dict[Name, None] = {}
    unknown = []
    for text in dict.fromkeys(texts):
        names = scene.resolve(text)[:_MAX_NAMESAKES]
        found.update(dict.fromkeys(names))
        if not names:
            unknown.append(text)
    blocks = [Block(scene, name, (), None, detailed=True) for name in found]
    lines = [
        text + _referrers(scene, name) if text else one_line(f"{scene.label(name)}: no room; ask for it alone.") + "\n"
        for name, text in zip(found, fitted(blocks, _DESCRIPTION_TOKENS), strict=True)
    ]
    for place, text in enumerate(unknown):
        nearest = ", ".join(map(scene.label, scene.nearest(text))) if place < _MAX_MISTAKES else ""
        lines.append(one_line(f"No {scene.noun} {remark(text, 100)}." + (nearest and f" Nearest: {nearest}")) + "\n")
    return "".join(lines), [block.entity for block in blocks]


def _referrers(scene: Scene, name: Name) -> str:
    referrers = scene.view.index().referrers.get(name, [])
    listed = list(map(scene.label, referrers[:_MAX_REFERRERS]))
    if len(referrers) > len(listed):
        listed.append(f"... {len(referrers) - len(listed)} more")
    return one_line(f"  joined from: {', '.join(listed)}") + "\n" if listed else ""


def suggest(scene: Scene, tables: Sequence[str], columns: Sequence[str]) -> list[str]:
    """Tables first, since a wrong table makes its columns look wrong too."""
    suggestions: list[str] = []
    meant: dict[Name, None] = {}
    for text in list(dict.fromkeys(tables))[:_MAX_MISTAKES]:
        names = scene.exactly(text)
        if not names:
            names = scene.resolve(text)[:_MAX_NAMESAKES] or scene.nearest(text)
            suggestions += map(scene.label, names)
        meant.update(dict.fromkeys(names))

    real = {scene.folded(field.name) for name in meant for field in scene.view.entity(name).fields}
    wrong = [column for column in dict.fromkeys(columns) if scene.folded(column) not in real]
    # A column that the statement's own tables lack is often one join away.
    beside = [join.target for name in meant for join in scene.view.index().joins[name] if join.target not in meant]
    owners = [_owners(scene, list(meant)), _owners(scene, beside[:_MAX_REFERRERS])]
    for column in wrong[:_MAX_MISTAKES]:
        for choices in owners:
            if near := similar(column, list(choices), 3):
                suggestions += [f"{scene.label(choices[each])}.{scene.quote(each)}" for each in near]
                break
    return list(dict.fromkeys(suggestions))[:_MAX_SUGGESTIONS]


def _owners(scene: Scene, names: Sequence[Name]) -> dict[str, Name]:
    """The first of the entities to have each column that may be read."""
    return {
        field.name: name for name in reversed(names) for field in scene.view.entity(name).fields if not field.hidden
    }
