"""Players."""

from tripeaks_protocol.base import Model
from tripeaks_protocol.text import Name


class NewPlayer(Model):
    """A request for a guest identity."""

    name: Name


class PlayerChange(Model):
    """A new name. A room shows it from the next time you join."""

    name: Name


class Player(Model):
    """A player, as anyone may see them."""

    id: str
    name: str
    bot: bool = False
    """A program, and not a person."""


class Credentials(Model):
    """A player and a token. The server keeps only a hash of the token, so store it."""

    player: Player
    token: str
