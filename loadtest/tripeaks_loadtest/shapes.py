"""How many users of which kinds there are at each moment, and when they all act as one."""

import math
from argparse import ArgumentTypeError, Namespace

from locust import LoadTestShape, User

from tripeaks_loadtest import options, rows
from tripeaks_loadtest.options import Shape
from tripeaks_loadtest.run import Run

WAVE = "wave"
"""The message that tells every worker to cut its sockets, or to start its races."""

_RAMP_SHARE = 0.8
_ENDLESS_RAMP_S = 300


class ChosenShape(LoadTestShape):
    """Follows `--shape` and `--mix`. Locust asks it once a second, on the master."""

    use_common_options = True

    def __init__(self, run: Run) -> None:
        super().__init__()  # type: ignore[no-untyped-call]
        self._run = run
        self._waves_sent = 0

    def reset_time(self) -> None:
        super().reset_time()  # type: ignore[no-untyped-call]
        self._run.reset()

    def tick(self) -> tuple[int, float, list[type[User]] | None] | None:
        assert self.runner
        chosen = options.of(self.runner.environment)
        elapsed: float = self.get_run_time()  # type: ignore[no-untyped-call]
        if (chosen.run_time and elapsed >= chosen.run_time) or self._has_checked_enough(chosen):
            return None
        waves_due = int(elapsed // chosen.wave_seconds)
        if waves_due > self._waves_sent:
            self.runner.send_message(WAVE)
        self._waves_sent = waves_due
        try:
            mix = self._mix(chosen)
            options.read_games(chosen.games)
            if chosen.shape == Shape.CAPACITY:
                load = self._run.climb().tick(elapsed)
            else:
                load = _load(chosen, elapsed)
        except ArgumentTypeError as error:  # The web page's form does not check what is typed.
            self._run.mistake = str(error)
            return None
        return load and (*load, mix)

    def _has_checked_enough(self, chosen: Namespace) -> bool:
        assert self.runner
        entries = self.runner.stats.entries
        checks = min(entries[row].num_requests if row in entries else 0 for row in rows.CHECKS)
        return bool(0 < chosen.stop_after_checks <= checks)

    def _mix(self, chosen: Namespace) -> list[type[User]] | None:
        """Weighs the classes that `--mix` names. None leaves the choice to locust."""
        assert self.runner
        weights = options.read_mix(chosen.mix)
        if chosen.user_classes or not weights:
            return None
        mix = []
        for kind, weight in weights.items():
            users = [u for u in self.runner.user_classes if getattr(u, "kind", None) == kind]
            if not users:
                raise ArgumentTypeError(f"--mix has {kind}, but the locustfile has no such user")
            for user in users:
                user.weight = weight / len(users)
            mix += users
        return mix


def _load(chosen: Namespace, elapsed: float) -> tuple[int, float]:
    users = 1 if chosen.num_users is None else chosen.num_users
    rate = chosen.spawn_rate or 1
    if chosen.shape == Shape.RAMP:
        rate = users / (chosen.run_time * _RAMP_SHARE if chosen.run_time else _ENDLESS_RAMP_S)
    elif chosen.shape == Shape.EVERYONE_STARTS_AT_ONCE:
        rate = users
    # Add one second's users at a time: a master does not ask again until all are spawned.
    return min(users, math.ceil(rate * (int(elapsed) + 1))), max(math.ceil(rate), 1)
