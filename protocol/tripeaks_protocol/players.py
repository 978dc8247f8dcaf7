"""Players."""

from operator import not_
from typing import Literal

from pydantic import Field

from tripeaks_protocol.base import Instant, Model
from tripeaks_protocol.text import Name

Scope = Literal["full", "play"]


class NewPlayer(Model):
    """A request for a guest identity."""

    name: Name
    bot: bool = False
    """Declares a program. It is labelled in rooms, and kept off leaderboards."""
    access_code: str | None = Field(default=None, repr=False)
    """A private server's, in any case. The token then stands for it."""


class PlayerChange(Model):
    """A new name. A room shows it from the next time you join."""

    name: Name


class Player(Model):
    """A player, as anyone may see them."""

    id: str
    name: str
    bot: bool = False
    """A program, and not a person."""


class Profile(Player):
    """A player, as only they see themselves."""

    has_recovery_code: bool = Field(default=False, exclude_if=not_)
    """Whether you have a recovery code that works. Left out while you have none."""

    # Programs compare their own player with those in other answers, so the flag must not count.
    def __eq__(self, other: object) -> bool:
        return isinstance(other, Player) and _as_seen(self) == _as_seen(other)

    def __hash__(self) -> int:
        return hash(_as_seen(self))


def _as_seen(player: Player) -> Player:
    return Player(id=player.id, name=player.name, bot=player.bot)


class Credentials(Model):
    """A player and a token. The server keeps only a hash of the token, so store it."""

    player: Player
    token: str


class NewTransfer(Model):
    """A request to move to another device, or to connect an app."""

    room: str | None = Field(default=None, max_length=32)
    """A room's code, for the other device to open."""
    scope: Scope | None = None
    """`play` gives an app's token, which can't manage the player. The default is `full`."""
    name: Name | None = None
    """With `play`, what to call the app in your list."""


class Transfer(Model):
    """A code that signs one other device in as you."""

    code: str
    expires_at: Instant


class RecoveryCode(Model):
    """A code that signs any number of devices in as you. The server keeps only its hash."""

    code: str


class NewDevice(Model):
    """A transfer's code or a recovery code, read in any case, with spaces or dashes."""

    code: str = Field(max_length=200)


class Arrival(Credentials):
    """A token of its own for the new device. The old device keeps working."""

    room: str | None
    scope: Scope = "full"
    """What the token may do."""


class App(Model):
    """A token that can only play."""

    id: str
    name: str | None
    connected_at: Instant


class Apps(Model):
    """Your connected apps, latest first. One more than 20 revokes the oldest."""

    apps: list[App]


class Revocation(Model):
    """How many tokens have stopped working. Their sockets are closed."""

    revoked: int
