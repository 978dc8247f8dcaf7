"""What people do with rooms, and what they read of them."""

import asyncio
from functools import partial

from tripeaks_protocol import rooms
from tripeaks_protocol.commands import AddBot, EndRace, RoomCommand, Say, Start
from tripeaks_protocol.errors import ErrorCode
from tripeaks_protocol.messages import Snapshot
from tripeaks_protocol.players import Player
from tripeaks_protocol.refusal import Refusal
from tripeaks_protocol.settings import SettingsChange
from tripeaks_server.domain import chat, commands, lifecycle, removals, seating, settings, views
from tripeaks_server.domain.change import Change
from tripeaks_server.domain.race import DealtRace
from tripeaks_server.domain.room import Room
from tripeaks_server.service.challenges import Challenges
from tripeaks_server.service.chance import new_secret
from tripeaks_server.service.dealer import Dealer
from tripeaks_server.service.play import Sender
from tripeaks_server.service.transitions import Transitions
from tripeaks_server.store import keys
from tripeaks_server.store.store import Store


class Rooms:
    def __init__(
        self,
        store: Store,
        transitions: Transitions,
        dealer: Dealer,
        challenges: Challenges,
        rate_limits: bool,
    ) -> None:
        self._rate_limits = rate_limits
        self._store = store
        self._transitions = transitions
        self._dealer = dealer
        self._challenges = challenges

    async def create(self, host: Player, choices: SettingsChange, key: str | None) -> rooms.Room:
        setup = settings.changed(settings.Setup(), choices)
        code = await self._transitions.create(
            lambda code, now: seating.open_room(code, setup, host, now),
            keys.digest("create room", host.id, key) if key else None,
        )
        self._dealer.stock_up(setup.settings)
        return await self.view(code)

    async def view(self, code: str) -> rooms.Room:
        room, _ = await self._transitions.read(code)
        return views.room(room)

    async def removed(self, code: str, host: str) -> rooms.RemovedPlayers:
        room, _ = await self._transitions.read(code)
        room.require_host(host)
        people = await self._store.players.existing(reversed(room.removed))
        return rooms.RemovedPlayers(players=list(people.values()))

    async def snapshot(self, code: str, player: str | None) -> tuple[Room, Snapshot]:
        room, now = await self._transitions.read(code)
        state = None
        if room.race and room.phase != "countdown":
            state = await self._store.races.load(room.race.id, player)
        return room, views.snapshot(room, state, player, now)

    async def join_over_rest(self, code: str, player: Player) -> None:
        await self._transitions.change(
            code,
            lambda room, now: seating.seen_over_rest(
                seating.take_seat(room, player), player.id, now
            ),
        )

    async def seen_over_rest(self, code: str, player: str) -> None:
        room, now = await self._transitions.read(code)
        if seating.seen_over_rest(room, player, now) != room:
            await self._transitions.change(
                code, lambda room, now: seating.seen_over_rest(room, player, now)
            )

    async def command(self, sender: Sender, command: RoomCommand) -> None:
        code, player = sender.code, sender.player
        idempotency_key = (
            keys.digest(code, player, command.type, command.key) if command.key else None
        )
        await self._transitions.change(
            code, partial(self._decide, sender, command), idempotency_key
        )

    async def _decide(self, sender: Sender, command: RoomCommand, room: Room, now: int) -> Change:
        player = sender.player
        if sender.over_rest:
            # In the same change, or showing up could start a race before the command is heard.
            room = seating.seen_over_rest(room, player, now)
        if isinstance(command, Say):
            return Change(chat.say(room, player, command.text, now, limited=self._rate_limits))
        if isinstance(command, AddBot):
            room.require_host(player)
            self._dealer.expect_bots()
            return Change(seating.seat_bot(room, keys.new_id(0), command.strength))
        if isinstance(command, EndRace):
            race = await self._race(command.race)
            return lifecycle.end_early(room, player, race, now, call_off=command.call_off)
        if isinstance(command, Start):
            lifecycle.check_start(room, player)
            if room.attempt:
                return await self._challenges.start(room, room.attempt, now)
            if not command.same_deal:
                return await self._transitions.new_race(room)
            last = await self._race(room.race.id) if room.race else None
            deal = lifecycle.deal_to_repeat(room, last, new_secret())
            return await self._transitions.new_race(room, repeat=deal)
        changed = commands.apply(room, player, command, now)
        if changed.setup != room.setup:
            self._dealer.stock_up(changed.setup.settings)
        return Change(changed)

    async def _race(self, race_id: str) -> DealtRace | None:
        state = await self._store.races.load(race_id)
        return state.race if state else None

    async def forget(self, player: str) -> None:
        codes = await self._store.rooms.naming(player)
        await asyncio.gather(*(self._leave_room(code, player) for code in codes))

    async def _leave_room(self, code: str, player: str) -> None:
        try:
            await self._transitions.change(code, partial(self._forget, player))
        except Refusal as refusal:
            if refusal.code is not ErrorCode.ROOM_NOT_FOUND:
                raise

    async def _forget(self, player: str, room: Room, now: int) -> Change:
        state = await self._store.races.load(room.running.id) if room.running else None
        if room.race and not room.running:
            # It may have ended too late for the career to list it.
            await self._store.races.anonymise(room.race.id, player)
        return removals.forget(room, state.race if state else None, player, now)
