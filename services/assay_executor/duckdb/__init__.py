"""DuckDB, in worker processes that can be killed."""

import sys
from types import ModuleType

from assay_proto.v1.connection_pb2 import Traits

# The driver imports __main__. A worker has none when its parent has no script, as in a notebook or `python -c`.
sys.modules.setdefault("__main__", ModuleType("__main__"))

TRAITS = Traits(
    engine="DuckDB",
    language="DuckDB SQL",
    dialect="duckdb",
    entity_noun="table",
    runs_statements=True,
    declares_foreign_keys=True,
    inventory_method="read from the system catalog",
)
