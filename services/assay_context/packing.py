"""Fits the entities that a question needs most into a budget of tokens."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from assay_context.ranking.words import prose_terms
from assay_context.render import Block, one_line, remark
from assay_context.scene import Scene
from assay_context.snapshot import Name
from assay_context.tokens import estimate

# With fewer tokens than this each, it is better to show fewer entities.
_USEFUL_TOKENS = 60
# So few are worth naming: "revenue" does not rank `payment`, but a model that sees the name will ask for it.
_NAMED_OMISSIONS = 30


class Packed(NamedTuple):
    text: str
    names: list[Name]


def glossary(scene: Scene, question: str) -> list[tuple[str, str]]:
    """The entries whose term the question uses."""
    asked = set(prose_terms(question))
    return [
        (term, meaning)
        for term, meaning in scene.view.lens.glossary
        if (asked.issuperset(terms) if (terms := prose_terms(term)) else term in question)
    ]


def explained(scene: Scene, question: str) -> str:
    """The question as it is ranked: with the meanings of the terms that it uses."""
    return " ".join([question, *(meaning for _, meaning in glossary(scene, question))])


def pack(scene: Scene, question: str, ranked: Sequence[Name], max_tokens: int) -> Packed:
    """The first of `ranked` that fit. The text is empty if not even its heading does."""
    notices = list(_notices(scene))
    left = max_tokens - max(estimate(_heading(scene, shown, notices)) for shown in range(min(len(ranked), 1) + 1))
    left -= 2 * len(str(len(ranked)))  # the heading's counts are not known yet
    if left < 0:
        return Packed("", [])
    meanings = ""
    for term, meaning in glossary(scene, question):
        line = one_line(f"Glossary: {remark(term)} = {remark(meaning)}") + "\n"
        if estimate(meanings + line) <= left // 3:
            meanings += line
    left -= estimate(meanings)

    asked = set(prose_terms(explained(scene, question)))
    blocks = _blocks(scene, ranked, asked, left)
    texts = {name: text for name, text in zip(blocks, fitted(list(blocks.values()), left), strict=True) if text}
    text = _heading(scene, len(texts), notices) + "".join(texts.values()) + meanings
    if texts and 0 < len(scene.view.entries) - len(texts) <= _NAMED_OMISSIONS:
        rest = one_line(f"Left out: {', '.join(scene.label(name) for name in scene.view.names if name not in texts)}")
        text += f"{rest}\n" if estimate(f"{text}{rest}\n") <= max_tokens else ""
    return Packed(text, list(texts))


def _blocks(scene: Scene, ranked: Sequence[Name], asked: set[str], tokens: int) -> dict[Name, Block]:
    blocks: dict[Name, Block] = {}
    beside = set(ranked)
    for name in ranked:
        block = Block(scene, name, asked, beside)
        tokens -= min(block.cost, _USEFUL_TOKENS)
        if tokens < 0 and blocks:
            break
        blocks[name] = block
    return blocks


def fitted(blocks: Sequence[Block], tokens: int) -> list[str]:
    """Earlier blocks get larger shares, and what one does not need goes to the others."""
    floor = min(_USEFUL_TOKENS, tokens)
    floors = [min(block.cost, floor) for block in blocks]
    weights = [1 / (place + 2) for place in range(len(blocks))]
    spare, weight_left = tokens - sum(floors), sum(weights)
    texts = [""] * len(blocks)
    for place in sorted(range(len(blocks)), key=lambda place: (blocks[place].cost - floors[place]) / weights[place]):
        share = min(spare, int(spare * weights[place] / weight_left))
        texts[place] = blocks[place].within(floors[place] + share)
        spare += floors[place] - estimate(texts[place])
        weight_left -= weights[place]
    return texts


def _heading(scene: Scene, shown: int, notices: Sequence[str]) -> str:
    total = len(scene.view.entries)
    nouns = scene.noun if total == 1 else f"{scene.noun}s"
    count = (
        f"{total} {nouns}." if shown == total else f"{shown} of {total} {nouns}, best first; {total - shown} left out."
    )
    return " ".join([count, *notices]) + "\n"


def _notices(scene: Scene) -> Iterator[str]:
    traits, index = scene.head.traits, scene.view.index()
    if traits.derived_entities:
        yield f"These {scene.noun}s are groupings derived from a bounded scan, not keys or objects of the database."
    if not traits.declares_foreign_keys:
        yield "This engine has no foreign keys."
    elif not index.shows_keys and scene.view.entries:
        withheld = index.declares_keys or scene.head.server.withholds_foreign_keys
        yield "No foreign keys are visible to this role." if withheld else "This schema declares no foreign keys."
