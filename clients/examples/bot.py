"""A bot with no SDK. Run `pip install websockets`, and then `python bot.py INVITE_LINK`.

It plays one race, or as many as TRIPEAKS_RACES says.
"""

import json
import os
import random
import sys
import time
from urllib.request import Request, urlopen

from websockets.exceptions import ConnectionClosed, WebSocketException
from websockets.sync.client import connect

RACES = int(os.environ.get("TRIPEAKS_RACES", "1"))
made = {}  # Our moves, by race and then by number.
finished = set()  # The ids of the races that we have seen to their end.


def next_command(you, room, board):
    """What the state calls for, if anything. So a refusal or a lost command needs no care."""
    if board and board["legal"]:
        race, n, moves = board["race"], board["n"], made.setdefault(board["race"], {})
        # Cards can go back and forth for ever, so no move but a draw is made twice.
        old = [move for number, move in moves.items() if number <= n and move["kind"] != "draw"]
        moves[n + 1] = move = next((move for move in board["legal"] if move not in old), None)
        if move is None:
            return {"type": "resign", "race": race}
        return {"type": "move", "race": race, "n": n + 1, "move": move}
    is_ready = any(seat["id"] == you and seat["ready"] for seat in room["players"])
    if room["phase"] in ("lobby", "results") and not is_ready:
        return {"type": "ready"}
    return None


def play(socket):
    """Plays on one socket, with one command in flight at a time."""
    you = room = board = None
    asked = answered = 0
    while len(finished) < RACES:
        message = json.loads(socket.recv())
        if message["type"] not in ("snapshot", "room", "board", "ack", "error"):
            continue
        you = message.get("you", you)
        room = message.get("room", room)
        board = message.get("board", board)
        answered = message.get("id") or answered
        if message["type"] == "error":
            print(message["message"], file=sys.stderr)
            time.sleep(0.2)
        if not room:
            continue  # The join failed, and the close code will say whether to try again.
        race = room["race"]
        # A room that has raced before shows that race's results until the next one starts.
        if race and race["results"] and race["id"] in made.keys() - finished:
            finished.add(race["id"])
            for result in race["results"]:
                print(result["place"], result["status"], result["cards_left"])
        wants_more = len(finished) < RACES and answered == asked
        if wants_more and (command := next_command(you, room, board)):
            asked += 1
            socket.send(json.dumps(command | {"id": asked}))


server, code = sys.argv[1].strip().rstrip("/").split("/r/")
player = json.dumps({"name": "Botty", "bot": True}).encode()
with urlopen(Request(f"{server}/v1/players", player, {"Content-Type": "application/json"})) as new:
    token = json.load(new)["token"]

pause = 0.2
while len(finished) < RACES:
    began = time.monotonic()
    try:
        with connect(f"ws{server.removeprefix('http')}/v1/rooms/{code}/ws") as socket:
            socket.send(json.dumps({"type": "join", "token": token}))
            play(socket)
    except (OSError, WebSocketException) as error:
        if isinstance(error, ConnectionClosed) and error.rcvd and error.rcvd.code >= 4500:
            sys.exit(f"sent away: {error.rcvd}")
        # The pause doubles, unless the socket lasted.
        pause = 0.2 if time.monotonic() - began > 30 else min(pause * 2, 3)
        time.sleep(random.uniform(pause / 2, pause))
