"""Decides which of the rows that a claim names each figure is said of."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from assay_orchestrator.checking.figures import Figure
from assay_orchestrator.checking.mentions import Mention

_PAUSE = re.compile(r"[,;] |\. |\n| (?:and|but|while|whereas|\u2014) ")
_STOP = re.compile(r"; |\. |\n")
_LIST = re.compile(r"(?:,|,? and|,? &) (?:the )?")
_LINK = re.compile(r"(?:\b(?:in|for|from|on|at|during|by|of|to) (?:the )?|\(|^ )$")
_CONTRAST = re.compile(
    r"\b(?:ahead|than|behind|above|below|against|versus|vs|compared|beat\w*|exceed\w*|lead\w*|up|down|follow\w*)\b"
)
# The figure is of a row that the claim does not name.
_ELSEWHERE = re.compile(
    r"\b(?:next|following|previous|prior|earlier|before|rest|others?|remaining|runner-up|else|beyond|no one)\b"
)
# "Up 5% on May" is not said of May.
_BASELINE = re.compile(r"(?: \w+)? (?:on|from|over|since|than(?: in)?) (?=\D)")
# "(5.0% against 4.2%)" is of the rows named before it, in either order.
_SCORE = re.compile(r"(?:\(|: )\W?\d\S*(?: \w+)? (?:vs\.?|versus|against|to) \W?\d")
_AGAINST = re.compile(r"\b(?:versus|vs\.?|against|compared (?:with|to)) (?:just |only |about )?$")


class Attachment(NamedTuple):
    distance: int
    near: bool  # in the figure's own clause
    groups: tuple[frozenset[int], ...]  # the rows of each name


class Subject(NamedTuple):
    """The rows that a figure may come from."""

    rows: frozenset[int]
    near: bool
    # For "France and Brazil each have 35": the figure must be in a row of every group.
    each: tuple[frozenset[int], ...] = ()


def subject_of(figure: Figure, text: str, mentions: Sequence[Mention], measures: Sequence[Figure]) -> Subject | None:
    """None where the claim names no row for it. `measures` are the figures that do not name rows themselves."""
    own = {mention.kind for mention in mentions if mention.start <= figure.start < mention.end}
    if figure.direction and (baseline := _BASELINE.match(text, figure.end)):
        mentions = [each for each in mentions if each.start != baseline.end()]
    kinds = {mention.kind for mention in mentions} - own
    found = (
        _attach(figure, text, [each for each in mentions if each.kind == kind], measures) for kind in sorted(kinds)
    )
    subject = None
    for attachment in sorted(filter(None, found), key=lambda each: (not each.near, each.distance)):
        rows = frozenset[int]().union(*attachment.groups)
        if subject is None:
            shared = re.search(r"\b(?:each|both|tied?)\b", _clause(figure, text))
            subject = Subject(rows, attachment.near, attachment.groups if shared else ())
        # A name from another clause may belong to another subject: "Mary (Canada) spent 5, Bob 4".
        elif attachment.near or subject.rows & rows:
            subject = subject._replace(rows=subject.rows & rows)
    return subject


def _attach(figure: Figure, text: str, mentions: list[Mention], measures: Sequence[Figure]) -> Attachment | None:
    def between(start: int, end: int) -> list[Figure]:
        return [each for each in measures if start <= each.start < end]

    def to(*named: Mention, near: bool) -> Attachment:
        distance = min(max(each.start - figure.end, figure.start - each.end) for each in named)
        return Attachment(distance, near, tuple(each.rows for each in named))

    run = [each for each in mentions if each.end <= figure.start]
    while len(run) > 1 and any(between(a.end, b.start) for a, b in pairwise(run)):
        run.pop(0)  # those before already have their figures
    following = next((each for each in mentions if each.start >= figure.end), None)
    behind = text[run[-1].end : figure.start] if run else ". "
    near = not _PAUSE.search(behind)

    if following and not between(figure.end, following.start):
        ahead = text[figure.end : following.start]
        linked = not _PAUSE.search(ahead) and not _CONTRAST.search(ahead) and (not near or _LINK.search(ahead))
        owns_next = text.startswith(("'s", "\u2019s", ":", " ("), following.end) or between(
            following.end, following.end + 2
        )
        if linked:
            end = figure.end + len(_CONTRAST.split(_PAUSE.split(text[figure.end :])[0])[0])
            # "93 owned vehicles are in repair" may be of either row.
            rest = [each for each in mentions if following.end <= each.start < end and not between(figure.end, end)]
            return to(following, *rest, *(run if owns_next else ()), near=True)
    contrasted = _AGAINST.search(figure.before) or (mentions[0].kind < 0 and figure.before.endswith("from "))
    if contrasted or (not near and _ELSEWHERE.search(_clause(figure, text))):
        return None
    if following and _STOP.search(behind) and not _STOP.search(text, figure.end, following.start):
        return None if _CONTRAST.search(text, figure.end, following.start) else to(following, near=False)
    if not run:
        return None
    if any(each.start() <= figure.start < each.end() for each in _SCORE.finditer(text)):
        return to(*(each for each in mentions if each.end <= figure.start), near=False)

    listed = run[-1:]
    for earlier in reversed(run[:-1]):
        if not _LIST.fullmatch(text, earlier.end, listed[0].start):
            break
        listed.insert(0, earlier)
    figures = between(run[-1].end, following.start if following else len(text))
    alike = [each for each in figures if _form(each) == _form(figure)]
    if len(listed) > 1 and len(alike) == len(listed) and figure in alike:
        return to(listed[alike.index(figure)], near=near)  # "A and B had 1 and 2"
    if near and len(alike) < len(run):
        run = [each for each in run if each in listed or not _PAUSE.search(text, each.end, figure.start)]
    return to(*run, near=near)


def _form(figure: Figure) -> object:
    return figure.number and (figure.number.unit.dimension, figure.number.money, figure.number.ordinal)


def _clause(figure: Figure, text: str) -> str:
    return f"{_PAUSE.split(text[: figure.start])[-1]} {_PAUSE.split(text[figure.end :])[0]}".lower()
