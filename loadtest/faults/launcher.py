"""`tripeaks serve`, with a wall clock that can be set wrong, and perhaps a planted bug.

Each line on standard input is the clock's new error in seconds.
"""

import os
import signal
import sys
import threading
import time
from unittest.mock import patch

BUG_VARIABLE = "FAULT_RUN_BUG"


class _SkewedClock:
    def __init__(self) -> None:
        self.skew_s = 0.0
        self._true_time_ns = time.time_ns

    def time_ns(self) -> int:
        return self._true_time_ns() + round(self.skew_s * 1e9)

    def time(self) -> float:
        return self.time_ns() / 1e9


def _obey(clock: _SkewedClock) -> None:
    for line in sys.stdin:
        clock.skew_s = float(line)
    # The run has died without stopping this gateway.
    os.kill(os.getpid(), signal.SIGKILL)


def main() -> None:
    clock = _SkewedClock()
    patch.multiple(time, time=clock.time, time_ns=clock.time_ns).start()
    threading.Thread(target=_obey, args=[clock], daemon=True).start()

    # Import the server after the patch, or a `from time import time` would keep the true clock.
    from loadtest.faults.bugs import BUGS
    from tripeaks_server.cli import main as tripeaks

    if bug := os.environ.get(BUG_VARIABLE):
        BUGS[bug]()
    tripeaks(["serve", *sys.argv[1:]], prog_name="tripeaks")


if __name__ == "__main__":
    main()
