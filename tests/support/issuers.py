"""An OIDC issuer on loopback, as far as a checker of its tokens sees it."""

import json
import ssl
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import jwt
from cryptography.hazmat.primitives.asymmetric import ec


class Issuer:
    """Like Kubernetes, it may have an `authority` of its own, and want a `bearer` token."""

    def __init__(self, authority=None, bearer=None):
        self.keys, self.fetches, self.down, self.discovery = {}, 0, False, {}
        self.add_key("first")
        issuer = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                issuer.fetches += self.path == "/keys"
                refused = issuer.down or self.headers["authorization"] != (bearer and f"Bearer {bearer}")
                self.send_response(403 if refused else 200)
                self.end_headers()
                self.wfile.write(json.dumps(issuer._document(self.path)).encode())

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        if authority:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            authority.ca.issue_cert("127.0.0.1").configure_cert(context)
            self._server.socket = context.wrap_socket(self._server.socket, server_side=True)
        self.url = f"{'https' if authority else 'http'}://127.0.0.1:{self._server.server_port}"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()

    def add_key(self, name):
        self.keys[name] = ec.generate_private_key(ec.SECP256R1())

    def claims(self, **changed):
        """A claim given as None is left out."""
        claims = {"iss": self.url, "aud": "assay", "sub": "ana", "exp": time.time() + 600, **changed}
        return {name: value for name, value in claims.items() if value is not None}

    def token(self, key="first", **changed):
        return self.signed(self.keys[key], "ES256", {"kid": key}, **changed)

    def signed(self, key, algorithm, headers, **changed):
        return jwt.encode(self.claims(**changed), key and jwt.Key.load(key, algorithm), algorithm, headers)

    def _document(self, path):
        if path != "/keys":
            return {"issuer": self.url, "jwks_uri": f"{self.url}/keys", **self.discovery}
        as_jwk = jwt.algorithms.ECAlgorithm.to_jwk
        return {"keys": [{**as_jwk(key.public_key(), as_dict=True), "kid": name} for name, key in self.keys.items()]}
