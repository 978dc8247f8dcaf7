"""Several worker processes on one port."""

import contextlib
import logging
import multiprocessing
import signal
import socket
import threading
import time
from collections.abc import Callable, Sequence
from multiprocessing.connection import Connection

logger = logging.getLogger("tripeaks")

Serve = Callable[[socket.socket], None]
"""A worker's job: to serve on the listener until SIGTERM. It is pickled."""

_STOPS = [
    getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGBREAK") if name in dir(signal)
]
_CHECK_INTERVAL_S = 0.5
_HUNG_AFTER_S = 30


def supervise(
    jobs: Sequence[Serve],
    listener: socket.socket,
    on_death: Callable[[int], None],
    stop_within_s: float,
) -> None:
    """Keeps a worker on each job until a signal asks for a stop, and then waits for them to drain.

    Even a worker that fails to start is replaced: Redis may be away for only a moment.
    """
    stops: list[int] = []
    for stop in _STOPS:
        signal.signal(stop, lambda number, _: stops.append(number))
    workers = [_Worker(job, listener) for job in jobs]
    try:
        while not stops:
            for number, worker in enumerate(workers):
                if not worker.is_well() and not stops:
                    exit_code = worker.kill()
                    logger.warning(
                        "a worker died", extra={"worker": number, "exit_code": exit_code}
                    )
                    on_death(number)
                    workers[number] = _Worker(jobs[number], listener)
            time.sleep(_CHECK_INTERVAL_S)
    finally:
        # Left open, the port would go on taking connections that no worker will ever accept.
        listener.close()
        for worker in workers:
            worker.ask_to_stop()
        deadline = time.monotonic() + stop_within_s
        for worker in workers:
            worker.wait_until(deadline)


class _Worker:
    """A process, and a pipe on which it shows that it is alive. It stops once the pipe closes."""

    def __init__(self, job: Serve, listener: socket.socket) -> None:
        spawning = multiprocessing.get_context("spawn")
        self._pipe, far_end = spawning.Pipe()
        self._process = spawning.Process(target=_work, args=(job, listener, far_end))
        self._process.start()
        far_end.close()
        # Silence is counted in checks, so that time spent suspended is not taken for a hang.
        self._silent_checks = 0

    def is_well(self) -> bool:
        self._silent_checks += 1
        with contextlib.suppress(EOFError, OSError):
            while self._pipe.poll():
                self._pipe.recv_bytes()
                self._silent_checks = 0
        return self._process.is_alive() and self._silent_checks * _CHECK_INTERVAL_S < _HUNG_AFTER_S

    def ask_to_stop(self) -> None:
        self._pipe.close()

    def wait_until(self, deadline: float) -> None:
        self._process.join(max(0, deadline - time.monotonic()))
        if self._process.is_alive():
            logger.error("a worker did not stop in time, and was killed")
            self.kill()

    def kill(self) -> int | None:
        """Returns the exit code."""
        self._process.kill()
        self._process.join()
        self._pipe.close()
        return self._process.exitcode


def _work(job: Serve, listener: socket.socket, pipe: Connection) -> None:
    threading.Thread(target=_beat_until_dismissed, args=[pipe], daemon=True).start()
    job(listener)


def _beat_until_dismissed(pipe: Connection) -> None:
    # The pipe also closes if the parent is killed. An orphan would hold the port against a restart.
    with contextlib.suppress(OSError):
        while not pipe.poll(1):
            pipe.send_bytes(b"alive")
    signal.raise_signal(signal.SIGTERM)
