"""Noticing that this gateway has more work than its core can do."""

import asyncio
import time
from collections import deque
from statistics import median

from tripeaks_protocol.errors import ErrorCode
from tripeaks_protocol.refusal import Refusal

_SAMPLE_S = 0.25
_SAMPLES_KEPT = 7
MOST_DELAY_S = 0.05
"""An ack takes two or three turns of the event loop, so longer turns make a race feel slow."""


class Strain:
    """Times how long ready work waits for the event loop, behind this process's own work."""

    def __init__(self) -> None:
        self._delays_s = deque([0.0] * _SAMPLES_KEPT, maxlen=_SAMPLES_KEPT)

    async def keep_sampling(self) -> None:
        while True:
            await asyncio.sleep(_SAMPLE_S)
            # By processor time, so that a pause of the whole machine does not count.
            began = time.thread_time()
            await asyncio.sleep(0.001)
            self._delays_s.append(time.thread_time() - began)

    def check_room_for_more(self) -> None:
        """Refuses new rooms while the races that are running need all that there is."""
        if median(self._delays_s) > MOST_DELAY_S:
            why = "the server is too busy to open another room; try again in a moment"
            raise Refusal(ErrorCode.UNAVAILABLE, why, retry_after_s=5)
