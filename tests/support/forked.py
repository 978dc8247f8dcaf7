"""Commands forked from one process that has imported them, which spares each a second of that."""

import multiprocessing
import os
import subprocess
import sys
import tempfile

_FORKS = multiprocessing.get_context("forkserver")
_FORKS.set_forkserver_preload(
    [
        "tests.support.checked_server",
        "tripeaks_server.cli.admin",
        "tripeaks_server.cli.data.backup",
        "tripeaks_server.cli.data.restore",
        "tripeaks_server.cli.deals.solve",
        "tripeaks_server.cli.demo",
        "tripeaks_server.cli.server.serve",
        "tripeaks_server.cli.deals.verify",
        # Libraries import these only once a gateway is starting.
        "anyio._backends._asyncio",
        "uvloop",
    ]
)


def _run(arguments, outputs, env):
    os.environ.clear()
    os.environ.update(env)
    tempfile.tempdir = None
    for stream, path in zip((sys.stdout, sys.stderr), outputs, strict=True):
        os.dup2(os.open(path, os.O_WRONLY | os.O_APPEND), stream.fileno())
    sys.modules["tests.support.checked_server"].main(arguments, prog_name="tripeaks")


class Forked:
    """The checked `tripeaks` command, with as much of `Popen` as the tests use."""

    def __init__(self, arguments, output, env, errors=None):
        outputs = output, errors or output
        self._process = _FORKS.Process(target=_run, args=(arguments, outputs, dict(env)))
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
