import duckdb

from tests.support.engines import SCRIPT

INSTEAD = {"SELECT * FROM crate WHERE qty > 15;": "SELECT qty FROM crate WHERE qty > 15;"}
WITHOUT = {
    "test_explain_takes_pasted_parameters": "DuckDB plans by the values",
}


def create_duckdb(path, script):
    with duckdb.connect(path) as connection:
        connection.execute(script)
    return str(path)


def database(get):
    return create_duckdb(get("tmp_path_factory").mktemp("conformance") / "data.duckdb", SCRIPT)
