"""A series: several races in one room, with a table and a champion."""

from typing import Annotated, Literal

from pydantic import Field

from tripeaks_protocol.base import Model


class NoSeries(Model):
    """Each race stands alone."""

    kind: Literal["none"] = "none"


class FirstTo(Model):
    """The first to this many first places."""

    kind: Literal["first_to"] = "first_to"
    wins: int = Field(ge=1, le=20)


class PointsOver(Model):
    """The most points over this many races. A place earns 1, and 1 for each place below it."""

    kind: Literal["points"] = "points"
    races: int = Field(ge=1, le=20)


SeriesFormat = Annotated[NoSeries | FirstTo | PointsOver, Field(discriminator="kind")]


class SeriesRow(Model):
    """One player's line in the table."""

    player: str
    name: str
    wins: int
    points: int


class Series(Model):
    """The series so far. A tie for the lead is played off; after a champion it starts afresh."""

    races: int
    table: list[SeriesRow]
    """Best first."""
    champion: str | None
