"""All the use cases of one gateway process, wired together."""

import asyncio
import contextlib
from collections.abc import AsyncIterator
from functools import partial

from tripeaks_protocol.commands import Hint, MakeMove, Ping, Ready, Resign, RoomCommand, Start
from tripeaks_protocol.messages import Ack
from tripeaks_server.domain.challenge.challenge import DAY_MS
from tripeaks_server.domain.identity.blocklist import Blocklist
from tripeaks_server.domain.race import views
from tripeaks_server.domain.race.board import Board
from tripeaks_server.domain.room.change import Change
from tripeaks_server.domain.room.lineup import Lineup
from tripeaks_server.domain.room.origins import Strangers
from tripeaks_server.domain.room.pace import Pace
from tripeaks_server.domain.room.room import Room
from tripeaks_server.service.admin_queries import AdminQueries
from tripeaks_server.service.background import Background, persistently
from tripeaks_server.service.challenges import Challenges
from tripeaks_server.service.deadlines import Deadlines
from tripeaks_server.service.events.entering import Entering
from tripeaks_server.service.events.organising import Organising
from tripeaks_server.service.events.standings import Standings
from tripeaks_server.service.identity.deletions import Deletions
from tripeaks_server.service.identity.gate import Gate
from tripeaks_server.service.identity.moderation import Moderation
from tripeaks_server.service.identity.players import Players
from tripeaks_server.service.leases import Leases
from tripeaks_server.service.ledger.careers import Careers
from tripeaks_server.service.ledger.ledger import Ledger
from tripeaks_server.service.limits.allowances import NEW_RACES
from tripeaks_server.service.limits.limits import Caller, Limits
from tripeaks_server.service.limits.overload import Overload
from tripeaks_server.service.live.delivery import Delivery
from tripeaks_server.service.quick.lineups import QuickLineups
from tripeaks_server.service.quick.matching import Matching
from tripeaks_server.service.races.dealer import Dealer
from tripeaks_server.service.races.passes import Passes
from tripeaks_server.service.races.play import Playing, Sender
from tripeaks_server.service.races.replays import Replays
from tripeaks_server.service.races.solving import Solving
from tripeaks_server.service.rooms.clubs import Clubs
from tripeaks_server.service.rooms.committing import Committing
from tripeaks_server.service.rooms.rooms import Rooms
from tripeaks_server.service.rooms.starts import Starts
from tripeaks_server.service.rooms.transitions import Transitions
from tripeaks_server.store import keys
from tripeaks_server.store.gateway_settings import DEFAULT_SETTINGS, GatewaySettings
from tripeaks_server.store.lifetimes import Lifetimes
from tripeaks_server.store.store import Store, open_store


