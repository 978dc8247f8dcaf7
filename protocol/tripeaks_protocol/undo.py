"""The one move that every game has."""

from typing import Literal

from tripeaks_protocol.base import Model


class Undo(Model):
    """Take back the last move not yet taken back. It counts as a move, and costs time."""

    kind: Literal["undo"] = "undo"
