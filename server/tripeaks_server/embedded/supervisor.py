"""Keeps a Redis running for as long as the server does."""

import subprocess
import threading
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from typing import Self

from tripeaks_server.embedded import data, process
from tripeaks_server.embedded.binary import find_redis
from tripeaks_server.embedded.errors import EmbeddedRedisError, refuse_windows

WATCH_SECONDS = 0.1
LONGEST_RETRY_SECONDS = 30


class EmbeddedRedis:
    """A private, durable Redis on `data_dir`, at `url` inside the `with` block.

    Enter it once, in the parent of any workers. If Redis dies it comes back at the same `url`.
    """

    url: str

    def __init__(self, data_dir: Path | str, say: Callable[[str], None] = print) -> None:
        self._data_dir = Path(data_dir).expanduser().absolute()
        self._say = say

    def __enter__(self) -> Self:
        refuse_windows()
        with ExitStack() as cleanup:
            try:
                self._folder = cleanup.enter_context(data.claim(self._data_dir))
                self._binary = find_redis(self._say)
                process.stop_survivors(self._folder, self._say)
                self._socket = cleanup.enter_context(data.private_socket(self._folder))
                self._redis = self._start()
            except OSError as error:
                raise data.unusable(self._data_dir, error) from error
            cleanup.callback(lambda: process.stop(self._redis))

            leaving = threading.Event()
            watcher = threading.Thread(target=self._watch, args=[leaving], daemon=True)
            watcher.start()
            cleanup.callback(watcher.join)
            cleanup.callback(leaving.set)

            self.url = process.url_of(self._socket)
            self._cleanup = cleanup.pop_all()
        return self

    def __exit__(self, *exception: object) -> None:
        self._cleanup.close()

    def _start(self) -> subprocess.Popen[bytes]:
        return process.start(self._binary, self._folder, self._socket)

    def _watch(self, leaving: threading.Event) -> None:
        pause = WATCH_SECONDS
        while not leaving.wait(pause):
            status = self._redis.poll()
            if status is None:
                continue
            how = f"signal {-status}" if status < 0 else f"status {status}"
            self._say(f"Redis stopped ({how}). Starting it again.")
            try:
                self._redis = self._start()
                pause = WATCH_SECONDS
            except (EmbeddedRedisError, OSError) as error:
                self._say(str(error))
                pause = min(pause * 4, LONGEST_RETRY_SECONDS)
