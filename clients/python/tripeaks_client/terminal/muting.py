"""The key that hides another player's chat and emotes. The server is never told."""

from collections.abc import Iterator
from functools import partial

from tripeaks_client.terminal.control import Control
from tripeaks_client.terminal.desk import Desk
from tripeaks_client.terminal.look import plain

_MOST_REMEMBERED = 200


class Muting:
    def __init__(self, desk: Desk) -> None:
        self._desk = desk

    def on_offer(self) -> Iterator[Control]:
        if self._others():
            yield Control("minus", "-", "Mute", self._ask)

    def _others(self) -> dict[str, str]:
        """Names by id: the latest to speak first, even if they have left, and then the silent."""
        seat = self._desk.seat
        names = {line.player: line.name for line in reversed(seat.chat)}
        if seat.room.settings.chat:
            names |= {each.id: each.name for each in seat.room.players if not each.strength}
        return {player: name for player, name in names.items() if player != seat.you}

    def _ask(self) -> None:
        muted = self._desk.visit.player.muted
        choices = [
            (
                f"{'Unmute' if player in muted else 'Mute'} {plain(name).plain}",
                partial(self._toggle, player, name),
            )
            for player, name in self._others().items()
        ]
        question = "Muting hides a player's chat and emotes from you. They are not told."
        self._desk.ask_which(question, choices)

    def _toggle(self, player: str, name: str) -> None:
        desk, muted = self._desk, self._desk.visit.player.muted
        if player in muted:
            desk.note = f"{name} is no longer muted."
            desk.remember(muted=tuple(each for each in muted if each != player))
        else:
            desk.note = f"{name} is muted."
            desk.remember(muted=(*muted, player)[-_MOST_REMEMBERED:])
