"""What people do with rooms, and what they read of them."""

from collections.abc import AsyncIterator, Collection
from random import Random

from tripeaks_protocol import rooms
from tripeaks_protocol.commands import (
    AddBot,
    Configure,
    EndRace,
    Leave,
    RoomCommand,
    Say,
    ShuffleTeams,
    Start,
)
from tripeaks_protocol.messages import Snapshot
from tripeaks_protocol.paging import PageQuery
from tripeaks_protocol.players import Player
from tripeaks_protocol.rooms import FinishedRace, RoomRaces
from tripeaks_protocol.settings import SettingsChange
from tripeaks_server.domain.identity import generated_names
from tripeaks_server.domain.identity.blocklist import Blocklist
from tripeaks_server.domain.race.race import DealtRace, RaceState
from tripeaks_server.domain.room import (
    chat,
    commands,
    lifecycle,
    past_races,
    removals,
    seating,
    settings,
    teams,
    views,
)
from tripeaks_server.domain.room.change import Change
from tripeaks_server.domain.room.room import Room
from tripeaks_server.service.long_answers import LongAnswer
from tripeaks_server.service.races.dealer import Dealer
from tripeaks_server.service.races.play import Sender
from tripeaks_server.service.rooms.starts import Starts
from tripeaks_server.service.rooms.transitions import RoomAt, Transitions, even_if_gone
from tripeaks_server.store import keys
from tripeaks_server.store.lifetimes import LOAD_TEST_MS
from tripeaks_server.store.store import Store


