"""The part of the guard that parses. It runs in workers, which alone import sqlglot, and import little else."""

import hashlib
from dataclasses import dataclass
from typing import TYPE_CHECKING

from assay_proto.internal.v1.action_pb2 import Action
from assay_proto.internal.v1.catalog_pb2 import CatalogFacts, CatalogNames
from assay_proto.internal.v1.executor_service_pb2 import Go
from assay_proto.v1 import result_pb2
from assay_proto.v1.result_pb2 import Denial, Failure
from assay_sql.dialects import DIALECTS
from assay_sql.functions import check_results, reached
from assay_sql.hiding import Hiding
from assay_sql.references import Denied, Malformed, References
from assay_sql.restrictions import Catalog
from assay_sql.tokens import fold

if TYPE_CHECKING:
    from assay_sql.outline import Outline


@dataclass(frozen=True)
class Inspection:
    refusal: Denial | Failure | None = None
    fingerprint: str = ""
    references: References = References()  # noqa: RUF009

    @property
    def names(self) -> CatalogNames | None:
        return self.references.names()


def inspect_texts(statement: str, indexes: list[str], manner: str, dialect: str) -> Inspection:
    from assay_sql.classify import fingerprint
    from assay_sql.naming import references

    mark = digest_of(repr([manner, *(fingerprint(text, dialect) for text in [statement, *indexes])]).encode())
    found = References()
    try:
        for read in _outlines([statement, *indexes], dialect):
            found |= references(read, DIALECTS[dialect])
    except Denied as denied:
        return Inspection(Denial(reason=denied.reason, message=denied.message), mark)
    except Malformed as error:
        return Inspection(syntax_failure(str(error)), mark)
    return Inspection(None, mark, found)


def judge_restricted(action: Action, found: References, facts: CatalogFacts, dialect: str, hiding: Hiding) -> Go:
    from assay_sql.exposure import check_exposure, restrict_views

    catalog = Catalog(facts, hiding, DIALECTS[dialect])
    restrict_views(catalog)
    if action.HasField("profile"):
        return _profile(catalog, action.profile.schema, action.profile.name)
    check_results(reached(found, facts.functions), catalog, hiding)  # again, now that views are known
    for read in _outlines(texts_of(action), dialect):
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


def texts_of(action: Action) -> list[str]:
    if action.HasField("explain"):
        return [action.explain.statement, *action.explain.hypothetical_indexes]
    return [action.read.statement] if action.HasField("read") else []


def _outlines(texts: list[str], dialect: str) -> list[Outline]:
    from assay_sql.classify import classify, classify_index

    statement, *indexes = texts
    return [classify(statement, dialect), *(classify_index(index, dialect) for index in indexes)]


def syntax_failure(message: str) -> Failure:
    return Failure(outcome=result_pb2.OUTCOME_FAILED, kind=result_pb2.FAILURE_KIND_SYNTAX, message=message)


def digest_of(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()
