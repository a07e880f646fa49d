"""Filters and pages that live in a link, so that it can be shared."""

from collections.abc import AsyncGenerator
from contextlib import aclosing
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlencode

from starlette.exceptions import HTTPException

from assay.phrases import ProtoEnum, word
from assay_console.visit import Visit

PAGE_SIZE = 50
# A page is reached by reading those before it.
_LAST_PAGE = 200


@dataclass(frozen=True)
class Page[Item]:
    items: list[Item]
    # Links, empty where there is no such page.
    newer: str
    older: str


def choices(enum: ProtoEnum) -> dict[str, int]:
    return {word(enum, value): value for value in enum.DESCRIPTOR.values_by_number}


def chosen(visit: Visit, name: str, enum: ProtoEnum) -> Any:
    known = choices(enum)
    if visit[name] not in known:
        raise HTTPException(400, f"{name} must be one of: {', '.join(filter(None, known))}.")
    return known[visit[name]]


def whole_number(name: str, text: str, most: int) -> int:
    if not (text.isdecimal() and len(text) <= len(str(most)) and int(text) <= most):
        raise HTTPException(400, f"{name} must be a whole number, and at most {most:,}.")
    return int(text)


async def paged[Item](visit: Visit, source: AsyncGenerator[Item]) -> Page[Item]:
    number = max(whole_number("page", visit["page"] or "1", _LAST_PAGE), 1)
    items = (await first(source, number * PAGE_SIZE + 1))[(number - 1) * PAGE_SIZE :]

    def link(page: int) -> str:
        return "?" + urlencode({**visit.request.query_params, "page": page})

    return Page(
        items[:PAGE_SIZE], link(number - 1) if number > 1 else "", link(number + 1) if items[PAGE_SIZE:] else ""
    )


async def first[Item](source: AsyncGenerator[Item], count: int) -> list[Item]:
    items = []
    async with aclosing(source):
        async for item in source:
            items.append(item)
            if len(items) == count:
                break
    return items
