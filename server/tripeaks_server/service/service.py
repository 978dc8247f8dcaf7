"""All the use cases of one gateway process, wired together."""

import contextlib
from collections.abc import AsyncIterator

from tripeaks_protocol.commands import Hint, MakeMove, Ping, Ready, Resign, RoomCommand, Start
from tripeaks_protocol.messages import Ack
from tripeaks_server.domain.pace import Pace
from tripeaks_server.service.allowances import NEW_RACES
from tripeaks_server.service.audience import Audience
from tripeaks_server.service.background import Background
from tripeaks_server.service.challenges import Challenges
from tripeaks_server.service.clock import Clock
from tripeaks_server.service.deadlines import Deadlines
from tripeaks_server.service.dealer import Dealer
from tripeaks_server.service.deletions import Deletions
from tripeaks_server.service.ledger.careers import Careers
from tripeaks_server.service.ledger.ledger import Ledger
from tripeaks_server.service.limits import Caller, Limits
from tripeaks_server.service.play import Play, Sender
from tripeaks_server.service.players import Players
from tripeaks_server.service.replays import Replays
from tripeaks_server.service.revocations import Revocations
from tripeaks_server.service.rooms import Rooms
from tripeaks_server.service.solving import Solving
from tripeaks_server.service.transitions import Transitions
from tripeaks_server.service.viewers import Viewers
from tripeaks_server.store import keys
from tripeaks_server.store.events import BoardChanged
from tripeaks_server.store.lifetimes import Lifetimes
from tripeaks_server.store.store import Store, open_store


class Service:
    def __init__(self, store: Store, background: Background, pace: Pace, rate_limits: bool) -> None:
        audiences: dict[str, Audience] = {}
        solving = Solving()
        dealer = Dealer(store, solving, background, pace.bot_speed)
        ledger = Ledger(store, background)
        transitions = Transitions(store, dealer, ledger, background, pace)
        self._store = store
        self._audiences = audiences
        self.background = background
        self.limits = Limits(store, background, rate_limits)
        self.play = Play(store, transitions)
        self._clock = Clock()
        self.players = Players(store)
        self.challenges = Challenges(store, transitions, dealer, ledger)
        self.rooms = Rooms(store, transitions, dealer, self.challenges, rate_limits)
        self.replays = Replays(store, transitions, solving, self.challenges, self.limits)
        self.careers = Careers(store, ledger, self.replays)
        self.deletions = Deletions(store, self.rooms, ledger)
        self.viewers = Viewers(store, transitions, self.rooms, audiences, background)
        self.deadlines = Deadlines(
            store, transitions, ledger, self.deletions, audiences, self._clock, background
        )
        for partition in keys.PARTITIONS:
            Revocations(partition, store, audiences, background).start()

    @property
    def rooms_watched(self) -> int:
        return len(self._audiences)

    async def check_ready(self) -> None:
        await self._store.check()

    def pong(self, command: Ping) -> Ack:
        return Ack(id=command.id, now=self._clock.now())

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
        await self.rooms.command(sender, command)
        return Ack(id=command.id)


def _ack_with(command: MakeMove | Resign, event: BoardChanged) -> Ack:
    return Ack.model_validate_json(event.as_ack(command.id))


@contextlib.asynccontextmanager
async def open_service(
    redis_url: str, lifetimes: Lifetimes, pace: Pace, rate_limits: bool
) -> AsyncIterator[Service]:
    async with open_store(redis_url, lifetimes) as store:
        background = Background()
        service = Service(store, background, pace, rate_limits)
        await service.deadlines.poll()
        background.start(service.deadlines.keep_polling())
        try:
            yield service
        finally:
            await background.close()
