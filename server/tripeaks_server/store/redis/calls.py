"""What can be asked of Redis: a command, or a run of a Lua script."""

import hashlib
from dataclasses import dataclass, field

from tripeaks_server.store.redis.connection import Value, pack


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
