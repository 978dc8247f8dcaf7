"""One socket to one Redis node, and the calls that can be sent on it. hiredis reads the replies."""

import asyncio
import hashlib
import ssl
from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from typing import Any, cast

import hiredis
from redis.asyncio.connection import DefaultParser

from tripeaks_server.store.redis.address import Address, Node, why_untrusted

_TICK_S = 0.5
# Silence is counted in ticks, so that a stall in this process is not blamed on Redis.
_SILENT_TICKS = 4
NO_ANSWER = f"no answer within {_SILENT_TICKS * _TICK_S:g} s"

Value = str | bytes | int


def pack(*words: Value) -> bytes:
    packed: bytes = hiredis.pack_command(words)  # type: ignore[arg-type]
    return packed


class Connection(asyncio.Protocol, ABC):
    """Any failure breaks a connection for good, and its owner makes another."""

    def __init__(self, address: Address, node: Node) -> None:
        self.broken = False
        self.why_broken = ""
        self._loop = asyncio.get_running_loop()
        self._greeting = list(address.greeting)
        self._reader = hiredis.Reader(replyError=DefaultParser.parse_error, encoding="utf-8")
        self._transport: asyncio.Transport | None = None
        self._silent_ticks = 0
        self._ticking = self._loop.call_later(_TICK_S, self._tick)
        self._opening = asyncio.create_task(self._open(address, node))

    def abandon(self, why: str) -> None:
        if self.broken:
            return
        self.broken, self.why_broken = True, why
        self._ticking.cancel()
        self._opening.cancel()
        if self._transport:
            self._transport.abort()
        self._on_break(why)

    async def close(self) -> None:
        self.abandon("closed")
        # Don't wait for `connection_lost`: uvloop never calls it on a connection whose opening
        # was cancelled just after `connection_made`.
        await asyncio.wait([self._opening])

    @abstractmethod
    def _on_open(self) -> None: ...

    @abstractmethod
    def _on_reply(self, reply: Any) -> None:
        """An error reply comes as redis-py's exception for it."""

    @abstractmethod
    def _on_tick(self) -> bool:
        """Whether Redis owes a reply."""

    @abstractmethod
    def _on_break(self, why: str) -> None: ...

    @property
    def _is_open(self) -> bool:
        return self._transport is not None and not self._greeting and not self.broken

    def _write(self, data: bytes) -> None:
        assert self._transport is not None
        if not self._transport.is_closing():
            self._transport.write(data)

    async def _open(self, address: Address, node: Node) -> None:
        try:
            await address.connect(node, self)
        except ssl.SSLCertVerificationError as error:
            self.abandon(why_untrusted(error))
        except (OSError, ValueError) as error:  # A malformed host name is a ValueError.
            self.abandon(str(error) or "the connection was closed")

    def _greet(self) -> None:
        if self._greeting:
            self._write(pack(*self._greeting[0]))
        else:
            self._on_open()

    def _tick(self) -> None:
        self._ticking = self._loop.call_later(_TICK_S, self._tick)
        self._silent_ticks = self._silent_ticks + 1 if self._on_tick() else 0
        if self._silent_ticks > _SILENT_TICKS:
            self.abandon(NO_ANSWER)

    # What the event loop calls

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)
        if self.broken:
            self._transport.abort()
        else:
            self._greet()

    def connection_lost(self, exc: Exception | None) -> None:
        self.abandon(str(exc or "") or "the connection was closed")

    def data_received(self, data: bytes) -> None:
        self._silent_ticks = 0
        self._reader.feed(data)
        try:
            while not self.broken and (reply := self._reader.gets()) is not False:
                if not self._greeting:
                    self._on_reply(reply)
                elif isinstance(reply, Exception):
                    self.abandon(str(reply))
                else:
                    del self._greeting[0]
                    self._greet()
        except (hiredis.ProtocolError, UnicodeDecodeError):
            self.abandon("what answers there is not Redis")


class LuaScript:
    def __init__(self, source: str) -> None:
        self.source = source
        self.sha = hashlib.sha1(source.encode(), usedforsecurity=False).hexdigest()


@dataclass(slots=True)
class RedisCall:
    """A command, or a script's call. Its keys and arguments may grow until it is sent."""

    what: str | LuaScript
    keys: list[str] = field(default_factory=list)
    args: list[Value] = field(default_factory=list)
    sent: bool = False
    with_source: bool = False
    """Redis has forgotten the script, so its source goes in place of its hash."""
    asking: bool = False
    """Its slot is moving, and it goes to the node that is importing it."""
    failures: int = 0

    def packed(self) -> bytes:
        self.sent = True
        head: tuple[Value, ...]
        if isinstance(self.what, str):
            head = (self.what,)
        elif self.with_source:
            head = ("EVAL", self.what.source, len(self.keys))
        else:
            head = ("EVALSHA", self.what.sha, len(self.keys))
        command = pack(*head, *self.keys, *self.args)
        return pack("ASKING") + command if self.asking else command