class Service:
    def __init__(
        self,
        store: Store,
        background: Background,
        pace: Pace,
        rate_limits: bool,
        blocked_words: str = "",
        access_code: str | None = None,
    ) -> None:
        self._store = store
        self.background = background
        blocklist = Blocklist(blocked_words)
        solving = Solving()
        dealer = Dealer(store, solving, background, pace.bot_speed)
        ledger = Ledger(store, background)
        quick_lineups = QuickLineups(store, dealer)

        async def line_up(room: Room) -> Lineup | Room:
            if room.origin.round:
                return await self.entering.line_up(room, room.origin.round)
            if isinstance(room.origin, Strangers):
                return await quick_lineups.line_up(room, room.origin)
            return await dealer.line_up(room)

        def on_finished(ending: Change) -> None:
            ledger.prompt(keys.partition_of_text(ending.room.code))
            self.limits.memory.charge_race(ending)

        committing = Committing(store, line_up, pace, on_finished)
        transitions = Transitions(store, committing, background)
        self.play = Playing(store, transitions)
        self.players = Players(store, blocklist)
        self.challenges = Challenges(store, transitions, dealer, ledger)
        starts = Starts(store, transitions, dealer, self.challenges)
        self.rooms = Rooms(store, transitions, dealer, starts, rate_limits, blocklist)
        self.clubs = Clubs(store, transitions)
        self.matching = Matching(store, transitions, dealer, pace)
        self.leases = Leases(store, self.rooms)
        self.overload = Overload()
        self.limits = Limits(store, self.leases, self.overload, background, rate_limits)
        self.gate = Gate(store, self.limits, access_code)
        self.replays = Replays(store, transitions, solving, self.challenges, self.limits)
        self.careers = Careers(store, ledger, self.replays)
        self.deletions = Deletions(store, self.rooms, ledger)
        self.moderation = Moderation(store, transitions, ledger, self.challenges)
        self.entering = Entering(store, transitions, dealer)
        self.standings = Standings(store, transitions, ledger)
        self.organising = Organising(store, transitions, dealer, blocklist)
        self.admin_queries = AdminQueries(store, ledger)
        self.passes = Passes(self.limits, self.rooms, background)
        self.delivery = Delivery(store, self.rooms, self.leases, self.passes, background)
        self.deadlines = Deadlines(
            store, transitions, ledger, self.deletions, self.leases, background
        )

    async def check_ready(self) -> None:
        await self._store.check()

    async def risks(self) -> list[str]:
        return await self._store.risks()

    def pong(self, command: Ping) -> Ack:
        return Ack(id=command.id, now=self.deadlines.now())

    async def act(
        self, caller: Caller, sender: Sender, command: MakeMove | Resign | Hint | RoomCommand
    ) -> Ack:
        """Carries out a player's command, whichever way it came."""
        if isinstance(command, MakeMove):
            return _ack_with(command, await self.play.move(sender, command))
        if isinstance(command, Resign):
            return _ack_with(command, await self.play.resign(sender, command))
        if isinstance(command, Hint):
            return Ack(id=command.id, hint=await self.play.hint(sender, command))
        if isinstance(command, Start) or (isinstance(command, Ready) and command.ready):
            await self.limits.spend(caller, *NEW_RACES)
        await self.rooms.command(sender, await self.limits.memory.admit(caller.address, command))
        return Ack(id=command.id)


def _ack_with(command: MakeMove | Resign, board: Board) -> Ack:
    return Ack(id=command.id, board=views.board(command.race, board))


@contextlib.asynccontextmanager
async def open_service(
    redis_url: str,
    lifetimes: Lifetimes,
    pace: Pace,
    rate_limits: bool,
    blocked_words: str = "",
    *,
    replica_wait: bool = True,
    access_code: str | None = None,
) -> AsyncIterator[Service]:
    async with open_store(redis_url, lifetimes, replica_wait=replica_wait) as store:
        background = Background()
        service = Service(store, background, pace, rate_limits, blocked_words, access_code)
        background.start(_keep_posting(store, GatewaySettings(lifetimes, pace)))
        await service.deadlines.poll()
        background.start(service.deadlines.keep_polling())
        background.start(service.overload.keep_sampling(store.now))
        background.start(service.limits.memory.keep_watching())
        try:
            yield service
        finally:
            await background.close()


@contextlib.asynccontextmanager
async def open_beside_gateways(redis_url: str) -> AsyncIterator[Service]:
    """A service for `tripeaks admin`. It uses the gateways' settings, and polls no deadlines."""
    async with open_store(redis_url, DEFAULT_SETTINGS.lifetimes) as store:
        settings = await store.gateway_settings.read()
    async with open_store(redis_url, settings.lifetimes) as store:
        background = Background()
        try:
            yield Service(store, background, settings.pace, rate_limits=False)
        finally:
            await background.close()


async def _keep_posting(store: Store, settings: GatewaySettings) -> None:
    while True:
        await persistently(partial(store.gateway_settings.post, settings))
        await asyncio.sleep(DAY_MS / 1000)
