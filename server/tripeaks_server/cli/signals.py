"""Being asked to stop: by Ctrl-C, by `kill`, or by a terminal that closes."""

import signal
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from types import FrameType

STOPS = ("SIGINT", "SIGTERM", "SIGHUP")


@contextmanager
def handling(
    handler: Callable[[int, FrameType | None], object], names: Sequence[str] = STOPS
) -> Iterator[None]:
    before = {
        stop: signal.signal(stop, handler)
        for stop in signal.Signals
        # Under `nohup`, a terminal that closes must stop nothing.
        if stop.name in names and (stop.name, signal.getsignal(stop)) != ("SIGHUP", signal.SIG_IGN)
    }
    try:
        yield
    finally:
        for stop, earlier in before.items():
            signal.signal(stop, earlier)


@contextmanager
def stops_put_off() -> Iterator[None]:
    """Holds stop signals until the block ends, so that a process being started is not orphaned."""
    received: list[int] = []
    try:
        with handling(lambda number, _: received.append(number)):
            yield
    finally:
        if received:
            signal.raise_signal(received[0])
