"""Reading the server's metrics while a run lasts."""

import logging
import time
from collections.abc import Sequence

import gevent
import httpx
from locust.runners import Runner

from tripeaks_loadtest.readings import Reading

logger = logging.getLogger("loadtest")

_EVERY_S = 2
_TIMEOUT_S = 5


class Scraper:
    """Reads the metrics every two seconds. With no URL, it only counts the players."""

    def __init__(self, runner: Runner, urls: Sequence[str]) -> None:
        self.readings: list[Reading] = []
        self.most_players = 0
        self._runner, self._urls = runner, urls
        self._greenlet: gevent.Greenlet[[], None] | None = None
        self._has_warned = False

    def start(self, **_: object) -> None:
        self.readings, self.most_players, self._has_warned = [], 0, False
        self.read()
        self._greenlet = gevent.spawn(self._keep_reading)

    def stop(self, **_: object) -> None:
        if self._greenlet:
            self._greenlet.kill()
            self.most_players = max(self.most_players, self._runner.user_count)

    def read(self) -> None:
        players = self._runner.user_count
        self.most_players = max(self.most_players, players)
        try:
            if pages := list(map(_fetch, self._urls)):
                self.readings.append(Reading.of(time.monotonic(), players, pages))
        except (httpx.HTTPError, ValueError) as error:
            if not self._has_warned:
                logger.warning("Can't read the metrics at %s: %s", ", ".join(self._urls), error)
            self._has_warned = True

    def _keep_reading(self) -> None:
        while True:
            gevent.sleep(_EVERY_S)
            self.read()


def _fetch(url: str) -> str:
    # Loading certificates is slow enough to hold up this process's users.
    response = httpx.get(url, timeout=_TIMEOUT_S, verify=url.startswith("https:"), trust_env=False)
    return response.raise_for_status().text
