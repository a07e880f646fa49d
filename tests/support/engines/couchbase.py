"""A stand-in written from the documentation of Couchbase's query service. It parses no SQL++."""

import re
from functools import cache

from tests.support.loopback import StandIn

SOURCES = {
    "system:keyspaces": [
        {"name": "my.shop", "path": "default:my.shop"},
        {"name": "other", "path": "default:other"},
        *(
            {"bucket": "my.shop", "scope": scope, "name": name, "path": f"default:my.shop.{scope}.{name}"}
            for scope, name in [("stock", "crate"), ("stock", "unindexed"), ("_system", "_query")]
        ),
    ],
    "system:indexes": [
        {"name": "#primary", "keyspace_id": "my.shop", "is_primary": True, "index_key": []},
        {"name": "by_qty", "bucket_id": "my.shop", "scope_id": "stock", "keyspace_id": "crate", "index_key": ["`qty`"]},
        {"name": "#primary", "keyspace_id": "other", "is_primary": True, "index_key": []},
    ],
    "`my.shop`": [7, {"kind": "memo"}],
    "`other`": [],
    "`my.shop`.`stock`.`crate`": [{"label": "drop zone", "qty": n, "size": {"width": n}} for n in range(4)],
}


def refusal(status, code, message):
    return status, {"requestID": "1", "errors": [{"code": code, "msg": message}], "status": "fatal"}


def answer(request):
    if not request.logged_in():
        return refusal(401, 10000, "Unable to authorize user.")
    assert (request.command, request.route) == ("POST", "/query/service")
    source = re.search(r"FROM (\S+)", request.body["statement"])
    if source and source[1] not in SOURCES:
        return refusal(404, 4000, f"No index available on keyspace {source[1]} that matches your query.")
    return 200, {"requestID": "1", "results": SOURCES[source[1]] if source else ["7.6.2"], "status": "success"}


@cache
def server():
    return StandIn(answer)


def database(get):
    return server().url("couchbase") + "/my.shop"


def wrong_password(get, password):
    return server().url("couchbase", password)
