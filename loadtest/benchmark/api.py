"""Sets up players and rooms over REST, each player at an address of their own."""

import asyncio
import contextlib
import itertools
import json
import time
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field
from ipaddress import IPv4Address
from typing import Any, TypeVar

from click import ClickException

from loadtest.benchmark.driver import Entrance
from tripeaks_server.cli.proxy import LOOPBACK, open_streams

# The range set aside for benchmarks. These are only named in a header, and never connected to.
_ADDRESSES = itertools.cycle(range(int(IPv4Address("198.18.0.1")), int(IPv4Address("198.20.0.0"))))
_PATIENCE_S = 60
_RETRY_S = 0.25
_AT_ONCE = 40

T = TypeVar("T")
R = TypeVar("R")

ROOM_SETTINGS = {"countdown_s": 0, "time_limit_s": 7200, "finish_window_s": 7200}
"""No race runs out of time while its crowd is paused."""


class Unavailable(ClickException):
    """The server answered 503."""


def new_address() -> dict[str, str]:
    return {"X-Forwarded-For": str(IPv4Address(next(_ADDRESSES)))}


async def for_each(items: Sequence[T], call: Callable[[T], Awaitable[R]]) -> list[R]:
    """A few at a time, so that setting a scene up is no overload."""
    parts = (items[first : first + _AT_ONCE] for first in range(0, len(items), _AT_ONCE))
    return [each for part in parts for each in await asyncio.gather(*map(call, part))]


@dataclass
class Guest:
    token: str = ""
    headers: dict[str, str] = field(default_factory=new_address)
    id: str = ""


class Api:
    def __init__(self, port: int) -> None:
        self.port = port
        self.address = f"{LOOPBACK}:{port}"

    def request(self, guest: Guest, line: str, body: object, **more_headers: str) -> bytes:
        """Written by hand, since httpx would cost the driver more than the call costs a server."""
        content = json.dumps(body) if body else ""
        headers = guest.headers | more_headers
        headers |= {"Host": self.address, "Content-Length": str(len(content))}
        if guest.token:
            headers["Authorization"] = f"Bearer {guest.token}"
        lines = [f"{line} HTTP/1.1", *map(": ".join, headers.items()), "", content]
        return "\r\n".join(lines).encode()

    async def call_once(self, guest: Guest, line: str, **body: object) -> Any:
        async with asyncio.timeout(_PATIENCE_S):
            reader, writer = await open_streams(self.port)
            with contextlib.closing(writer):
                writer.write(self.request(guest, line, body, Connection="close"))
                head, _, answer = (await reader.read()).decode().partition("\r\n\r\n")
        status = head[9:12]
        if not status.startswith("2"):
            failure = Unavailable if status == "503" else ClickException
            raise failure(f"{line} was answered with {status} {answer}")
        return json.loads(answer)

    async def post(self, guest: Guest, path: str, **body: object) -> Any:
        return await self.call(guest, f"POST {path}", **body)

    async def call(self, guest: Guest, line: str, **body: object) -> Any:
        """Tries again while the server says that it is too busy."""
        async with asyncio.timeout(_PATIENCE_S):
            while True:
                with contextlib.suppress(Unavailable):
                    return await self.call_once(guest, line, **body)
                await asyncio.sleep(_RETRY_S)

    async def sign_up(self, name: str) -> Guest:
        guest = Guest()
        made = await self.post(guest, "/v1/players", name=name)
        guest.token, guest.id = made["token"], made["player"]["id"]
        return guest

    async def gather(self, players: int, **settings: object) -> tuple[str, list[Guest]]:
        """A new room's code, and the guests for it. The first is its host."""
        guests = await asyncio.gather(*(self.sign_up(f"Racer {n + 2}") for n in range(players)))
        chosen = ROOM_SETTINGS | settings
        room = await self.post(guests[0], "/v1/rooms", max_players=players, **chosen)
        return room["code"], guests

    async def plan(self, organiser: Guest, **choices: object) -> str:
        """The id of a new event, which starts in half an hour."""
        starts_at = round((time.time() + 1800) * 1000)
        made = await self.post(organiser, "/v1/events", title="Cup", starts_at=starts_at, **choices)
        return str(made["id"])

    async def new_room(self, players: int = 4, **settings: object) -> list[Entrance]:
        code, guests = await self.gather(players, **settings)
        return [self.entrance(code, guest) for guest in guests]

    def entrance(self, code: str, guest: Guest) -> Entrance:
        join = b'{"type":"join","token":"%b"}' % guest.token.encode()
        url = f"ws://{self.address}/v1/rooms/{code}/ws"
        return Entrance(url, join, headers=guest.headers)
