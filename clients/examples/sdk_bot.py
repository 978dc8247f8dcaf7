"""A bot on the Python SDK. Run `python sdk_bot.py INVITE_LINK`.

It plays one race, or as many as TRIPEAKS_RACES says.
"""

import os
import sys

from tripeaks_client import Client, Refused


def get_board(seat):
    """Says ready whenever the room needs that: after a race, and after a change of rules."""

    def is_playing():
        return seat.board and seat.board.legal

    def is_awaited():
        is_ready = any(each.id == seat.you and each.ready for each in seat.room.players)
        return seat.room.phase in ("lobby", "results") and not is_ready

    while True:
        seat.wait_until(lambda: is_playing() or is_awaited())
        if is_playing():
            return seat.board
        try:
            seat.ready()
        except Refused as refusal:
            if refusal.code != "wrong_phase":  # The host has just started a race.
                raise


link = sys.argv[1]
with Client(link) as client:
    client.sign_up("Botty", bot=True)
    seat = client.join(link)
    for _ in range(int(os.environ.get("TRIPEAKS_RACES", "1"))):
        board, made = get_board(seat), []
        while board.legal:
            # Cards can go back and forth for ever, so no move but a draw is made twice.
            move = next((m for m in board.legal if m.kind == "draw" or m not in made), None)
            board = seat.move(move) if move else seat.resign()
            made.append(move)
        race = next(race for race in seat.finished_races() if race.id == board.race)
        for result in race.results:
            print(result.place, result.status, result.cards_left)
