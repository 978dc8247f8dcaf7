"""Gateways forked from one process that has imported them, which spares each a second of that."""

import multiprocessing
import os
import subprocess
import sys

_FORKS = multiprocessing.get_context("forkserver")
_FORKS.set_forkserver_preload(
    [
        "tests.support.checked_server",
        "tripeaks_server.cli.serve",
        "tripeaks_server.gateway.app",
        "tripeaks_server.gateway.server",
        "tripeaks_server.gateway.workers",
    ]
)


def _run(arguments, output, env):
    os.environ.clear()
    os.environ.update(env)
    log = os.open(output, os.O_WRONLY | os.O_APPEND)
    for stream in (sys.stdout, sys.stderr):
        os.dup2(log, stream.fileno())
    sys.modules["tests.support.checked_server"].main(arguments, prog_name="tripeaks")


class Forked:
    """The checked `tripeaks` command, with as much of `Popen` as the tests use."""

    def __init__(self, arguments, output, env):
        self._process = _FORKS.Process(target=_run, args=(arguments, output, dict(env)))
        self._process.start()
        self.pid = self._process.pid
        self.terminate, self.kill = self._process.terminate, self._process.kill

    @property
    def returncode(self):
        return self._process.exitcode

    def poll(self):
        return self.returncode

    def wait(self, timeout=None):
        self._process.join(timeout)
        if self.returncode is None:
            raise subprocess.TimeoutExpired("tripeaks", timeout)
        return self.returncode

    def send_signal(self, number):
        if self.returncode is None:
            os.kill(self.pid, number)
