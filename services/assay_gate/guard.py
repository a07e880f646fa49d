"""Judges what a call would do to the database: first by its text, then by what the live catalog says of its names.

Text is parsed only in workers. A worker that hangs or crashes is a denial.
"""

from collections.abc import Hashable

from cachetools import LRUCache

from assay_gate.inspection import Inspection, digest_of, inspect_texts, judge_restricted, syntax_failure, texts_of
from assay_proto.internal.v1.action_pb2 import Action
from assay_proto.internal.v1.catalog_pb2 import CatalogFacts
from assay_proto.internal.v1.executor_service_pb2 import Go
from assay_proto.v1 import result_pb2
from assay_proto.v1.result_pb2 import Denial
from assay_runtime.isolation import WorkerDied, isolated, parsed
from assay_runtime.limits import MAX_STATEMENT_BYTES
from assay_runtime.settings.connection import ConnectionSettings
from assay_sql.dialects import DIALECTS
from assay_sql.functions import check_functions, check_results, check_settings, reached
from assay_sql.hiding import Hiding
from assay_sql.references import Denied, References
from assay_sql.restrictions import Catalog

# About twice what a dense statement of the largest size takes.
CPU_SECONDS = 4.0

_TOO_LARGE = Denial(
    reason=result_pb2.DENIAL_REASON_TOO_LARGE, message=f"A statement may be at most {MAX_STATEMENT_BYTES:,} bytes."
)
_TOO_INTRICATE = Denial(
    reason=result_pb2.DENIAL_REASON_NOT_UNDERSTOOD,
    message="The gate could not analyze this statement within its limits, so it is not allowed.",
)


# Both are pure functions of their keys, so no entry goes stale.
_inspections: LRUCache[Hashable, Inspection] = LRUCache(2048)
_verdicts: LRUCache[Hashable, Denial | Go] = LRUCache(2048)


async def inspect(action: Action, dialect: str) -> Inspection:
    """What the text alone shows. It never raises for bad input."""
    digest = digest_of(action.SerializeToString())
    if action.HasField("profile"):
        names = frozenset([(action.profile.schema, action.profile.name)])
        if "\0" in action.profile.schema + action.profile.name:
            return Inspection(syntax_failure("A table's name cannot hold a NUL character."), digest)
        return Inspection(None, digest, References(relations=names))
    if not (texts := texts_of(action)):
        return Inspection(None, digest)
    if sum(len(text.encode()) for text in texts) > MAX_STATEMENT_BYTES:
        return Inspection(_TOO_LARGE, digest)
    if (inspection := _inspections.get((digest, dialect))) is None:
        try:
            inspection = await parsed(
                inspect_texts, texts[0], texts[1:], _manner(action), dialect, cpu_seconds=CPU_SECONDS
            )
        except WorkerDied, RecursionError:
            return Inspection(_TOO_INTRICATE, digest)
        _inspections[digest, dialect] = inspection
    return inspection


async def judge(
    action: Action, inspection: Inspection, facts: CatalogFacts, dialect: str, name: str, settings: ConnectionSettings
) -> Denial | Go:
    """The verdict on an action that `inspect` did not refuse, given the facts for its names."""
    if not texts_of(action) and not action.HasField("profile"):
        return Go()
    policy = (settings.hide, settings.show, settings.allow_functions, settings.deny_functions)
    key = (digest_of(action.SerializeToString()), digest_of(facts.SerializeToString()), dialect, name, policy)
    if (verdict := _verdicts.get(key)) is None:
        try:
            verdict = await _judge(action, inspection.references, facts, dialect, name, settings)
        except Denied as denied:
            verdict = Denial(reason=denied.reason, message=denied.message)
        except WorkerDied, RecursionError:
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
    return await isolated(judge_restricted, action, found, facts, dialect, hiding, cpu_seconds=CPU_SECONDS)


def _manner(action: Action) -> str:
    return "analyze" if action.explain.analyze else str(action.WhichOneof("kind"))
