"""Servers on loopback ports: real ones that last as long as the test process, and HTTP stand-ins."""

import atexit
import json
import shutil
import socket
import subprocess
import tempfile
import threading
from base64 import b64encode
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qsl, quote, urlsplit

from tests.support.programs import ROOT, eventually, unprivileged

PASSWORD = "k@7/x#q+%z"
ENCODED = quote(PASSWORD, safe="")


def scratch():
    """A folder that a server which is not root can write in."""
    folder = Path(tempfile.mkdtemp(prefix="assay-server-"))
    if user := unprivileged().get("user"):
        shutil.chown(folder, user)
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return folder


def launch(command, folder, port, **options):
    with (folder / "log").open("w") as log:
        process = subprocess.Popen(command, stdout=log, stderr=log, **{"cwd": ROOT, **options})
    atexit.register(lambda: (process.kill(), process.wait()))

    def listens():
        assert process.poll() is None, (folder / "log").read_text()[-2000:]
        with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
            return True

    eventually(listens, 120)


class Handler(BaseHTTPRequestHandler):
    """Has `route`, `parameters` and a JSON `body`, for an answer function to look at."""

    def logged_in(self):
        return self.headers["Authorization"] == "Basic " + b64encode(f"reader:{PASSWORD}".encode()).decode()

    def do_POST(self):
        url, content = urlsplit(self.path), self.rfile.read(int(self.headers["Content-Length"] or 0))
        self.route, self.parameters, self.body = url.path, dict(parse_qsl(url.query)), json.loads(content or "null")
        self.server.requests.append(self)
        status, reply, *headers = self.server.answer(self)
        reply = reply if isinstance(reply, bytes) else json.dumps(reply).encode()
        with suppress(OSError):  # the client may have given up
            self.send_response(status)
            for name, value in [("Content-Length", len(reply)), *headers]:
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(reply)

    def do_GET(self):
        self.do_POST()

    def log_message(self, *_):
        pass


class StandIn(ThreadingHTTPServer):
    """`answer(request)` gives a status, a body and any headers."""

    def __init__(self, answer, port=0, tls=None):
        super().__init__(("127.0.0.1", port), Handler)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.answer, self.requests = answer, []
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()

    def url(self, scheme, password=ENCODED):
        return f"{scheme}://reader:{password}@127.0.0.1:{self.server_port}"

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()
