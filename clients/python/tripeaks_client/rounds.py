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


def next_heat(
    get_event: Callable[[], Steps[Event]], create_heat: Callable[[], Steps[Room]], last: str | None
) -> Steps[str | None]:
    """The room to join after `last`, or None once the standings are final."""
    # A program that has been restarted goes back to the board that it left.
    if last is None and (entry := (yield from get_event()).entry) and entry.room:
        return entry.room
    try:
        return (yield from create_heat()).code
    except Refused as refusal:
        if refusal.code != ErrorCode.EVENT_CLOSED:
            raise
    while not (yield from get_event()).over:
        yield _POLL_S
    return None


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
