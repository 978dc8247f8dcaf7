"""Taking an entrant from one round of an event to the next."""

import contextlib
from collections.abc import Callable
from functools import partial

from tripeaks_client import TimedOut, TripeaksError, rounds
from tripeaks_client.terminal.session.ui_state import UiState
from tripeaks_protocol.events import Event

_POLL_S = 2
_SETTLING_MS = 7000
"""How long before the next countdown a racer leaves their last heat's results."""


async def stay_for_the_round(ui: UiState, event: Event, redraw: Callable[[], object]) -> None:
    """Keeps the standings current until it is time for another heat, or this one has gone."""
    session, seat = ui.session, ui.seat
    must_hurry = rounds.is_hurried(event)
    with rounds.even_if_unseated():
        while not _is_time_to_go(ui):
            with contextlib.suppress(TripeaksError):
                if ui.live_board and must_hurry:
                    await session.client.next_heat(event.id, seat.room.code)
                    must_hurry = False
                elif not (ui.live_board or event.over):
                    session.event = event = await session.client.get_event(event.id)
                    redraw()
            with contextlib.suppress(TimedOut):
                await seat.wait_until(partial(_is_time_to_go, ui), timeout=_POLL_S)


def next_start(ui: UiState) -> tuple[int, int] | None:
    """The number of the next round that you will be dealt, and the milliseconds until then."""
    event, heat = ui.session.event, ui.seat.room.heat
    if not (event and heat):
        return None
    if not rounds.your_status(ui.seat):
        return heat.round, heat.starts_at - ui.seat.now()
    to_come = event.schedule[heat.round :]
    return (to_come[0].number, to_come[0].starts_at - ui.seat.now()) if to_come else None


def _is_time_to_go(ui: UiState) -> bool:
    if rounds.your_status(ui.seat) in (None, "playing") or not (coming := next_start(ui)):
        return False
    return coming[1] <= ui.seat.room.settings.countdown_s * 1000 + _SETTLING_MS