class Rooms:
    def __init__(
        self,
        store: Store,
        transitions: Transitions,
        dealer: Dealer,
        starts: Starts,
        rate_limits: bool,
        blocklist: Blocklist,
    ) -> None:
        self._blocklist = blocklist
        self._rate_limits = rate_limits
        self._store = store
        self._transitions = transitions
        self._dealer = dealer
        self._starts = starts

    async def create(self, host: Player, choices: SettingsChange, key: str | None) -> rooms.Room:
        self._blocklist.check("title", choices.title or "")
        setup = settings.changed(settings.Setup(), choices)
        code = await self._transitions.create(
            lambda code, now: seating.open_room(code, setup, host, now),
            keys.digest("create room", host.id, key) if key else None,
        )
        self._dealer.stock_up(setup.settings)
        return views.room((await self._visited(host.id, await self.read(code))).room)

    # Reading

    async def read(self, code: str) -> RoomAt:
        return await self._transitions.read(code)

    async def glance(self, code: str) -> Room | None:
        """The room as it is stored, in one round trip. Something may be due in it."""
        return (await self._store.rooms.load(code)).room

    async def view(self, code: str) -> rooms.Room:
        return views.room((await self.read(code)).room)

    async def removed(self, code: str, host: str) -> rooms.RemovedPlayers:
        room, _ = await self.read(code)
        room.require_host(host)
        people = await self._store.players.existing(reversed(room.removed))
        if room.setup.settings.generated_names:
            people = {p: generated_names.disguised(code, each) for p, each in people.items()}
        return rooms.RemovedPlayers(players=list(people.values()))

    async def races(self, code: str, page: PageQuery) -> LongAnswer[RoomRaces]:
        room, _ = await self.read(code)
        kept, total = await self._store.rooms.races(code, page)
        races = (race.model_dump_json() async for race in self._as_shown(kept, room))
        head = RoomRaces(races=[], total=total, next_offset=page.next_offset(total))
        return LongAnswer(head, "races", races)

    async def all_races(self, code: str) -> AsyncIterator[FinishedRace]:
        room, _ = await self.read(code)
        kept, _ = await self._store.rooms.races(code)
        return self._as_shown(kept, room)

    async def _as_shown(
        self, kept: AsyncIterator[FinishedRace], room: Room
    ) -> AsyncIterator[FinishedRace]:
        people: dict[str, Player] = {}
        looked_up: set[str] = set()
        async for stored in kept:
            race = past_races.after_removals(stored, room)
            if new := past_races.to_look_up(race) - looked_up:
                people |= await self._store.players.existing(new)
                looked_up |= new
            yield past_races.named(race, people, room)

    async def snapshot(self, code: str, player: str | None) -> Snapshot:
        room, now = await self.read(code)
        return views.snapshot(room, await self.race_to_show(room, player), player, now)

    async def race_to_show(self, room: Room, player: str | None) -> RaceState | None:
        """What a snapshot needs beside the room."""
        if room.race is None or room.phase == "countdown":
            return None
        return await self._store.races.load(room.race.id, player)

    # Coming and going

    async def join_over_rest(self, code: str, player: Player) -> None:
        def decide(room: Room, now: int) -> Room:
            seated = self._rate_limited(room, seating.take_seat(room, player), player.id, now)
            return seating.seen_over_rest(seated, player.id, now)

        await self._visited(player.id, await self._transitions.change(code, decide))

    async def seen_over_rest(self, code: str, player: str) -> None:
        room, now = await self.read(code)
        if seating.seen_over_rest(room, player, now) != room:
            await self._transitions.change(
                code, lambda room, now: seating.seen_over_rest(room, player, now)
            )

    async def join_on_socket(self, code: str, player: Player, ping_ms: int | None) -> RoomAt:
        def decide(room: Room, now: int) -> Room:
            seated = seating.take_seat(room, player).with_seat(player.id, ping_ms=ping_ms)
            seated = seating.seen_on_socket(seated, player.id, self._store.gateway)
            return self._rate_limited(room, seated, player.id, now)

        return await self._visited(player.id, await self._transitions.change(code, decide))

    async def _visited(self, player: str, at: RoomAt) -> RoomAt:
        """Puts the room in the player's list. A racer has it there already, and is in a hurry."""
        is_racing = at.room.running and any(each.id == player for each in at.room.running.racers)
        if at.room.is_listed and not is_racing and (seat := at.room.find_seat(player)):
            kept_ms = LOAD_TEST_MS if seat.is_load_tester else self._store.lifetimes.name_index_ms
            await self._store.visits.note(player, at.room.code, at.now, kept_ms)
        return at

    async def report_ping(self, code: str, player: str, ping_ms: int) -> None:
        await self._transitions.change(
            code, lambda room, _: room.with_seat(player, ping_ms=ping_ms)
        )

    async def watch_on_socket(self, code: str, player: str) -> RoomAt:
        return await self._transitions.change(
            code, lambda room, _: seating.seen_on_screen(room, player, self._store.gateway)
        )

    async def report_presence(
        self, code: str, gateway: str, players: Collection[str], watchers: Collection[str] = ()
    ) -> None:
        """Notes that a gateway holds sockets of exactly these people. The room may have gone."""
        with even_if_gone():
            await self._transitions.change(
                code, lambda room, _: seating.held_by(room, gateway, players, watchers)
            )

    async def forget(self, player: str) -> None:
        """Takes a deleted player's name out of every room that holds it."""
        await self._store.visits.erase(player)
        for code in await self._store.rooms.naming(player):
            with even_if_gone():
                await self._transitions.change_race(
                    code, lambda room, race, now: removals.forget(room, race, player, now)
                )

    # Commands

    async def command(self, sender: Sender, command: RoomCommand) -> None:
        code, player = sender.code, sender.player
        if isinstance(command, Say):
            self._blocklist.check("text", command.text)
        elif isinstance(command, Configure):
            self._blocklist.check("title", command.settings.title or "")
        key = keys.digest(code, player, command.type, command.key) if command.key else None

        def found(room: Room, now: int) -> Room:
            # Presence is noted in the same change. Alone, it could start a race ahead of the
            # command.
            return seating.seen_over_rest(room, player, now) if sender.over_rest else room

        match command:
            case Start():

                def checked(room: Room, now: int) -> Room:
                    lifecycle.check_start(room := found(room, now), player)
                    return room

                await self._starts.start(sender, command, checked, key)
            case EndRace():

                def end(room: Room, race: DealtRace | None, now: int) -> Change:
                    return lifecycle.end_early(found(room, now), race, player, command, now)

                await self._transitions.change_race(code, end, key)
            case _:
                chance = keys.new_id(0) if isinstance(command, AddBot | ShuffleTeams) else ""
                at = await self._transitions.change(
                    code,
                    lambda room, now: self._after(found(room, now), player, command, chance, now),
                    key,
                )
                if isinstance(command, Configure):
                    self._dealer.stock_up(at.room.setup.settings)
                    # A solo room that gains seats becomes a room among friends.
                    await self._visited(player, at)
                elif isinstance(command, AddBot):
                    self._dealer.expect_bots()

    def _after(
        self,
        room: Room,
        player: str,
        command: commands.PlainCommand | Say | AddBot | ShuffleTeams,
        chance: str,
        now: int,
    ) -> Room:
        """Applies a command. `chance` is a bot's id or a seed, drawn earlier to keep this pure."""
        if isinstance(command, Say):
            return chat.say(room, player, command.text, now, limited=self._rate_limits)
        if isinstance(command, AddBot):
            room.require_host(player)
            changed = seating.seat_bot(room, chance, command.strength)
        elif isinstance(command, ShuffleTeams):
            room.require_host(player)
            changed = teams.shuffled(room, Random(chance))
        else:
            changed = commands.apply(room, player, command, now)
        if isinstance(command, Leave):
            return changed
        return self._rate_limited(room, changed, player, now)

    def _rate_limited(self, before: Room, after: Room, player: str, now: int) -> Room:
        return commands.charged(before, after, player, now) if self._rate_limits else after
