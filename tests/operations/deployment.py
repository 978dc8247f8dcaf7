"""The compose file's services as plain processes, each on a loopback address of its own.

Commands, environments, health checks and mounted files are the compose file's. Only addresses and
folders are changed, to those that stand in for a container's.
"""

import contextlib
import itertools
import os
import random
import re
import socket
import subprocess
import sys
from pathlib import Path

from tests.operations.names import NameServer
from tests.operations.programs import ROOT, program
from tests.support.servers import wait_for


def free_ipv6_port():
    """None on a machine without IPv6."""
    try:
        with socket.create_server(("::1", 0), family=socket.AF_INET6) as listener:
            return listener.getsockname()[1]
    except OSError:
        return None


class Deployment:
    def __init__(self, config, folder):
        self.services = config["services"]
        self.addresses = {}
        self.ipv6_ports = {}
        """IPv6 has one loopback address, so there it is the ports that differ."""
        self._folder = folder
        self._processes = {}
        # Linux answers on all of 127/8, so every service can keep its port.
        network = f"127.{random.randint(1, 254)}.{random.randint(1, 254)}"
        self._unused_addresses = (f"{network}.{host}" for host in itertools.count(2))

    def __enter__(self):
        self._names = NameServer(self._addresses_of).__enter__()
        return self

    def __exit__(self, *_):
        for name in reversed(list(self._processes)):
            self.stop(name)
        self._names.__exit__()
        assert [name for name in self.services if "Traceback" in self.log(name)] == []

    def url(self, name, port, scheme="http"):
        return f"{scheme}://{self.addresses[name]}:{port}"

    def log(self, name):
        path = self._folder / name / "log"
        return path.read_text() if path.exists() else ""

    def up(self, *names):
        for name in names:
            self.start(name)
        for name in names:
            wait_for(lambda name=name: self._is_healthy(name), f"{name} to be healthy", 90)

    def start(self, name):
        service, home = self.services[name], self._folder / name
        self.addresses[name] = next(self._unused_addresses)
        self.ipv6_ports[name] = free_ipv6_port()
        for folder in ("tmp", "data", "etc/tripeaks"):
            (home / folder).mkdir(parents=True, exist_ok=True)
        for volume in service.get("volumes", ()):
            if volume["type"] == "bind":
                self._mount(name, Path(volume["source"]), home / volume["target"].lstrip("/"))
        command = self._command(name, service["command"])
        if name == "redis":
            command += ["--bind", self.addresses[name]]
        with (home / "log").open("a") as log:
            self._processes[name] = subprocess.Popen(
                command, env=self._environment(name), cwd=ROOT, stdout=log, stderr=log
            )

    def stop(self, name):
        """Gives its exit code."""
        process = self._processes.pop(name)
        process.terminate()
        try:
            return process.wait(60)
        finally:
            process.kill()

    def _is_healthy(self, name):
        assert self._processes[name].poll() is None, self.log(name)
        _, *check = self.services[name]["healthcheck"]["test"]
        # Running the check over and over would slow the start that it waits for.
        port = int(re.search(r":(\d+)", " ".join(check))[1])
        with socket.socket() as probe:
            if probe.connect_ex((self.addresses[name], port)) != 0:
                return False
        return subprocess.run(self._command(name, check), capture_output=True).returncode == 0

    def _addresses_of(self, alias):
        return [
            self.addresses[name]
            for name in list(self._processes)
            for network in self.services[name]["networks"].values()
            if alias in (network or {}).get("aliases", ())
        ]

    def _command(self, name, words):
        beside_python = Path(sys.executable).with_name(words[0])
        path = beside_python if beside_python.exists() else program(words[0])
        return [path, *(self._localized(name, word) for word in words[1:])]

    def _environment(self, name):
        inherited = {key: value for key, value in os.environ.items() if "TRIPEAKS_" not in key}
        given = self.services[name].get("environment", {})
        environment = {key: self._localized(name, text) for key, text in given.items() if text}
        if "TRIPEAKS_TRUSTED_PROXIES" in environment:
            environment["TRIPEAKS_TRUSTED_PROXIES"] = "127.0.0.1"
        return inherited | environment | {"NO_PROXY": "*", "no_proxy": "*"}

    def _mount(self, name, source, target):
        if source.is_dir():
            with contextlib.suppress(FileExistsError):
                target.symlink_to(source)
        else:
            target.write_text(self._localized(name, source.read_text()))

    def _localized(self, name, text):
        own, home = self.addresses[name], self._folder / name
        for pattern, replacement in {
            r"\b(0\.0\.0\.0|127\.0\.0\.1)\b": own,
            r"(?<=listen )(?=\d)": f"{own}:",
            r"(?<=listen )\[::\]:\d+": f"[::1]:{self.ipv6_ports[name]}",
            r"(?<=resolver )127\.0\.0\.11": self._names.address,
            r"(?<![\w/])(?=/(tmp|data|etc)\b)": str(home),
            r"(?<=://)[a-z]+(?=:)": lambda service: self.addresses[service[0]],
        }.items():
            text = re.sub(pattern, replacement, text)
        return text
