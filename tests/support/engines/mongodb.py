from functools import cache

from pymongo import MongoClient

from tests.support.loopback import ENCODED, PASSWORD, launch, scratch
from tests.support.programs import eventually, free_port, program


def start(*more):
    folder, port = scratch(), free_port()
    options = [f"--port={port}", "--bind_ip=127.0.0.1", "--nounixsocket", f"--dbpath={folder}", *more]
    options += ["--wiredTigerCacheSizeGB=0.25", "--setParameter=diagnosticDataCollectionEnabled=false"]
    launch([program("mongod"), *options], folder, port)
    return port


@cache
def port():
    """A replica set of one. `reader` may read and monitor, and `narrow` may only find in one collection."""
    key = scratch() / "key"
    key.write_text("onlyfortests")
    key.chmod(0o600)
    port = start("--replSet=tests", f"--keyFile={key}")
    with MongoClient("127.0.0.1", port, directConnection=True) as first:
        first.admin.command("replSetInitiate", {"_id": "tests", "members": [{"_id": 0, "host": f"127.0.0.1:{port}"}]})
        eventually(lambda: first.admin.command("hello")["isWritablePrimary"], 60)
        first.admin.command("createUser", "root", pwd=PASSWORD, roles=["root"])
    with MongoClient("127.0.0.1", port, username="root", password=PASSWORD) as root:
        root.admin.command("createUser", "reader", pwd=PASSWORD, roles=["readAnyDatabase", "clusterMonitor"])
        find = {"resource": {"db": "shop", "collection": "crate"}, "actions": ["find"]}
        root.admin.command("createRole", "finder", privileges=[find], roles=[])
        root.admin.command("createUser", "narrow", pwd=PASSWORD, roles=["finder"])
        root.shop.crate.insert_many([{"label": "drop zone", "qty": n, "size": {"width": n}} for n in range(4)])
    return port


def admin():
    return MongoClient("127.0.0.1", port(), username="root", password=PASSWORD)


def url(name="shop", user="reader", password=ENCODED):
    return f"mongodb://{user}:{password}@127.0.0.1:{port()}/{name}?authSource=admin"


def database(get):
    return url()


def wrong_password(get, password):
    return url(password=password)
