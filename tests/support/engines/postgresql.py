from tests.support.engines import SCRIPT
from tests.support.postgres import execute


def database(get):
    return get("postgres").create_database(SCRIPT + "ANALYZE big")


def wrong_password(get, password):
    execute(get("postgres").url(), "CREATE ROLE locked_out LOGIN PASSWORD 'right' IN ROLE with_password")
    return get("postgres").url(user=f"locked_out:{password}")
