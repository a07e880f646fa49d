"""A real Kubernetes API server and its etcd, on loopback. It has no nodes and no controllers."""

import base64
import json
import secrets
import ssl
import subprocess
from contextlib import ExitStack, contextmanager, suppress

import httpx
import trustme

from tests.support.charts import CHART, helm
from tests.support.programs import eventually, free_port, program


class Cluster:
    def __init__(self, folder):
        self.url = f"https://127.0.0.1:{free_port()}"
        self.kubeconfig = folder / "kubeconfig"
        self._folder = folder
        self._stack = ExitStack()

    def __enter__(self):
        folder, token, authority = self._folder, secrets.token_hex(), trustme.CA()
        self.authority = authority.cert_pem.bytes()
        authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(folder / "server.pem")
        trustme.CA(key_type=trustme.KeyType.RSA).private_key_pem.write_to_path(folder / "accounts.key")
        (folder / "tokens.csv").write_text(f"{token},admin,admin,system:masters\n")
        self._write_kubeconfig(token)
        etcd, peer = (f"http://127.0.0.1:{free_port()}" for _ in range(2))
        with ExitStack() as stack:
            trust = ssl.create_default_context(cadata=self.authority.decode())
            headers = {"authorization": f"Bearer {token}"}
            self.api = httpx.Client(base_url=self.url, verify=trust, headers=headers, timeout=60, trust_env=False)
            stack.enter_context(self.api)
            etcd_flags = {
                "listen-client-urls": etcd,
                "advertise-client-urls": etcd,
                "listen-peer-urls": peer,
                "unsafe-no-fsync": "true",
            }
            stack.enter_context(self._started("etcd", etcd_flags))
            self._server = stack.enter_context(self._started("kube-apiserver", self._server_flags(etcd)))
            eventually(self._is_ready, 180)
            self._stack = stack.pop_all()
        return self

    def __exit__(self, *_):
        self._stack.close()

    def _server_flags(self, etcd):
        return {
            "etcd-servers": etcd,
            "bind-address": "127.0.0.1",
            "advertise-address": "127.0.0.1",
            "secure-port": self.url.rpartition(":")[2],
            "endpoint-reconciler-type": "none",
            "service-cluster-ip-range": "10.0.0.0/24",
            "tls-cert-file": "server.pem",
            "tls-private-key-file": "server.pem",
            "token-auth-file": "tokens.csv",
            "authorization-mode": "RBAC",
            "service-account-issuer": "https://kubernetes.default.svc.cluster.local",
            "service-account-key-file": "accounts.key",
            "service-account-signing-key-file": "accounts.key",
        }

    def _write_kubeconfig(self, token):
        cluster = {"server": self.url, "certificate-authority-data": base64.b64encode(self.authority).decode()}
        kubeconfig = {
            "clusters": [{"name": "test", "cluster": cluster}],
            "users": [{"name": "test", "user": {"token": token}}],
            "contexts": [{"name": "test", "context": {"cluster": "test", "user": "test"}}],
            "current-context": "test",
        }
        self.kubeconfig.touch(0o600)
        self.kubeconfig.write_text(json.dumps(kubeconfig))

    @contextmanager
    def _started(self, name, flags):
        command = [program(name), *(f"--{flag}={value}" for flag, value in flags.items())]
        with (
            (self._folder / f"{name}.log").open("w") as log,
            subprocess.Popen(command, cwd=self._folder, env={}, stdout=log, stderr=log) as process,
        ):
            try:
                yield process
            finally:
                process.kill()

    def _is_ready(self):
        assert self._server.poll() is None, (self._folder / "kube-apiserver.log").read_text()[-2000:]
        with suppress(httpx.TransportError):
            return self.api.get("/readyz").is_success

    def create(self, path, body):
        response = self.api.post(path, json=body, params={"fieldValidation": "Strict"})
        assert response.is_success, response.text
        return response.json()

    def admit_kind(self, group, kind):
        """Stands in for an operator's definition of a kind, and checks none of its fields."""
        name, plural = f"{kind.lower()}s.{group}", f"{kind.lower()}s"
        schema = {"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": True}}
        versions = [{"name": "v1", "served": True, "storage": True, "schema": schema}]
        spec = {"group": group, "scope": "Namespaced", "names": {"kind": kind, "plural": plural}, "versions": versions}
        self.create(
            "/apis/apiextensions.k8s.io/v1/customresourcedefinitions", {"metadata": {"name": name}, "spec": spec}
        )
        eventually(lambda: self.api.get(f"/apis/{group}/v1/{plural}").is_success)


class Namespace:
    """A new one, held to the restricted level, for a release called assay."""

    def __init__(self, cluster):
        self.cluster, self.name = cluster, f"test-{secrets.token_hex(4)}"
        labels = {f"pod-security.kubernetes.io/{mode}": "restricted" for mode in ("enforce", "warn")}
        cluster.create("/api/v1/namespaces", {"metadata": {"name": self.name, "labels": labels}})
        self.create("configmaps", "kube-root-ca.crt", data={"ca.crt": cluster.authority.decode()})

    def helm(self, *arguments, **options):
        return helm(*arguments, f"--namespace={self.name}", kubeconfig=self.cluster.kubeconfig, **options)

    def deploy(self, *scenarios, **values):
        return self.helm("upgrade", "--install", "assay", CHART, scenarios=("minimal", *scenarios), values=values)

    def path(self, kind):
        return f"/{'apis/apps' if kind == 'deployments' else 'api'}/v1/namespaces/{self.name}/{kind}"

    def create(self, kind, name, **body):
        return self.cluster.create(self.path(kind), {"metadata": {"name": name}, **body})

    def all(self, kind):
        items = self.cluster.api.get(self.path(kind)).raise_for_status().json()["items"]
        return {item["metadata"]["name"]: item for item in items}

    def secrets(self):
        """Decoded, and without Helm's own."""
        return {
            name: {key: base64.b64decode(value).decode() for key, value in secret["data"].items()}
            for name, secret in self.all("secrets").items()
            if not secret["type"].startswith("helm.sh")
        }

    def token(self, account, *audiences):
        path = f"{self.path('serviceaccounts')}/{account}/token"
        return self.cluster.create(path, {"spec": {"audiences": audiences}})["status"]["token"]
