from tests.support.databases import create_sqlite
from tests.support.engines import SCRIPT


def database(get):
    return create_sqlite(get("tmp_path_factory").mktemp("conformance") / "data.sqlite", SCRIPT)
