"""The verbs of the REST API. A new route is one more method here."""

import ssl
from abc import abstractmethod
from collections.abc import Mapping
from functools import partial
from typing import Generic, TypeVar
from weakref import WeakSet

from tripeaks_client import races, rounds
from tripeaks_client.address import Address, challenge_id, event_id, room_code
from tripeaks_client.connection import BaseConnection
from tripeaks_client.core import Core
from tripeaks_client.errors import Refused
from tripeaks_client.events import Listener
from tripeaks_client.passwords import password_header, without_password
from tripeaks_client.rest import RestCaller, Steps
from tripeaks_client.timing import Timing
from tripeaks_client.verbs import verb
from tripeaks_client.wire import checked, plain
from tripeaks_protocol.challenges import Challenge, NewChallenge
from tripeaks_protocol.clubs import MyRooms, Table, TableQuery
from tripeaks_protocol.commands import AnyCommand, Join, Sync
from tripeaks_protocol.errors import ErrorCode
from tripeaks_protocol.events import Event, EventChange, Events, NewEvent
from tripeaks_protocol.games import GameName
from tripeaks_protocol.messages import Ack, Snapshot
from tripeaks_protocol.players import (
    Apps,
    Arrival,
    Credentials,
    NewDevice,
    NewPlayer,
    NewTransfer,
    Player,
    PlayerChange,
    Profile,
    RecoveryCode,
    Revocation,
    Scope,
    Transfer,
)
from tripeaks_protocol.quick import NewQuickRace, Outings, Rating, Ratings
from tripeaks_protocol.records import Export, History, Records, Rivals
from tripeaks_protocol.replays import Analysis, Replay, RunAnalysis
from tripeaks_protocol.rooms import FinishedRace, RemovedPlayers, Room, RoomRaces
from tripeaks_protocol.server import ServerInfo
from tripeaks_protocol.settings import SettingsChange

C = TypeVar("C", bound=BaseConnection)


