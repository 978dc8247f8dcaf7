"""The rows of the report."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from tripeaks_client import Event, Refused, Retrying, TripeaksError
from tripeaks_protocol.errors import ErrorCode


class Row(NamedTuple):
    """What locust shows as a request's name and type."""

    name: str
    kind: str


MOVE_TO_ACK = Row("move-to-ack", "socket")
MOVE_TO_RIVAL = Row("move-to-rival", "socket")
MOVE_TO_SPECTATOR = Row("move-to-spectator", "socket")
JOIN = Row("join", "socket")
SPECTATE = Row("spectate", "socket")
READY = Row("ready", "socket")
RECONNECT = Row("reconnect", "socket")
START_SKEW = Row("start-skew", "socket")
SIGN_UP = Row("sign-up", "rest")
CREATE_ROOM = Row("create-room", "rest")
GET_ROOM = Row("get-room", "rest")
GET_SNAPSHOT = Row("get-snapshot", "rest")
GET_REPLAY = Row("get-replay", "rest")
QUICK_RACE_WAIT = Row("quick-race-wait", "socket")
ASK_QUICK_RACE = Row("ask-quick-race", "rest")
GET_DAILY = Row("get-daily", "rest")
CREATE_ATTEMPT = Row("create-attempt", "rest")
START_ATTEMPT = Row("start-attempt", "socket")
GET_STANDINGS = Row("get-standings", "rest")
CREATE_EVENT = Row("create-event", "rest")
CREATE_HEAT = Row("create-heat", "rest")
GET_EVENT = Row("get-event", "rest")
TIMED = {row.name: row for row in globals().values() if isinstance(row, Row)}

MOVES_KEPT = Row("moves-kept", "check")
RESULTS_AGREE = Row("results-agree", "check")
CHECKS = (MOVES_KEPT, RESULTS_AGREE)
LATE_MOVE = Row("move after the end of the race", "refusal")
LATE_READY = Row("ready after the start of the race", "refusal")
LATE_ATTEMPT = Row("attempt after the turn of the daily deal", "refusal")

_LIMITS = (ErrorCode.RATE_LIMITED, ErrorCode.UNAVAILABLE)


def timed_row(name: str, kind: str = "rest") -> Row:
    """A row of your own, which `--max-p99` can name."""
    return TIMED.setdefault(name.lower(), Row(name, kind))


def is_turning_away(row: Row) -> bool:
    """Whether a row counts the times that the server said "not now"."""
    return row.kind in ("retry", "refusal") and any(f"{code}: " in row.name for code in _LIMITS)


def _cause(code: str, message: str) -> str:
    # Only a limit's message names the limit. Others hold ids, which would make a row each.
    return f"{code}: {message.partition('; try again')[0]}" if code in _LIMITS else code


class Report:
    """Adds samples to rows, by way of locust's `request` event."""

    def __init__(self, fire: Callable[..., object]) -> None:
        self._fire = fire

    def add(self, row: Row, seconds: float | None = None, failure: str | None = None) -> None:
        self._fire(
            request_type=row.kind,
            name=row.name,
            response_time=None if seconds is None else round(seconds * 1000, 1),
            response_length=0,
            exception=failure,
        )

    @contextmanager
    def timing(self, row: Row) -> Iterator[None]:
        """Time a block that succeeds. What it raises belongs in `error`."""
        began = time.perf_counter()
        yield
        self.add(row, time.perf_counter() - began)

    def note_retry(self, event: Event) -> None:
        if isinstance(event, Retrying):
            self.add(Row(f"{event.what}: {_cause(event.code, event.reason)}", "retry"))

    def error(self, error: TripeaksError) -> None:
        if isinstance(error, Refused):
            self.add(Row(_cause(error.code, error.message), "refusal"), failure=error.message)
        else:
            self.add(Row(type(error).__name__, "error"), failure=str(error))
