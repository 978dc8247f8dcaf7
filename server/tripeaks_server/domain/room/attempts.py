"""The one-seat room in which a player attempts a challenge."""

from dataclasses import replace

from tripeaks_protocol.players import Player
from tripeaks_protocol.series import NoSeries
from tripeaks_server.domain.challenge.challenge import Challenge
from tripeaks_server.domain.room import seating
from tripeaks_server.domain.room.origins import AttemptAt
from tripeaks_server.domain.room.room import Room
from tripeaks_server.domain.room.settings import Setup


def for_one(setup: Setup) -> Setup:
    alone = {
        "title": "",
        "max_players": 1,
        "auto_start": False,
        "chat": False,
        "series": NoSeries(),
    }
    alone |= {"knockout": False, "teams": 0, "generated_names": False, "open_boards": "nobody"}
    return replace(setup, settings=setup.settings.model_copy(update=alone))


def attempt_room(challenge: Challenge, code: str, player: Player, now: int) -> Room:
    room = seating.open_room(code, Setup(challenge.settings), player, now)
    return replace(room, origin=AttemptAt(challenge=challenge.id, player=player.id))
