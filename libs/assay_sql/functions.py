"""Which functions and settings a read may use."""

import json
from collections.abc import Iterable, Sequence
from fnmatch import fnmatchcase

from assay_proto.internal.v1.catalog_pb2 import FunctionFacts
from assay_proto.v1.result_pb2 import DENIAL_REASON_FUNCTION, DENIAL_REASON_HIDDEN, DENIAL_REASON_PROTECTED_CATALOG
from assay_sql.dialects import Dialect
from assay_sql.hiding import Hiding
from assay_sql.references import Denied, References
from assay_sql.restrictions import Catalog


def reached(found: References, functions: Iterable[FunctionFacts]) -> list[FunctionFacts]:
    """Every function that the statement could call: each overload, in any schema."""
    return [f for f in functions if f.behind or f.name in found.called or (f.unary and f.name in found.attributes)]


def check_functions(
    found: References,
    functions: Sequence[FunctionFacts],
    dialect: Dialect,
    connection: str,
    allowed: Sequence[str],
    denied: Sequence[str],
) -> None:
    """Raises Denied. The operator's lists come first, then the dialect's, then what the catalog says."""
    volatile = {function.name for function in functions if function.volatile and function.native}
    for name in sorted(found.called | {function.name for function in functions}):
        if _listed(name, denied):
            raise Denied(DENIAL_REASON_FUNCTION, f"{name}() is denied by connections.{connection}.deny_functions.")
        if _listed(name, allowed):
            continue
        if _listed(name, dialect.denied_functions):
            why = "it can reach what the gate cannot see"
        elif name in volatile and not _listed(name, dialect.harmless_functions):
            why = "the database marks it VOLATILE, and a read-only transaction does not contain what it does"
        elif name == dialect.setting_function and "" in found.settings:
            why = "the setting is not named by a plain string, and some settings hold secrets"
        else:
            continue
        entry = name if name.isidentifier() else json.dumps(name)
        line = f"An operator can allow it under connections.{connection} with `allow_functions: [{entry}]`."
        raise Denied(DENIAL_REASON_FUNCTION, f"{name}() is not allowed: {why}. {line}")


def check_settings(found: References, catalog: Catalog) -> None:
    for name in sorted(found.settings):
        if catalog.is_secret_setting(name):
            subject = "This includes a setting that" if name == "all" else f"The setting {name}"
            raise Denied(DENIAL_REASON_PROTECTED_CATALOG, f"{subject} is protected, since it may hold a secret.")


def check_results(functions: Sequence[FunctionFacts], catalog: Catalog, hiding: Hiding) -> None:
    """A function's body is out of sight, but its signature can show that it hands out something hidden."""
    for function in functions:
        if function.schema in catalog.dialect.system_schemas:
            continue
        rows = function.HasField("returns") and catalog.find(function.returns.schema, function.returns.name).restriction
        if rows or any(hiding.column(function.schema, function.name, output) for output in function.outputs):
            raise Denied(DENIAL_REASON_HIDDEN, f"{function.name}() returns columns that are hidden on this connection.")


def _listed(name: str, patterns: Iterable[str]) -> bool:
    """A schema in an entry is ignored, as calls are judged by name alone."""
    return any(fnmatchcase(name.lower(), pattern.lower().rpartition(".")[2]) for pattern in patterns)
