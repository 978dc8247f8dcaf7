"""Names for the protocol's enums and unions, which a generator would otherwise have to invent.

In Python they are plain aliases, which leave no name in a schema. So they are known by their
members.
"""

from dataclasses import dataclass
from typing import Annotated, Any, get_args, get_origin

from tripeaks_protocol.base import Status
from tripeaks_protocol.challenges import AttemptState
from tripeaks_protocol.commands import Command, Role
from tripeaks_protocol.games import Board, GameName, Move, Options
from tripeaks_protocol.messages import Ack, Message, ParamValue, Snapshot
from tripeaks_protocol.players import Scope
from tripeaks_protocol.quick import WhyRatingStayed
from tripeaks_protocol.rooms import Phase
from tripeaks_protocol.series import SeriesFormat
from tripeaks_protocol.settings import (
    DealChoice,
    DealKind,
    Difficulty,
    OpenBoards,
    Scoring,
    Strength,
)

Json = dict[str, Any]

_JSON_TYPES = {bool: "boolean", int: "integer", str: "string", list[str]: "array"}


@dataclass(frozen=True)
class Choice:
    """An enum or a union."""

    name: str
    kind: Any
    description: str

    @property
    def members(self) -> tuple[Any, ...]:
        """An enum's values, or a union's types."""
        is_annotated = get_origin(self.kind) is Annotated
        return get_args(get_args(self.kind)[0] if is_annotated else self.kind)

    @property
    def member_names(self) -> frozenset[str]:
        """The members as a schema has them."""
        return frozenset(
            member if isinstance(member, str) else _JSON_TYPES.get(member, member.__name__)
            for member in self.members
        )


MOVE = Choice("Move", Move, "A move in any game. Send one from a board's `legal` as it is.")
CHOICES = [
    Choice("AttemptState", AttemptState, "How far an attempt at a challenge has got."),
    Choice("DealKind", DealKind, "Where a room's deals come from."),
    Choice("Difficulty", Difficulty, "How hard a winnable deal is."),
    Choice("GameName", GameName, "A game."),
    Choice("OpenBoards", OpenBoards, "Who may watch a racer's board while the race is on."),
    Choice("Phase", Phase, "What a room is doing."),
    Choice("Scope", Scope, "What a token may do: everything, or only play."),
    Choice("Role", Role, "Whether to take a seat, or only to watch."),
    Choice("Scoring", Scoring, "What decides the places in a race."),
    Choice("Status", Status, "Whether a racer is still playing, or how their run ended."),
    Choice("Strength", Strength, "How well a bot plays."),
    Choice("WhyRatingStayed", WhyRatingStayed, "Why a quick race left a rating as it was."),
    Choice(
        "Answer", Ack | Snapshot, "Over REST: a snapshot for `join` and `sync`, or else an ack."
    ),
    Choice("Board", Board, "A board, as its racer sees it. `game` tells which kind."),
    Choice("Command", Command, "What a client sends. `type` tells which kind."),
    Choice("DealChoice", DealChoice, "The deals that a host asks for. `kind` tells which kind."),
    Choice("DeckText", str | list[str], "Cards in dealing order, as one text or as a list."),
    Choice("Message", Message, "What the server sends on a socket. `type` tells which kind."),
    MOVE,
    Choice("OptionValue", bool | int, "The value of one of a game's options."),
    Choice("Options", Options, "A game's own options. The settings' `game` tells which kind."),
    Choice("ParamValue", ParamValue, "One of the facts that an error gives."),
    Choice("Seed", str | int, "Any text or whole number. The same seed gives the same deck."),
    Choice("SeriesFormat", SeriesFormat, "How a series is won. `kind` tells which kind."),
]
_BY_MEMBERS = {choice.member_names: choice for choice in CHOICES}


def choice_for(schema: Json) -> Choice | None:
    """The named choice among exactly this schema's members, if there is one."""
    return _BY_MEMBERS.get(members_of(schema))


def members_of(schema: Json) -> frozenset[str]:
    """An enum's values, or the names of a union's types. It is empty for any other schema."""
    kinds = schema.get("oneOf") or schema.get("anyOf") or ()
    names = (name_in(kind) if "$ref" in kind else kind.get("type", "") for kind in kinds)
    return frozenset(schema.get("enum") or map(str, names))


def name_in(reference: Json) -> str:
    return str(reference["$ref"].rpartition("/")[2])
