"""How many users there are at each moment, and when they all act as one."""

import math

from locust import LoadTestShape

from loadtest.swarm import options, rows
from loadtest.swarm.options import Shape

WAVE = "wave"
"""The message that tells every worker to cut its sockets, or to start its races."""

_RAMP_SHARE = 0.8
_ENDLESS_RAMP_S = 300


class ChosenShape(LoadTestShape):
    """Follows `--shape`. Locust asks it once a second, on the master."""

    use_common_options = True
    _waves_sent = 0

    def tick(self) -> tuple[int, float] | None:
        assert self.runner
        chosen = options.of(self.runner.environment)
        elapsed: float = self.get_run_time()  # type: ignore[no-untyped-call]
        if chosen.run_time and elapsed >= chosen.run_time:
            return None
        checks = self.runner.stats.entries.get(rows.RESULTS_AGREE)
        if checks and 0 < chosen.stop_after_checks <= checks.num_requests:
            return None
        waves_due = int(elapsed // chosen.wave_seconds)
        if waves_due > self._waves_sent:
            self.runner.send_message(WAVE)
        self._waves_sent = waves_due

        users = 1 if chosen.num_users is None else chosen.num_users
        rate = chosen.spawn_rate or 1
        if chosen.shape == Shape.RAMP:
            rate = users / (chosen.run_time * _RAMP_SHARE if chosen.run_time else _ENDLESS_RAMP_S)
        elif chosen.shape == Shape.EVERYONE_STARTS_AT_ONCE:
            rate = users
        # Add one second's users at a time: a master does not ask again until all are spawned.
        return min(users, math.ceil(rate * (int(elapsed) + 1))), max(math.ceil(rate), 1)