class BaseClient(RestCaller, Generic[C]):
    """One player's, or one anonymous visitor's, access to a server."""

    def __init__(
        self,
        url: str,
        token: str | None = None,
        *,
        access_code: str | None = None,
        on_event: Listener | None = None,
        timing: Timing | None = None,
        ssl_context: ssl.SSLContext | None = None,
        headers: Mapping[str, str] | None = None,
    ) -> None:
        """`url` is a server, or a link to a room, challenge or event. `token` resumes a player.

        A proxy's password goes in `url`, as in `https://user:password@host/`. A private
        server needs `access_code`, unless the token's player has given it before.
        """
        headers = {**password_header(url), **(headers or {})}
        address = Address(without_password(url), ssl_context, headers)
        super().__init__(address, token, on_event, timing, access_code)
        self._connections: WeakSet[C] = WeakSet()

    def invite_link(self, room: str) -> str:
        return f"{self.url}/r/{room_code(room)}"

    def challenge_link(self, challenge: str) -> str:
        return f"{self.url}/c/{challenge_id(challenge)}"

    def event_link(self, event: str) -> str:
        return f"{self.url}/e/{event_id(event)}"

    def join(
        self, room: str, *, on_event: Listener | None = None, after_race: int | None = None
    ) -> C:
        """Take or resume a seat in a room, given its code or invite link.

        Its finished races are given from now on, or from the one after the number `after_race`.
        """
        if (token := self._clean_token()) is None:
            raise Refused(ErrorCode.UNAUTHORIZED, "a seat needs a token: sign up first")
        join = checked(Join, token=token, access_code=self.access_code)
        return self._connect(room, join, on_event, after_race)

    def spectate(
        self, room: str, *, on_event: Listener | None = None, after_race: int | None = None
    ) -> C:
        """Watch a room. It needs no token."""
        # A token stands for a private server's code here, without making its player present.
        join = checked(Join, role="spectator", access_code=self.access_code or self._clean_token())
        return self._connect(room, join, on_event, after_race)

    # Identity

    @verb
    def sign_up(self, name: str, bot: bool = False) -> Steps[Player]:
        """Become a new guest player. Store `token` to be the same player later."""
        body = checked(NewPlayer, name=name, bot=bot)
        credentials = yield from self._call("POST", "/v1/players", Credentials, body)
        self.token = credentials.token
        return credentials.player

    @verb
    def get_me(self) -> Steps[Profile]:
        """The player whom the token stands for."""
        return self._call("GET", "/v1/players/me", Profile)

    @verb
    def rename(self, name: str) -> Steps[Profile]:
        """Change your name. A room shows it from the next time you join."""
        body = checked(PlayerChange, name=name)
        return (yield from self._call("PATCH", "/v1/players/me", Profile, body))

    @verb
    def create_transfer(
        self, room: str | None = None, *, scope: Scope | None = None, name: str | None = None
    ) -> Steps[Transfer]:
        """A one-time code that signs another device in as you, and may name a room to open.

        With the scope "play", it connects an app that can only play, listed under `name`.
        """
        code = None if room is None else room_code(room)
        body = checked(NewTransfer, room=code, scope=scope, name=name)
        return (yield from self._call("POST", "/v1/players/me/transfers", Transfer, body))

    @verb
    def get_apps(self) -> Steps[Apps]:
        """The apps that can play as you."""
        return self._call("GET", "/v1/players/me/apps", Apps)

    @verb
    def revoke_app(self, app: str) -> Steps[Revocation]:
        """Revoke an app's token, given the app's id, and close its sockets."""
        return self._call("DELETE", "/v1/players/me/apps/{id}", Revocation, id=app)

    @verb
    def create_recovery_code(self) -> Steps[RecoveryCode]:
        """A lasting code that signs any device in as you. It voids the one before."""
        return self._call("POST", "/v1/players/me/recovery-code", RecoveryCode)

    @verb
    def claim_transfer(self, code: str) -> Steps[Arrival]:
        """Become the player who made a transfer or a recovery code, with a new `token`."""
        arrival = yield from self._call(
            "POST", "/v1/devices", Arrival, checked(NewDevice, code=code)
        )
        self.token = arrival.token
        return arrival

    @verb
    def revoke_other_tokens(self) -> Steps[Revocation]:
        """Sign out every other device, and void a recovery code that this one has never seen."""
        return self._call("DELETE", "/v1/players/me/other-tokens", Revocation)

    @verb
    def sign_out(self) -> Steps[Revocation]:
        """Revoke this client's token. With no other token, the player can't be resumed."""
        return self._give_up_token("/v1/players/me/token")

    @verb
    def delete_me(self) -> Steps[Revocation]:
        """Delete your tokens, records, history and standings, and your name wherever it is."""
        return self._give_up_token("/v1/players/me")

    @verb
    def export_me(self) -> Steps[Export]:
        """All your data."""
        return self._call("GET", "/v1/players/me/export", Export)

    # Records

    @verb
    def get_records(self) -> Steps[Records]:
        """Your wins and bests in each game and variant."""
        return self._call("GET", "/v1/players/me/records", Records)

    @verb
    def get_history(self, *, offset: int = 0, limit: int | None = None) -> Steps[History]:
        """A page of your races, latest first."""
        return self._get_page("/v1/players/me/history", History, offset, limit)

    @verb
    def get_rivals(self, *, offset: int = 0, limit: int | None = None) -> Steps[Rivals]:
        """A page of your head-to-heads, latest met first."""
        return self._get_page("/v1/players/me/rivals", Rivals, offset, limit)

    # Clubs

    @verb
    def get_my_rooms(self, *, offset: int = 0, limit: int | None = None) -> Steps[MyRooms]:
        """A page of the rooms that you have made or sat in, with who is there now."""
        return self._get_page("/v1/players/me/rooms", MyRooms, offset, limit)

    @verb
    def drop_my_room(self, room: str) -> Steps[MyRooms]:
        """Take a room off your list until you next join it."""
        return self._call("DELETE", "/v1/players/me/rooms/{code}", MyRooms, code=room_code(room))

    @verb
    def delete_room(self, room: str) -> Steps[MyRooms]:
        """For its creator: delete a room, with its chat and its table."""
        return self._call("DELETE", "/v1/rooms/{code}", MyRooms, code=room_code(room))

    @verb
    def get_table(
        self, room: str, *, since: int = 0, offset: int = 0, limit: int | None = None
    ) -> Steps[Table]:
        """A page of a room's table, over the races from the instant `since`, in milliseconds."""
        route = f"/v1/rooms/{{code}}/table?since={checked(TableQuery, since=since).since}"
        return (yield from self._get_page(route, Table, offset, limit, code=room_code(room)))

    # Challenges

    @verb
    def create_challenge(self, /, **settings: object) -> Steps[Challenge]:
        """Make a deal that people race when they like. Settings are `NewChallenge`'s fields."""
        body = checked(NewChallenge, **plain(settings))
        return (yield from self._call("POST", "/v1/challenges", Challenge, body))

    @verb
    def get_challenge(
        self, challenge: str, *, offset: int = 0, limit: int | None = None
    ) -> Steps[Challenge]:
        """A challenge, by its id or link, with a page of its standings."""
        route = "/v1/challenges/{id}"
        return self._get_page(route, Challenge, offset, limit, id=challenge_id(challenge))

    @verb
    def get_daily(
        self, game: GameName = "tri_peaks", *, offset: int = 0, limit: int | None = None
    ) -> Steps[Challenge]:
        """Today's challenge for a game, with a page of its leaderboard."""
        return self._get_page("/v1/daily/{game}", Challenge, offset, limit, game=game)

    @verb
    def create_attempt(self, challenge: str) -> Steps[Room]:
        """Your one room for a challenge: `join` it and `start`."""
        return self._call("POST", "/v1/challenges/{id}/attempts", Room, id=challenge_id(challenge))

    @verb
    def close_challenge(self, challenge: str) -> Steps[Challenge]:
        """For its creator: take no more attempts. Its deal opens once those under way end."""
        route = "/v1/challenges/{id}/close"
        return self._call("POST", route, Challenge, id=challenge_id(challenge))

    # Events

    @verb
    def create_event(self, /, **settings: object) -> Steps[Event]:
        """Plan rounds that a whole field races at set times. Settings are `NewEvent`'s fields."""
        body = checked(NewEvent, **plain(settings))
        return (yield from self._call("POST", "/v1/events", Event, body))

    @verb
    def get_event(self, event: str, *, offset: int = 0, limit: int | None = None) -> Steps[Event]:
        """An event, by its id or link, with a page of its standings and your own `entry`."""
        return self._get_page("/v1/events/{id}", Event, offset, limit, id=event_id(event))

    @verb
    def get_my_events(self, *, offset: int = 0, limit: int | None = None) -> Steps[Events]:
        """A page of the events that you have organised or entered, latest start first."""
        return self._get_page("/v1/players/me/events", Events, offset, limit)

    @verb
    def change_event(self, event: str, /, **changes: object) -> Steps[Event]:
        """For its organiser: change the fields of `EventChange`."""
        body = checked(EventChange, **changes)
        return (yield from self._call("PATCH", "/v1/events/{id}", Event, body, id=event_id(event)))

    @verb
    def cancel_event(self, event: str) -> Steps[Event]:
        """For its organiser: drop the rounds that have not begun."""
        return self._call("POST", "/v1/events/{id}/cancel", Event, id=event_id(event))

    @verb
    def enter_event(self, event: str) -> Steps[Event]:
        """Say that you are coming, without taking a seat yet."""
        return self._call("POST", "/v1/events/{id}/entrants", Event, id=event_id(event))

    @verb
    def remove_entrant(self, event: str, player: str) -> Steps[Event]:
        """Withdraw, with your own id. The organiser can remove anybody, for good."""
        route = "/v1/events/{id}/entrants/{player}"
        return self._call("DELETE", route, Event, id=event_id(event), player=player)

    @verb
    def create_heat(self, event: str) -> Steps[Room]:
        """Your room for the next round that has not started: `join` it, and it starts by itself."""
        return self._create_heat(event_id(event))

    @verb
    def next_heat(self, event: str, after: str | None = None) -> Steps[str | None]:
        """The code of the room to join once you are done with `after`. None if no round is left.

        It takes your seat in the next round, but a seat in the round under way comes first.
        """
        event = event_id(event)
        glance, create = partial(self._glance_at_event, event), partial(self._create_heat, event)
        return rounds.next_heat(glance, create, after)

    # Quick races

    @verb
    def create_quick_race(self, game: GameName = "tri_peaks") -> Steps[Room]:
        """A seat among whoever else is asking: `join` the room, and its race starts by itself."""
        body = checked(NewQuickRace, game=game)
        return (yield from self._call("POST", "/v1/quick-races", Room, body))

    @verb
    def get_my_rating(self, game: GameName = "tri_peaks") -> Steps[Rating]:
        """Your rating in a game, with what each quick race did to it."""
        return self._call("GET", "/v1/players/me/ratings/{game}", Rating, game=game)

    @verb
    def get_ratings(
        self, game: GameName = "tri_peaks", *, offset: int = 0, limit: int | None = None
    ) -> Steps[Ratings]:
        """A page of a game's leaderboard of ratings."""
        return self._get_page("/v1/ratings/{game}", Ratings, offset, limit, game=game)

    @verb
    def get_outings(self, *, offset: int = 0, limit: int | None = None) -> Steps[Outings]:
        """A page of how your recorded runs did in later quick races, latest first."""
        return self._get_page("/v1/players/me/outings", Outings, offset, limit)

    # Rooms and races

    @verb
    def get_server(self) -> Steps[ServerInfo]:
        """The addresses at which others can reach the server."""
        return self._call("GET", "/v1/server", ServerInfo)

    @verb
    def create_room(self, /, **settings: object) -> Steps[Room]:
        """Make a room, with you as its host. Settings are the fields of `SettingsChange`."""
        body = checked(SettingsChange, **plain(settings))
        return (yield from self._call("POST", "/v1/rooms", Room, body))

    @verb
    def get_room(self, room: str) -> Steps[Room]:
        """A room, by its code or invite link."""
        return self._call("GET", "/v1/rooms/{code}", Room, code=room_code(room))

    @verb
    def get_snapshot(self, room: str) -> Steps[Snapshot]:
        """A room with your board and everybody's progress."""
        return self._call("GET", "/v1/rooms/{code}/snapshot", Snapshot, code=room_code(room))

    @verb
    def get_removed(self, room: str) -> Steps[RemovedPlayers]:
        """For a room's host: the players who have been removed from it."""
        return self._call("GET", "/v1/rooms/{code}/removed", RemovedPlayers, code=room_code(room))

    @verb
    def get_room_races(
        self, room: str, *, offset: int = 0, limit: int | None = None
    ) -> Steps[RoomRaces]:
        """A page of a room's finished races, latest first, with names and series."""
        return self._page_of_races(room_code(room), offset, limit)

    @verb
    def send(self, room: str, command: AnyCommand) -> Steps[Ack | Snapshot]:
        """Send one command with no socket. `Join` and `Sync` give a snapshot."""
        route, code = "/v1/rooms/{code}/commands", room_code(room)
        if isinstance(command, Join | Sync):
            return self._call("POST", route, Snapshot, command, code=code)
        return self._call("POST", route, Ack, command, code=code)

    @verb
    def get_replay(self, race: str) -> Steps[Replay]:
        """A finished race, by its id."""
        return self._call("GET", "/v1/races/{id}", Replay, id=race)

    @verb
    def get_analysis(self, race: str) -> Steps[Analysis]:
        """What the solver makes of a finished race."""
        return self._call("GET", "/v1/races/{id}/analysis", Analysis, id=race)

    @verb
    def get_my_analysis(self, race: str) -> Steps[RunAnalysis]:
        """The move that lost your own run, even while the race's deal is still secret."""
        return self._call("GET", "/v1/races/{id}/analysis/me", RunAnalysis, id=race)

    def _give_up_token(self, route: str) -> Steps[Revocation]:
        revocation = yield from self._call("DELETE", route, Revocation)
        self.token = None
        return revocation

    def _page_of_races(self, code: str, offset: int, limit: int | None) -> Steps[RoomRaces]:
        return self._get_page("/v1/rooms/{code}/races", RoomRaces, offset, limit, code=code)

    @verb
    def _fetch_races(self, code: str, numbers: range) -> Steps[list[FinishedRace]]:
        return races.fetch(partial(self._page_of_races, code), numbers)

    def _create_heat(self, event: str) -> Steps[Room]:
        return self._call("POST", "/v1/events/{id}/heats", Room, id=event)

    def _glance_at_event(self, event: str) -> Steps[Event]:
        return self._get_page("/v1/events/{id}", Event, 0, 1, id=event)

    @verb
    def _wait_until_over(self, event: str) -> Steps[None]:
        return rounds.until_over(partial(self._glance_at_event, event_id(event)))

    @abstractmethod
    def _new_connection(self, code: str, core: Core) -> C: ...

    def _connect(
        self, room: str, join: Join, on_event: Listener | None, after_race: int | None
    ) -> C:
        self._check_open()
        if after_race is not None and (type(after_race) is not int or after_race < 0):
            problem = f"after_race: should be a race's number, or 0 for all, not {after_race!r}"
            raise Refused(ErrorCode.INVALID_MESSAGE, problem)
        core = Core(join, self.timing, on_event or self.on_event, after_race=after_race)
        connection = self._new_connection(room_code(room), core)
        self._connections.add(connection)
        return connection
