"""Keeps a Redis running for as long as the server does."""

import subprocess
import time
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from typing import Self

from tripeaks_server.embedded import data, memory, process, rewriting
from tripeaks_server.embedded.binary import find_redis
from tripeaks_server.embedded.errors import EmbeddedRedisError, refuse_windows
from tripeaks_server.supervision import WATCH_SECONDS, Supervisor

PAUSES_SECONDS = (0, 0, 1, 2, 4, 8, 15, 30)
LONGEST_DISK_WAIT_SECONDS = 2
REWRITE_SECONDS = 30 * 60


class EmbeddedRedis(Supervisor):
    """A private, durable Redis on `data_dir`, at `url` inside the `with` block.

    Enter it once, in the parent of any workers. If Redis dies it comes back at the same `url`.
    Deleted data leaves the disk on entering, on leaving, and every `REWRITE_SECONDS` between.
    """

    url: str

    def __init__(
        self, data_dir: Path | str, say: Callable[[str], None] = print, bound: int | None = None
    ) -> None:
        """`bound` is the most bytes that Redis may hold, if not a share of the machine's."""
        super().__init__(PAUSES_SECONDS)
        self._bound = memory.default_bound() if bound is None else bound
        self._data_dir = Path(data_dir).expanduser().absolute()
        self._say = say

    def __enter__(self) -> Self:
        refuse_windows()
        with ExitStack() as cleanup:
            try:
                self._folder = cleanup.enter_context(data.claim(self._data_dir))
                self._binary = find_redis(self._say)
                process.stop_survivors(self._folder, self._say)
                data.check_room(self._folder)
                self._socket = cleanup.enter_context(data.private_socket(self._folder))
                self._redis = self._start()
            except OSError as error:
                raise data.unusable(self._data_dir, error) from error
            cleanup.callback(lambda: process.stop(self._redis))
            self.url = process.url_of(self._socket)
            self._rewrite()
            cleanup.callback(self._rewrite)
            cleanup.enter_context(self._watching())
            self._cleanup = cleanup.pop_all()
        return self

    def __exit__(self, *exception: object) -> None:
        self._cleanup.close()

    @property
    def pid(self) -> int:
        return self._redis.pid

    def _start(self) -> subprocess.Popen[bytes]:
        return process.start(self._binary, self._folder, self._socket, self._bound, self._say)

    def _rewrite(self) -> None:
        self._rewritten_at = time.monotonic()
        if self._redis.poll() is None:
            rewriting.rewrite(self.url, self._folder, self._say)

    def _check(self) -> str | None:
        if time.monotonic() - self._rewritten_at >= REWRITE_SECONDS:
            self._rewrite()
        if (status := self._redis.poll()) is None:
            return None
        how = f"signal {-status}" if status < 0 else f"status {status}"
        return f"Redis stopped ({how})."

    def _pause(self, news: str, pause_s: float) -> None:
        if data.is_full(self._folder):
            self._wait_for_room(news)
        elif pause_s:
            log = self._folder / process.LOG_FILE
            self._say(f"{news} Starting it again in {pause_s} s. Its log is {log}.")
            self._leaving.wait(pause_s)
        else:
            self._say(f"{news} Starting it again.")

    def _restart(self) -> str | None:
        try:
            self._redis = self._start()
        except (EmbeddedRedisError, OSError) as error:
            self._say(str(error))
            return "Redis is still down."
        return None

    def _wait_for_room(self, news: str) -> None:
        self._say(
            f"{news} The disk that holds {self._folder} is full. "
            "Make room, and play resumes by itself."
        )
        pause = WATCH_SECONDS
        while not self._leaving.wait(pause):
            if not data.is_full(self._folder):
                self._say("The disk has room again. Starting Redis.")
                return
            pause = min(pause * 2, LONGEST_DISK_WAIT_SECONDS)
