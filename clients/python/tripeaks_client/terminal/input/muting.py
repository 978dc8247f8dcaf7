"""The key that hides another player's chat and emotes. The server is never told."""

from collections.abc import Iterator
from functools import partial

from tripeaks_client.terminal.drawing import plain
from tripeaks_client.terminal.session.prompts import Control
from tripeaks_client.terminal.session.ui_state import UiState

_MOST_REMEMBERED = 200


def keys(ui: UiState) -> Iterator[Control]:
    if _others(ui):
        yield Control("minus", "-", "Mute", partial(_ask, ui))


def _others(ui: UiState) -> dict[str, str]:
    """Names by id: the latest to speak first, even if they have left, and then the silent."""
    seat = ui.seat
    names = {line.player: line.name for line in reversed(seat.chat)}
    if seat.room.settings.chat:
        names |= {each.id: each.name for each in seat.room.players if not each.strength}
    return {player: name for player, name in names.items() if player != seat.you}


def _ask(ui: UiState) -> None:
    choices = []
    for player, name in _others(ui).items():
        verb = "Unmute" if player in ui.session.player.muted else "Mute"
        choices.append((f"{verb} {plain(name).plain}", partial(_toggle, ui, player, name)))
    ui.ask_which("Muting hides a player's chat and emotes from you. They are not told.", choices)


def _toggle(ui: UiState, player: str, name: str) -> None:
    muted = ui.session.player.muted
    if player in muted:
        ui.note = f"{name} is no longer muted."
        ui.remember(muted=tuple(each for each in muted if each != player))
    else:
        ui.note = f"{name} is muted."
        ui.remember(muted=(*muted, player)[-_MOST_REMEMBERED:])
