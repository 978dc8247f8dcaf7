"""What clients send, over a socket or to `POST /v1/rooms/{code}/commands`."""

from typing import Annotated, Literal

from pydantic import Field

from tripeaks_protocol.base import Id, Model
from tripeaks_protocol.chat import ChatText
from tripeaks_protocol.games import Move
from tripeaks_protocol.settings import MAX_TEAMS, SettingsChange, Strength

Role = Literal["player", "spectator"]
MAX_COMMAND_ID = 2**53 - 1
MAX_KEY_LENGTH = 255
MOST_WATCHED = 4
LEAST_SECRET_KEY_LENGTH = 16
"""A request with a shorter key never gets a token or a code that an earlier request got."""


class BaseCommand(Model):
    """Every command gets exactly one answer, in the order sent."""

    id: int | None = Field(default=None, ge=-MAX_COMMAND_ID, le=MAX_COMMAND_ID)
    """The client's own number, echoed in the answer. On a socket, all but `join` need one."""


class KeyedCommand(BaseCommand):
    """A command that is safe to resend if it carries a key."""

    key: str | None = Field(default=None, min_length=1, max_length=MAX_KEY_LENGTH)
    """A repeat with the same key within 10 minutes gets the first outcome."""


class Join(KeyedCommand):
    """Take or resume a seat, or watch. It comes first on a socket; a snapshot answers it."""

    type: Literal["join"] = "join"
    token: str | None = None
    """Needed to take a seat on a socket. A host who watches with theirs, as on a big screen, stays
    the host. Over REST it goes in a header."""
    role: Role = "player"
    access_code: str | None = Field(default=None, repr=False)
    """On a socket, as the header Tripeaks-Access-Code is over REST."""


class Ready(KeyedCommand):
    """Say whether you are ready for the next race."""

    type: Literal["ready"] = "ready"
    ready: bool = True


class SitOut(KeyedCommand):
    """Keep your seat and any host's powers, but stay out of races."""

    type: Literal["sit_out"] = "sit_out"
    sitting_out: bool = True


class Say(KeyedCommand):
    """Say something in the room's chat."""

    type: Literal["say"] = "say"
    text: ChatText


class Start(KeyedCommand):
    """Host only: start the countdown, from the lobby or as a rematch."""

    type: Literal["start"] = "start"
    same_deal: bool = False
    """Race the last race's deck again. Its deal's kind is then `deck`."""


class MakeMove(BaseCommand):
    """Make a move. A resend is recognised by its `n`, and counts once."""

    type: Literal["move"] = "move"
    race: Id
    n: int
    """The board's `n` + 1."""
    move: Move


class Resign(KeyedCommand):
    """Give up this race, and be ranked by what you have reached."""

    type: Literal["resign"] = "resign"
    race: Id


class Hint(KeyedCommand):
    """When racing alone: ask for a move, chosen from face-up cards. The run then sets no record."""

    type: Literal["hint"] = "hint"
    race: Id


class Watch(KeyedCommand):
    """On a socket: be sent a racer's board as it changes, until the race ends.

    The room's `open_boards` says who may. A socket watches the last four racers that it named.
    """

    type: Literal["watch"] = "watch"
    player: Id | None = None
    """Null stops all watching."""


class Leave(KeyedCommand):
    """Resign, free the seat, and close the socket after the ack."""

    type: Literal["leave"] = "leave"


class Sync(KeyedCommand):
    """Ask for a fresh snapshot, which comes before the ack."""

    type: Literal["sync"] = "sync"


class Ping(KeyedCommand):
    """Ask for the server's time."""

    type: Literal["ping"] = "ping"


class Configure(KeyedCommand):
    """Host only: change settings. A change to the rules waits for the race to end."""

    type: Literal["configure"] = "configure"
    settings: SettingsChange


class Lock(KeyedCommand):
    """Host only: stop giving out seats, or start again."""

    type: Literal["lock"] = "lock"
    locked: bool = True


class RemovePlayer(KeyedCommand):
    """Host only: keep a player out, even one who has just left. Their seat and chat go."""

    type: Literal["remove_player"] = "remove_player"
    player: Id


class FreeSeat(KeyedCommand):
    """Host only: free a player's seat, or undo their removal. They may join again."""

    type: Literal["free_seat"] = "free_seat"
    player: Id


class AddBot(KeyedCommand):
    """Host only: seat a bot, between races. `remove_player` takes it away."""

    type: Literal["add_bot"] = "add_bot"
    strength: Strength = "skilled"


class HeadStart(KeyedCommand):
    """Host only: let a player begin this long before the others, from the next race on."""

    type: Literal["head_start"] = "head_start"
    player: Id
    seconds: int = Field(ge=0, le=600)


class EndRace(KeyedCommand):
    """Host only: end the race now, so that it sets no record, or call off its countdown."""

    type: Literal["end_race"] = "end_race"
    race: Id
    call_off: bool = False
    """Leave it out of the series too."""


class HandOver(KeyedCommand):
    """Host only: make another seated player the host."""

    type: Literal["hand_over"] = "hand_over"
    player: Id


class SetTeam(KeyedCommand):
    """Host only: put a seated player in a team, between races."""

    type: Literal["set_team"] = "set_team"
    player: Id
    team: int = Field(ge=1, le=MAX_TEAMS)


class ShuffleTeams(KeyedCommand):
    """Host only: deal the seats into even teams at random, between races."""

    type: Literal["shuffle_teams"] = "shuffle_teams"


RoomCommand = (
    Ready
    | SitOut
    | Say
    | Start
    | Leave
    | Configure
    | Lock
    | RemovePlayer
    | FreeSeat
    | EndRace
    | HandOver
    | AddBot
    | HeadStart
    | SetTeam
    | ShuffleTeams
)
AnyCommand = Join | MakeMove | Resign | Hint | Watch | Sync | Ping | RoomCommand
Command = Annotated[AnyCommand, Field(discriminator="type")]
