"""Stands in for kubelet and the cluster's DNS: a release's pods as processes, each on a loopback address of its own.

Commands, variables and files come from the API server. Only the root folder, the address to bind and the DNS server's
address are changed.
"""

import os
import random
import socketserver
import ssl
import subprocess
import threading
from contextlib import suppress

import dns.message
import dns.rdatatype
import dns.rrset
import grpc
import httpx
from grpc_health.v1.health_pb2 import HealthCheckRequest, HealthCheckResponse
from grpc_health.v1.health_pb2_grpc import HealthStub

from assay import Client
from tests.support.charts import selects
from tests.support.programs import eventually


class Pod:
    def __init__(self, node, template, address):
        self.template, self.address = template, address
        self.container = template["spec"]["containers"][0]
        self.root = node.folder / f"{self.container['name']}-{address}"
        self.ready = False
        self._node = node
        (self.root / "tmp").mkdir(parents=True)
        self.mount()
        command = [node.program, *map(self._rebound, self.container["args"])]
        with (self.root / "log").open("w") as log:
            self.process = subprocess.Popen(command, cwd=self.root, env=self._variables(), stdout=log, stderr=log)

    def _rebound(self, text):
        text = text.replace("/etc/assay", f"{self.root}/etc/assay").replace("0.0.0.0", self.address)
        return text.replace("dns:///", self._node.resolver)

    def _variables(self):
        secrets, tmp = self._node.namespace.secrets(), str(self.root / "tmp")
        # No one can write at ASSAY_HOME, as under a read-only root.
        variables = {"HOME": tmp, "TMPDIR": tmp, "ASSAY_HOME": os.devnull}
        for source in self.container.get("envFrom", ()):
            variables |= secrets[source["secretRef"]["name"]]
        for variable in self.container["env"]:
            secret = variable.get("valueFrom", {}).get("secretKeyRef")
            variables[variable["name"]] = secrets[secret["name"]][secret["key"]] if secret else variable["value"]
        return variables

    def mount(self):
        """As kubelet does it: each file is a link through `..data`, which is switched to a new folder all at once."""
        volumes = {volume["name"]: volume for volume in self.template["spec"]["volumes"]}
        for mount in self.container["volumeMounts"]:
            folder, volume = self.root / mount["mountPath"].lstrip("/"), volumes[mount["name"]]
            if "emptyDir" in volume:
                continue
            version = folder / f"..{random.getrandbits(64)}"
            version.mkdir(parents=True)
            for source in volume.get("projected", {}).get("sources", [volume]):
                for name, text in self._files(source).items():
                    (version / name).write_text(text)
                    with suppress(FileExistsError):
                        (folder / name).symlink_to(f"..data/{name}")
            (folder / "..next").symlink_to(version.name)
            (folder / "..next").replace(folder / "..data")

    def _files(self, source):
        namespace = self._node.namespace
        if token := source.get("serviceAccountToken"):
            return {token["path"]: namespace.token(self.template["spec"]["serviceAccountName"])}
        if reference := source.get("configMap"):
            data = namespace.all("configmaps")[reference["name"]]["data"]
            data = {key: self._rebound(text) for key, text in data.items()}
        else:
            reference = source["secret"]
            data = namespace.secrets()[reference.get("name") or reference["secretName"]]
        return {item["path"]: data[item["key"]] for item in reference["items"]} if "items" in reference else data

    def probe(self):
        assert self.process.poll() is None, self.log()
        probe = self.container["readinessProbe"]
        with suppress(grpc.RpcError, httpx.TransportError):
            if "grpc" in probe:
                target = f"{self.address}:{probe['grpc']['port']}"
                with grpc.insecure_channel(target, [("grpc.enable_http_proxy", 0)]) as channel:
                    status = HealthStub(channel).Check(HealthCheckRequest(), timeout=5).status
                self.ready = status == HealthCheckResponse.SERVING
            else:
                self.ready = self.request(probe["httpGet"]["port"], probe["httpGet"]["path"]).is_success
        return self.ready

    def request(self, port, path, method="GET", **options):
        number = next(each["containerPort"] for each in self.container["ports"] if each["name"] == port)
        url = f"{'https' if port == 'https' else 'http'}://{self.address}:{number}{path}"
        trust = ssl.create_default_context(cafile=self.root / "etc/assay/tls/ca.crt")
        trust.check_hostname = False
        return httpx.request(method, url, verify=trust, trust_env=False, timeout=60, **options)

    def log(self):
        return (self.root / "log").read_text()

    def stop(self):
        self.ready = False
        self.process.terminate()
        return self.process.wait(self.template["spec"]["terminationGracePeriodSeconds"])


class Node:
    def __init__(self, namespace, folder, program):
        self.namespace, self.folder, self.program = namespace, folder, program
        self.pods = []
        self._network = f"127.{random.randint(1, 254)}.{random.randint(1, 254)}"
        self._services = namespace.all("services")
        self._dns = socketserver.UDPServer(("127.0.0.1", 0), self._answer)
        self.resolver = f"dns://127.0.0.1:{self._dns.server_address[1]}/"

    def __enter__(self):
        threading.Thread(target=self._dns.serve_forever).start()
        return self

    def __exit__(self, *_):
        for pod in self.pods:
            pod.process.kill()
            pod.process.wait()
        self._dns.shutdown()
        self._dns.server_close()

    def _answer(self, request, caller, _):
        query = dns.message.from_wire(request[0])
        question, response = query.question[0], dns.message.make_response(query)
        name = str(question.name).removesuffix(f".{self.namespace.name}.svc.cluster.local.")
        spec = self._services[name]["spec"] if name in self._services else {}
        if spec.get("clusterIP") == "None" and question.rdtype == dns.rdatatype.A:
            addresses = [pod.address for pod in self.pods if pod.ready and selects(spec["selector"], pod.template)]
            response.answer += [dns.rrset.from_text(question.name, 0, "IN", "A", each) for each in addresses]
        request[1].sendto(response.to_wire(), caller)

    def client(self, token):
        """A caller in the cluster, as the chart's notes describe one."""
        authority = self.folder / "assay-ca.crt"
        authority.write_text(self.namespace.secrets()["assay-orchestrator-tls"]["ca.crt"])
        address = f"{self.resolver}assay-orchestrator.{self.namespace.name}.svc.cluster.local:7410"
        return Client(address, token=token, authority=authority, patience=120)

    def running(self, service):
        return [pod for pod in self.pods if pod.container["name"] == service and pod.process.poll() is None]

    def sync(self):
        """What kubelet does about once a minute."""
        for pod in self.pods:
            pod.mount()

    def scale_up(self):
        """Start every replica that is lacking, all at once, and wait until they are ready."""
        for name, deployment in self.namespace.all("deployments").items():
            for _ in range(deployment["spec"]["replicas"] - len(self.running(name.removeprefix("assay-")))):
                self.pods.append(Pod(self, deployment["spec"]["template"], f"{self._network}.{len(self.pods) + 1}"))
        for pod in self.pods:
            if pod.process.returncode is None:
                eventually(pod.probe, 300)
