"""Following an event from heat to heat. A wrapper joins each room that is named here."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from tripeaks_client.connection import BaseConnection
from tripeaks_client.errors import Closed, Refused
from tripeaks_client.rest import Steps
from tripeaks_protocol.errors import ErrorCode
from tripeaks_protocol.events import Event
from tripeaks_protocol.rooms import Room

_POLL_S = 1.0
_SHORT_BREAK_S = 5


def next_heat(
    get_event: Callable[[], Steps[Event]], create_heat: Callable[[], Steps[Room]], last: str | None
) -> Steps[str | None]:
    """The room to join after `last`, or None if no round is left."""
    code = None
    try:
        code = (yield from create_heat()).code
    except Refused as refusal:
        if refusal.code != ErrorCode.EVENT_CLOSED:
            raise
    # A seat in the round that is under way comes first, as when a program has been restarted.
    entry = (yield from get_event()).entry
    return entry.room if entry and entry.room not in (None, last) else code


def until_over(get_event: Callable[[], Steps[Event]]) -> Steps[None]:
    while not (yield from get_event()).over:
        yield _POLL_S


def is_hurried(event: Event) -> bool:
    """Whether a run that lasts its whole time limit would end too late to ask for the next heat."""
    return event.break_s < _SHORT_BREAK_S


def your_status(seat: BaseConnection) -> str | None:
    """None until the heat has dealt you a board, or has ended without."""
    return seat.board.status if seat.board else "missed" if seat.room.phase == "results" else None


@contextmanager
def even_if_unseated() -> Iterator[None]:
    """A heat can go, as when its round is cancelled. Asking for the next one tells why."""
    try:
        yield
    except Closed as closed:
        if closed.close_code is None:
            raise
    except Refused as refusal:
        if refusal.code not in (ErrorCode.ROOM_NOT_FOUND, ErrorCode.ROOM_LOCKED):
            raise
