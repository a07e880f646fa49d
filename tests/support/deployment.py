"""Assay as separate processes on loopback, which a test can kill, freeze and start again."""

import signal
import subprocess
import sys

from tests.support.programs import eventually, free_port, untraced
from tests.support.sites import SERVICES, write_config


class Replica:
    def __init__(self, service, folder):
        self.service = service
        self.address = f"127.0.0.1:{free_port()}"
        self.log = folder / f"{service}-{self.address.partition(':')[2]}.log"
        self.process = None
        self.module, self.options = "assay_cli", []
        self._config = folder / "assay.yaml"

    def start(self, fault=""):
        command = [sys.executable, "-m", self.module, "serve", self.service, "--listen", self.address, *self.options]
        with self.log.open("a") as log:
            self._log_start = log.tell()
            self.process = subprocess.Popen(
                [*command, "--config", self._config], stdout=log, stderr=log, env=untraced(ASSAY_FAULT=fault)
            )

    def is_ready(self):
        with self.log.open() as log:
            log.seek(self._log_start)
            text = log.read()
        assert "is ready" in text or self.process.poll() is None, text
        return "is ready" in text

    def wait_ready(self):
        eventually(self.is_ready, 120)

    def kill(self):
        self.process.kill()
        self.process.wait()

    def stop(self):
        self.process.terminate()
        return self.process.wait(60)

    def freeze(self):
        self.process.send_signal(signal.SIGSTOP)

    def thaw(self):
        self.process.send_signal(signal.SIGCONT)


class Deployment:
    """`replicas` says how many there are of each service that has more than one."""

    def __init__(self, folder, settings, **replicas):
        self.replicas = {name: [Replica(name, folder) for _ in range(replicas.get(name, 1))] for name in SERVICES}
        self.all = [replica for each in self.replicas.values() for replica in each]
        addresses = {name: f"ipv4:{','.join(r.address for r in each)}" for name, each in self.replicas.items()}
        self.address = addresses["orchestrator"]
        self.config = write_config(folder / "assay.yaml", **settings, addresses=addresses)

    def __enter__(self):
        try:
            for replica in self.all:
                replica.start()
            for replica in self.all:
                replica.wait_ready()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        for replica in reversed(self.all):
            if replica.process:
                replica.kill()

    def problems(self):
        """Log lines that no crash of a neighbour should cause."""
        lines = [line for replica in self.all for line in replica.log.read_text().splitlines()]
        return [line for line in lines if '"level": "error"' in line or "Traceback" in line]
