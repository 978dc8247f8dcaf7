"""A core with a clock that the test winds, and the messages that a server would send it."""

import json

from tripeaks_client import Timing
from tripeaks_client.core import Core
from tripeaks_protocol.commands import Join, MakeMove
from tripeaks_protocol.tri_peaks import Draw

TIMING = Timing()


def room(version=1, race="r1", results=None):
    return {
        "code": "K7M2QX",
        "version": version,
        "host": "ann",
        "settings": {},
        "phase": "results" if results else "racing",
        "players": [],
        "race": {
            "id": race,
            "starts_at": 0,
            "ends_at": 1,
            "commitment": "",
            "settings": {},
            "racers": [],
            "results": results,
        },
    }


def progress(player, n, status="playing"):
    return {"player": player, "n": n, "status": status, "cards_left": 28 - n, "score": n - 28}


def board(n=0, race="r1", status="playing"):
    cards = {"game": "tri_peaks", "slots": [], "waste": "2C", "stock": 23, "legal": []}
    return progress("ann", n, status) | cards | {"race": race}


class Bench:
    def __init__(self, listener=None):
        self.time = 100.0
        self.events = []
        join = Join(token="secret")
        self.core = Core(join, TIMING, listener or self.events.append, lambda: self.time)

    def sent(self):
        return [json.loads(frame) for frame in self.core.frames_due()]

    def hear(self, type, **fields):
        self.core.received(json.dumps({"type": type, **fields}))

    def open(self):
        self.core.opened()
        return self.sent()

    def snapshot(self, n=0, now=0):
        self.hear("snapshot", now=now, you="ann", room=room(), board=board(n), progress=[])

    def join(self, n=0):
        self.open()
        self.snapshot(n)

    def reconnect(self, n=0):
        self.time += self.core.lost("cut")
        self.join(n)

    def idle(self):
        self.time += self.core.idle_s()

    def draw(self):
        n = self.core.outbox.next_n(self.core.state.board)
        return self.core.submit(MakeMove(race="r1", n=n, move=Draw()))

    def ack(self, command, **fields):
        if command["type"] == "move":
            fields.setdefault("board", board(command["n"]))
        self.hear("ack", id=command["id"], **fields)

    def refuse(self, command, code):
        retry = code in ("unavailable", "rate_limited")
        self.hear("error", id=command.get("id"), code=code, message=f"it is {code}", retry=retry)

    def heard(self, kind):
        return [event for event in self.events if isinstance(event, kind)]
