"""Measuring how hard locust itself works, so that its limit is not taken for the server's."""

import time
from collections import defaultdict
from typing import Any

import gevent
from locust.env import Environment
from locust.runners import MasterRunner

_NAP_S = 0.05
_FIELD = "tripeaks_naps"


class Effort:
    """Each process that runs users keeps taking short naps. Workers send theirs to the master."""

    def __init__(self, environment: Environment) -> None:
        self._naps: dict[str, list[tuple[float, float]]] = defaultdict(list)
        """By process: how long each nap lasted, and the CPU time that was used meanwhile."""
        events = environment.events
        events.report_to_master.add_listener(self._send)  # type: ignore[no-untyped-call]
        events.worker_report.add_listener(self._receive)  # type: ignore[no-untyped-call]
        if not isinstance(environment.runner, MasterRunner):
            gevent.spawn(self._keep_napping)

    def take(self) -> tuple[float, float]:
        """Any process's most CPU, in cores, and p99 of waking late, in ms, since the last call."""
        cpu = lag_s = 0.0
        for naps in filter(None, self._naps.values()):
            lengths_s, used_s = zip(*sorted(naps), strict=True)
            cpu = max(cpu, sum(used_s) / sum(lengths_s))
            lag_s = max(lag_s, lengths_s[int(len(naps) * 0.99)] - _NAP_S)
        self._naps.clear()
        return cpu, lag_s * 1000

    def _keep_napping(self) -> None:
        while True:
            began, used_s = time.monotonic(), time.process_time()
            gevent.sleep(_NAP_S)
            self._naps["own"].append((time.monotonic() - began, time.process_time() - used_s))

    def _send(self, data: dict[str, Any], **_: object) -> None:
        data[_FIELD] = self._naps.pop("own", [])

    def _receive(self, client_id: str, data: dict[str, Any]) -> None:
        self._naps[client_id] += data.get(_FIELD, [])
