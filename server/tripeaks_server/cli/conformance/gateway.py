"""A temporary gateway that can be restarted under a running race."""

from contextlib import ExitStack
from typing import Self

from tripeaks_server.cli.temporary_server import temporary_server


class Gateway:
    """`tripeaks serve` on the given Redis, in a `with` block. Use it in the main thread."""

    url: str
    """The gateway's address, which changes with each restart."""

    def __init__(self, redis_url: str) -> None:
        self._redis_url = redis_url
        self._running = ExitStack()
        self.up = False

    @property
    def port(self) -> int:
        return int(self.url.rpartition(":")[2])

    def __enter__(self) -> Self:
        self.restart()
        return self

    def __exit__(self, *exception: object) -> None:
        self._running.close()

    def restart(self) -> None:
        self.up = False
        self._running.close()
        server = temporary_server("--redis-url", self._redis_url, "--no-rate-limits")
        self.url = self._running.enter_context(server)
        self.up = True
