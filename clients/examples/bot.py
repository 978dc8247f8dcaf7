"""A bot with no SDK. Run `pip install websockets`, and then `python bot.py INVITE_LINK`."""

import json
import sys
from urllib.request import Request, urlopen

from websockets.sync.client import connect

server, code = sys.argv[1].strip().rstrip("/").split("/r/")
player = json.dumps({"name": "Botty", "bot": True}).encode()
with urlopen(Request(f"{server}/v1/players", player, {"Content-Type": "application/json"})) as new:
    token = json.load(new)["token"]

with connect(f"ws{server.removeprefix('http')}/v1/rooms/{code}/ws") as socket:
    socket.send(json.dumps({"type": "join", "token": token}))
    socket.send(json.dumps({"type": "ready", "id": 0}))
    n = 0  # The number of our last move.
    while True:
        message = json.loads(socket.recv())
        board = message.get("board")
        race = message.get("room", {}).get("race")
        if message["type"] == "error" and not board:
            sys.exit(message["message"])
        if board and board["legal"] and board["n"] >= n:
            n = board["n"] + 1
            move = {"race": board["race"], "n": n, "move": board["legal"][0]}
            socket.send(json.dumps({"type": "move", "id": n, **move}))
        if n and race and race["results"]:
            break

for result in race["results"]:
    print(result["place"], result["status"], result["cards_left"])
