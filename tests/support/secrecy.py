"""Finding cards in what the server has sent."""

import json
import re


def everything_sent_to(person):
    sockets = [socket for socket in person.table.sockets if socket.person is person]
    frames = [json.dumps(message) for socket in sockets for message in socket.messages]
    return "\n".join(frames + [f"{r.headers.raw} {r.text}" for r in person.responses])


def cards_in(text):
    return set(re.findall(r"(?<![0-9A-Za-z])[A2-9TJQK][CDHS](?![0-9A-Za-z])", text))
