"""What gateways tell each other. Notices carry encoded frames, so each is encoded only once."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

from pydantic_core import from_json, to_json

from tripeaks_protocol.base import BaseBoard
from tripeaks_protocol.chat import ChatLine
from tripeaks_protocol.messages import ChatUpdate, RoomUpdate
from tripeaks_protocol.rooms import Progress
from tripeaks_server.domain.race import views as race_views
from tripeaks_server.domain.race.board import Board
from tripeaks_server.domain.room import chat
from tripeaks_server.domain.room import views as room_views
from tripeaks_server.domain.room.change import Change
from tripeaks_server.domain.room.room import Room
from tripeaks_server.store import progress


def step_of(state: Progress | BaseBoard | Board) -> int:
    """A number that rises with each change to a board: a move, or the end of its run."""
    return 2 * state.n + (state.status != "playing")


@dataclass(slots=True)
class BoardChanged:
    race: str
    player: str
    step: int
    progress: str
    """As `progress.write` gives it."""
    board: str
    """Secret: for the player's own sockets alone. Empty during a head start."""

    @classmethod
    def of(cls, race: str, player: str, board: Board, withheld: bool = False) -> "BoardChanged":
        own = "" if withheld else race_views.board_json(race, board)
        return cls(race, player, step_of(board), progress.write(board), own)


@dataclass(slots=True)
class MovesMade:
    """One race's moves from one batch. It has no boards: each mover gets theirs in an ack."""

    race: str
    moves: list[tuple[str, int, str]]
    """Each move's player, step and progress."""


class RoomChanged(NamedTuple):
    version: int
    race: str | None
    connected: dict[str, bool]
    """Whether each seated player is connected."""
    removed: tuple[str, ...]
    stage: str
    """Sums up the phase, the race and its end. When this changes, sockets are told at once."""
    frame: str

    @classmethod
    def of(cls, room: Room, *, with_frame: bool = True) -> "RoomChanged":
        return cls(
            version=room.version,
            race=room.race.id if room.race else None,
            connected={seat.id: seat.connected for seat in room.seats},
            removed=room.removed,
            stage=stage_of(room),
            frame=RoomUpdate(room=room_views.room(room)).model_dump_json() if with_frame else "",
        )


def stage_of(room: Room) -> str:
    return f"{room.phase} {room.race.id} {room.race.ends_at}" if room.race else room.phase


class ChatSaid(NamedTuple):
    number: int
    frame: str

    @classmethod
    def of(cls, line: ChatLine) -> "ChatSaid":
        return cls(line.number, ChatUpdate(line=line).model_dump_json())


class ChatStruck(NamedTuple):
    """Somebody's lines of chat are gone or changed, which only a snapshot can tell clients."""


class PlayerDeleted(NamedTuple):
    player: str


class PlayerBanned(NamedTuple):
    player: str
    until: int


class AddressBanned(NamedTuple):
    hashed: str


class RoomExpired(NamedTuple):
    pass


class TokensRevoked(NamedTuple):
    player: str


Notice = (
    TokensRevoked
    | PlayerBanned
    | AddressBanned
    | BoardChanged
    | MovesMade
    | RoomChanged
    | ChatSaid
    | ChatStruck
    | PlayerDeleted
    | RoomExpired
)


def announcing(before: Room | None, change: Change) -> list[Notice]:
    """The notices that announce a change, in the order in which sockets must hear them."""
    room, deleted = change.room, change.deleted_player
    notices: list[Notice] = []
    if change.race:
        for player, board in change.boards.items():
            notices.append(
                BoardChanged.of(change.race.id, player, board, player in change.withheld)
            )
    if before is None or room.version > before.version:
        # Boards follow the news of a start, and come before the results.
        notices.insert(0 if room.running else len(notices), RoomChanged.of(room))
    if change.passed_through:
        notices.insert(0, RoomChanged.of(change.passed_through))
    if deleted:
        # This goes first, or losing their seat would close their sockets with the reason "left".
        notices.insert(0, PlayerDeleted(deleted))
    if before and room.chat is not before.chat:
        said = chat.last_number(before)
        notices += (ChatSaid.of(line) for line in room.chat if line.number > said)
    # Clients keep more lines than the room does, so they may hold some even if it held none.
    if before and before.chat and (deleted or _rewrites_chat(before, room)):
        notices.append(ChatStruck())
    return notices


def _rewrites_chat(before: Room, after: Room) -> bool:
    hides_names = after.setup.settings.generated_names > before.setup.settings.generated_names
    return hides_names or not set(after.removed) <= set(before.removed)


# Each of these is sent as its name and then its fields, which must be strings or integers.
_PLAIN_NOTICES: dict[str, type[Notice]] = {
    "chat": ChatSaid,
    "struck": ChatStruck,
    "deleted": PlayerDeleted,
    "revoked": TokensRevoked,
    "banned": PlayerBanned,
    "address banned": AddressBanned,
    "expired": RoomExpired,
}
_NAME_OF = {kind: name for name, kind in _PLAIN_NOTICES.items()}


# One notice a line, in fields split by tabs: JSON holds neither unescaped.
def encode(notices: Iterable[Notice]) -> str:
    return "\n".join(map(_encode_one, notices))


def _encode_one(notice: Notice) -> str:
    match notice:
        case BoardChanged():
            head = f"board\t{notice.race}\t{notice.player}\t{notice.step}"
            return f"{head}\t{notice.progress}\t{notice.board}"
        case MovesMade():
            # `commit_moves.lua` writes the same.
            return "\t".join(["moves", notice.race, *map(str, chain.from_iterable(notice.moves))])
        case RoomChanged():
            return f"room\t{to_json(notice[:-1]).decode()}\t{notice.frame}"
        case _:
            return "\t".join([_NAME_OF[type(notice)], *map(str, notice)])


def decode(text: str) -> list[Notice]:
    """Skips kinds and last fields that it does not know, which a newer gateway may send."""
    notices: list[Notice] = []
    for line in text.split("\n"):
        match line.split("\t"):
            case ["moves", race, *fields]:
                moves = zip(fields[::3], map(int, fields[1::3]), fields[2::3], strict=True)
                notices.append(MovesMade(race, list(moves)))
            case ["board", race, player, step, counts, board, *_]:
                notices.append(BoardChanged(race, player, int(step), counts, board))
            case ["room", facts, frame, *_]:
                version, current, connected, removed, stage, *_ = from_json(facts)
                notices.append(
                    RoomChanged(version, current, connected, tuple(removed), stage, frame)
                )
            case [name, *fields] if kind := _PLAIN_NOTICES.get(name):
                typed = zip(kind.__annotations__.values(), fields, strict=False)
                notices.append(kind(*(of_type(text) for of_type, text in typed)))
    return notices
