from tests.support.engines import SCRIPT


def database(get):
    return get("postgres").create_database(SCRIPT + "ANALYZE big")
