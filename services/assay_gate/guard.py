"""Judges what a call would do to the database: first by its text, then by what the live catalog says of its names.

Text is parsed only in workers, which alone import sqlglot. A worker that hangs or crashes is a denial.
"""

import hashlib
from collections.abc import Hashable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from cachetools import LRUCache

from assay_proto.internal.v1.action_pb2 import Action
from assay_proto.internal.v1.catalog_pb2 import CatalogFacts, CatalogNames
from assay_proto.internal.v1.executor_service_pb2 import Go
from assay_proto.v1 import result_pb2
from assay_proto.v1.result_pb2 import Denial, Failure
from assay_runtime.isolation import WorkerDied, isolated, parsed
from assay_runtime.limits import MAX_STATEMENT_BYTES
from assay_runtime.settings.connection import ConnectionSettings
from assay_sql.dialects import DIALECTS
from assay_sql.functions import check_functions, check_results, check_settings, reached
from assay_sql.hiding import Hiding
from assay_sql.references import Denied, Malformed, References
from assay_sql.restrictions import Catalog
from assay_sql.tokens import fold

if TYPE_CHECKING:
    from assay_sql.outline import Outline

# About twice what a dense statement of the largest size takes.
CPU_SECONDS = 4.0

_TOO_LARGE = Denial(
    reason=result_pb2.DENIAL_REASON_TOO_LARGE, message=f"A statement may be at most {MAX_STATEMENT_BYTES:,} bytes."
)
_TOO_INTRICATE = Denial(
    reason=result_pb2.DENIAL_REASON_NOT_UNDERSTOOD,
    message="The gate could not analyze this statement within its limits, so it is not allowed.",
)


@dataclass(frozen=True)
class Inspection:
    refusal: Denial | Failure | None = None
    fingerprint: str = ""
    references: References = References()  # noqa: RUF009

    @property
    def names(self) -> CatalogNames | None:
        return self.references.names()


# Both are pure functions of their keys, so no entry goes stale.
_inspections: LRUCache[Hashable, Inspection] = LRUCache(2048)
_verdicts: LRUCache[Hashable, Denial | Go] = LRUCache(2048)


async def inspect(action: Action, dialect: str) -> Inspection:
    """What the text alone shows. It never raises for bad input."""
    digest = _digest(action.SerializeToString())
    if action.HasField("profile"):
        names = frozenset([(action.profile.schema, action.profile.name)])
        if "\0" in action.profile.schema + action.profile.name:
            return Inspection(_syntax("A table's name cannot hold a NUL character."), digest)
        return Inspection(None, digest, References(relations=names))
    if not (texts := _texts(action)):
        return Inspection(None, digest)
    if sum(len(text.encode()) for text in texts) > MAX_STATEMENT_BYTES:
        return Inspection(_TOO_LARGE, digest)
    if (inspection := _inspections.get((digest, dialect))) is None:
        try:
            inspection = await parsed(_inspect, texts[0], texts[1:], _manner(action), dialect, cpu_seconds=CPU_SECONDS)
        except (WorkerDied, RecursionError):
            return Inspection(_TOO_INTRICATE, digest)
        _inspections[digest, dialect] = inspection
    return inspection


async def judge(
    action: Action, inspection: Inspection, facts: CatalogFacts, dialect: str, name: str, settings: ConnectionSettings
) -> Denial | Go:
    """The verdict on an action that `inspect` did not refuse, given the facts for its names."""
    if not _texts(action) and not action.HasField("profile"):
        return Go()
    policy = (settings.hide, settings.show, settings.allow_functions, settings.deny_functions)
    key = (_digest(action.SerializeToString()), _digest(facts.SerializeToString()), dialect, name, policy)
    if (verdict := _verdicts.get(key)) is None:
        try:
            verdict = await _judge(action, inspection.references, facts, dialect, name, settings)
        except Denied as denied:
            verdict = Denial(reason=denied.reason, message=denied.message)
        except (WorkerDied, RecursionError):
            return _TOO_INTRICATE
        _verdicts[key] = verdict
    return verdict


async def _judge(
    action: Action, found: References, facts: CatalogFacts, dialect: str, name: str, settings: ConnectionSettings
) -> Go:
    rules, hiding = DIALECTS[dialect], Hiding(settings.hide, settings.show)
    catalog, functions = Catalog(facts, hiding, rules), reached(found, facts.functions)
    check_functions(found, functions, rules, name, settings.allow_functions, settings.deny_functions)
    check_settings(found, catalog)
    check_results(functions, catalog, hiding)
    if not catalog.restricts(found.relations):
        return Go()
    return await isolated(_judge_restricted, action, found, facts, dialect, hiding, cpu_seconds=CPU_SECONDS)


def _inspect(statement: str, indexes: list[str], manner: str, dialect: str) -> Inspection:
    from assay_sql.classify import fingerprint
    from assay_sql.naming import references

    mark = _digest(repr([manner, *(fingerprint(text, dialect) for text in [statement, *indexes])]).encode())
    found = References()
    try:
        for read in _outlines([statement, *indexes], dialect):
            found |= references(read, DIALECTS[dialect])
    except Denied as denied:
        return Inspection(Denial(reason=denied.reason, message=denied.message), mark)
    except Malformed as error:
        return Inspection(_syntax(str(error)), mark)
    return Inspection(None, mark, found)


def _judge_restricted(action: Action, found: References, facts: CatalogFacts, dialect: str, hiding: Hiding) -> Go:
    from assay_sql.exposure import check_exposure, restrict_views

    catalog = Catalog(facts, hiding, DIALECTS[dialect])
    restrict_views(catalog)
    if action.HasField("profile"):
        return _profile(catalog, action.profile.schema, action.profile.name)
    check_results(reached(found, facts.functions), catalog, hiding)  # again, now that views are known
    for read in _outlines(_texts(action), dialect):
        check_exposure(read, catalog, frozenset(function.name for function in facts.functions if function.unary))
    return Go()


def _profile(catalog: Catalog, schema: str, name: str) -> Go:
    relation = catalog.find(schema, name)
    if not (restriction := relation.restriction):
        return Go()
    if restriction.protected or not restriction.columns:
        raise relation.denial("A profile would include it.")
    names = (column.name for column in relation.facts.columns if not column.implicit)
    return Go(hidden_columns=[name for name in names if fold(name, catalog.dialect) in restriction.columns])


def _texts(action: Action) -> list[str]:
    if action.HasField("explain"):
        return [action.explain.statement, *action.explain.hypothetical_indexes]
    return [action.read.statement] if action.HasField("read") else []


def _manner(action: Action) -> str:
    return "analyze" if action.explain.analyze else str(action.WhichOneof("kind"))


def _outlines(texts: list[str], dialect: str) -> "list[Outline]":
    from assay_sql.classify import classify, classify_index

    statement, *indexes = texts
    return [classify(statement, dialect), *(classify_index(index, dialect) for index in indexes)]


def _syntax(message: str) -> Failure:
    return Failure(outcome=result_pb2.OUTCOME_FAILED, kind=result_pb2.FAILURE_KIND_SYNTAX, message=message)


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()
