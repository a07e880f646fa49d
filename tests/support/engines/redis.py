from functools import cache

from redis import Redis

from tests.support.loopback import ENCODED, PASSWORD, launch, scratch
from tests.support.programs import free_port, program


def start(*options):
    folder, port = scratch(), free_port()
    settings = ["--bind", "127.0.0.1", "--port", str(port), "--dir", folder, "--save", "", *options]
    launch([program("redis-server"), *settings], folder, port)
    return port


@cache
def port():
    """`reader` has the commands that the docs ask for, and no other."""
    port = start("--repl-diskless-sync-delay", "0")
    commands = ["+scan", "+type", "+hrandfield", "+select", "+info", "+client|list"]
    with Redis("127.0.0.1", port) as admin:
        admin.execute_command("ACL", "SETUSER", "reader", "on", f">{PASSWORD}", "~*", *commands)
        admin.execute_command("ACL", "SETUSER", "scanner", "on", f">{PASSWORD}", "~*", "+scan", "+select")
        for number in range(4):
            admin.hset(f"crate:{number}", mapping={"label": "drop zone", "qty": number})
    return port


def admin(number=0):
    return Redis("127.0.0.1", port(), number)


def url(number=0, user="reader", password=ENCODED):
    return f"redis://{user}:{password}@127.0.0.1:{port()}/{number}"


def database(get):
    return url()


def wrong_password(get, password):
    return url(password=password)
