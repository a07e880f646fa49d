"""Asks for a statement's plan, estimated or measured, in the form that each product's users know."""

from assay_executor.engine import ActionFailed, lacking
from assay_executor.mysql.fetch import require_read, text_rows
from assay_executor.mysql.link import Link
from assay_executor.rows import collect
from assay_proto.internal.v1.action_pb2 import Explain
from assay_proto.v1.result_pb2 import FAILURE_KIND_OTHER, Column, Result
from assay_sql.dialects.mysql import MYSQL
from assay_sql.tokens import tokenize

_ESTIMATED = "Estimates: the statement was not run. `rows` are read for each row of the tables above."
_MEASURED = "Measured by running the statement."


def explain_statement(link: Link, explain: Explain) -> Result:
    statement = explain.statement
    require_read(statement)
    if explain.hypothetical_indexes:
        raise lacking("price an index that does not exist")
    if any(token.text == "?" for token in tokenize(statement, MYSQL)):
        message = "This engine cannot plan a statement with parameters. Put typical values in their place."
        raise ActionFailed(FAILURE_KIND_OTHER, message)
    if not explain.analyze:
        return collect(*text_rows(link, f"EXPLAIN FORMAT=TRADITIONAL {statement}"), link.limits, [_ESTIMATED])
    if link.mariadb:
        note = f"{_MEASURED} r_rows were read in each loop, and r_filtered percent of them were kept."
        return collect(*text_rows(link, f"ANALYZE FORMAT=TRADITIONAL {statement}"), link.limits, [note])
    [(tree,)] = link.query(f"EXPLAIN ANALYZE FORMAT=TREE {statement}")
    note = f"{_MEASURED} Rows and milliseconds are per loop, and include the steps below."
    return collect([Column(name="step", type="text")], ([step] for step in tree.splitlines()), link.limits, [note])
