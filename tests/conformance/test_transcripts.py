"""The published transcripts are what the real server says."""

import json
import re
from contextlib import ExitStack
from socket import SHUT_RDWR

import httpx
import pytest
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from tests.support.node import ROOT

TRANSCRIPTS = ROOT / "protocol/spec/transcripts"
PLACEHOLDER = re.compile(r"\{\{(\w+)\}\}")
ANY_INTEGER = ("{{time}}", "{{integer}}")
PUSHES = ("room", "progress")
PATIENCE_S = 10


def match(expected, actual, names):
    """The names with any new ones bound, or None if `actual` is not what was expected."""
    if expected in ANY_INTEGER:
        return names if type(actual) is int else None
    if isinstance(expected, str) and (name := PLACEHOLDER.fullmatch(expected)):
        fits = isinstance(actual, str) and names.get(name[1], actual) == actual
        return names | {name[1]: actual} if fits else None
    if type(expected) is not type(actual):
        return None
    if isinstance(expected, dict) and expected.keys() <= actual.keys():
        pairs = [(expected[field], actual[field]) for field in expected]
    elif isinstance(expected, list) and len(expected) == len(actual):
        pairs = zip(expected, actual, strict=True)
    else:
        return names if expected == actual else None
    for pair in pairs:
        if (names := match(*pair, names)) is None:
            break
    return names


class Performance(ExitStack):
    """Plays the clients' side of a transcript."""

    def __init__(self, url):
        super().__init__()
        self.url = url
        self.names = {}
        self.sockets = {}
        self.http = self.enter_context(httpx.Client(base_url=url, verify=False, trust_env=False))

    def play(self, step):
        socket = self.sockets.get(step.get("socket"))
        if "request" in step:
            self.expect(step["response"], self.call(**self.fill(step["request"])))
        elif "connect" in step:
            uri = self.url.replace("http", "ws") + self.fill(step["connect"])
            self.sockets[step["socket"]] = self.enter_context(connect(uri, max_queue=None))
        elif "send" in step:
            socket.send(json.dumps(self.fill(step["send"])))
        elif "receive" in step:
            self.expect(step["receive"], self.receive(socket, step["receive"]))
        elif "drop" in step:
            socket.socket.shutdown(SHUT_RDWR)
        else:
            with pytest.raises(ConnectionClosed) as closed:
                self.receive(socket, None)
            assert closed.value.rcvd.code == step["closed"]

    def fill(self, value):
        return json.loads(PLACEHOLDER.sub(lambda name: self.names[name[1]], json.dumps(value)))

    def call(self, method, path, token=None, body=None):
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        response = self.http.request(method, path, headers=headers, json=body)
        return {"status": response.status_code, "body": response.json()}

    def receive(self, socket, expected):
        while True:
            message = json.loads(socket.recv(PATIENCE_S))
            if message["type"] not in PUSHES or match(expected, message, self.names) is not None:
                return message

    def expect(self, expected, actual):
        names = match(expected, actual, self.names)
        assert names is not None, f"expected {expected}\ngot {actual}\nwith {self.names}"
        self.names = names


@pytest.mark.parametrize("path", sorted(TRANSCRIPTS.glob("*.json")), ids=lambda path: path.stem)
def test_the_server_follows_the_transcript(path, server):
    with Performance(server.url) as performance:
        for step in json.loads(path.read_text(encoding="utf-8"))["steps"]:
            performance.play(step)


@pytest.mark.parametrize(
    ("expected", "actual"),
    [
        (["{{ann}}", "{{ann}}"], ["a", "b"]),
        ("{{time}}", "12"),
        ({"slot": 0}, {"slot": False}),
        ({"board": None}, {}),
        ([1], [1, 2]),
    ],
)
def test_a_departure_from_a_transcript_is_noticed(expected, actual):
    assert match(expected, actual, {}) is None
