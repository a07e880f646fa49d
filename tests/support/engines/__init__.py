"""One module for each engine, named for its first scheme, which the conformance suite finds here.

database(get) -> str   makes the suite's tables, at least `crate`, and gives the address; `get` fetches a fixture
INSTEAD                optional: a statement of the suite -> the same in this engine's SQL, or None if it has none
WITHOUT                optional: the name of a test or "*" -> why it cannot apply
wrong_password(get, password) -> str   optional: the address with this percent-encoded password, which is refused
"""

from importlib import import_module
from importlib.util import find_spec

from assay_executor.addresses import ENGINES
from tests.support.databases import CRATES

SCRIPT = f"""{CRATES}
CREATE TABLE "Odd ""100%" (secret text, n int);
INSERT INTO "Odd ""100%" VALUES ('s', 1), ('t', 1), ('u', NULL);
CREATE TABLE big AS WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 150000)
    SELECT i, CASE WHEN i <= 110000 THEN 1 END AS early FROM n;
CREATE VIEW big_view AS SELECT i FROM big;
"""
_addresses = {}


def address_of(module, request):
    """Of a database that tests share, and so leave as it is."""
    if module not in _addresses:
        _addresses[module] = module.database(request.getfixturevalue)
    return _addresses[module]


def applies(module, test):
    return getattr(module, "WITHOUT", {}).keys().isdisjoint(["*", test.__name__])


def supported():
    """Each engine's row and its module."""
    names = [(row, f"{__name__}.{row.schemes[0]}") for row in ENGINES]
    return [(row, import_module(name)) for row, name in names if find_spec(name) and find_spec(row.package)]
