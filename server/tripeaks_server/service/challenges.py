"""Challenge links and daily deals."""

import asyncio

from tripeaks_protocol import challenges, rooms
from tripeaks_protocol.games import GameName
from tripeaks_protocol.paging import PageQuery
from tripeaks_protocol.players import Player
from tripeaks_protocol.refusal import Refusal
from tripeaks_protocol.settings import SettingsChange
from tripeaks_server.domain.challenge import challenge
from tripeaks_server.domain.challenge import views as challenge_views
from tripeaks_server.domain.challenge.challenge import (
    DAY_MS,
    MOST_GHOSTS,
    Challenge,
    ChallengeState,
)
from tripeaks_server.domain.identity.accounts import refuse_a_load_tester
from tripeaks_server.domain.room import attempts, settings
from tripeaks_server.domain.room import views as room_views
from tripeaks_server.domain.room.lineup import Lineup
from tripeaks_server.domain.room.origins import AttemptAt
from tripeaks_server.domain.room.room import Room
from tripeaks_server.service.ledger.ledger import Ledger
from tripeaks_server.service.races.dealer import Dealer
from tripeaks_server.service.rooms.transitions import Transitions
from tripeaks_server.store import keys
from tripeaks_server.store.store import Store
from tripeaks_server.store.transactions import tries, until_done

_FIRST_PAGE = PageQuery()
_SHORTEST_PAGE = PageQuery(limit=1)


class Challenges:
    def __init__(
        self, store: Store, transitions: Transitions, dealer: Dealer, ledger: Ledger
    ) -> None:
        self._store = store
        self._transitions = transitions
        self._dealer = dealer
        self._ledger = ledger

    async def create(
        self, creator: Player, asked: challenges.NewChallenge, key: str | None
    ) -> challenges.Challenge:
        refuse_a_load_tester(creator, "make a challenge")
        setup = attempts.for_one(settings.changed(settings.Setup(), asked))
        closes_at = await self._store.now() + asked.open_for_s * 1000
        new = Challenge(
            keys.new_id(0), setup.settings, await self._dealer.deal(setup), closes_at, creator.id
        )
        idempotency_key = keys.digest("create challenge", creator.id, key) if key else None
        return await self.view(
            await self._store.challenges.create(new, idempotency_key), creator.id
        )

    async def daily(
        self, game: GameName, viewer: Player | None, page: PageQuery
    ) -> challenges.Challenge:
        """Today's daily deal. A load tester gets a separate one, called a rehearsal."""
        now = await self._store.now()
        day, (daily_id, closes_at) = now // DAY_MS, challenge.daily_for(viewer, game, now)
        if await self._store.challenges.find(daily_id) is None:
            setup = attempts.for_one(settings.changed(settings.Setup(), SettingsChange(game=game)))
            deal = await self._dealer.deal(setup)
            # Gateways that get here together each offer a deal, and the first one stands.
            await self._store.challenges.create(
                Challenge(daily_id, setup.settings, deal, closes_at, day=day)
            )
        return await self.view(daily_id, viewer.id if viewer else None, page)

    async def view(
        self, challenge_id: str, viewer: str | None, page: PageQuery = _FIRST_PAGE
    ) -> challenges.Challenge:
        state = await self.load(challenge_id, viewer, page)
        named = [entry.result.player for entry in state.page]
        named += filter(None, [state.challenge.creator, viewer])
        streak = None
        if viewer and state.challenge.day is not None:
            career = await self._store.ledger.career(viewer)
            streak = career.streak_days(state.challenge.settings.game, state.now // DAY_MS)
        return challenge_views.challenge(
            state, page, await self._store.players.lookup(named), streak
        )

    async def close(self, challenge_id: str, player: str) -> challenges.Challenge:
        now = (await self.load(challenge_id, player, _SHORTEST_PAGE)).now
        await self._store.challenges.close(
            challenge_id, lambda stored: challenge.closed_early(stored, player, now)
        )
        return await self.view(challenge_id, player)

    async def load(
        self, challenge_id: str, viewer: str | None, page: PageQuery = _FIRST_PAGE
    ) -> ChallengeState:
        """The challenge, with its finished attempts and the viewer's own races counted."""
        await self._ledger.count_races_of(challenge_id, *filter(None, [viewer]))
        state = await self._store.challenges.load(challenge_id, viewer, page)
        if state is None:
            raise Refusal("challenge_not_found", id=challenge_id)
        return state

    async def attempt(self, challenge_id: str, player: Player) -> rooms.Room:
        """The room for the player's attempt. Asking again gives the same one, until it is over."""
        challenge.check_may_attempt(challenge_id, player)
        mine = AttemptAt(challenge=challenge_id, player=player.id)
        return room_views.room(await until_done(lambda: self._room_for(mine, player)))

    async def line_up(
        self, room: Room, attempt: AttemptAt, now: int, address: str | None
    ) -> Lineup:
        """Notes that the attempt has begun, and fetches its deal and ghosts. Safe to repeat."""
        for _ in tries():
            state = await self.load(attempt.challenge, None, PageQuery(limit=MOST_GHOSTS))
            state.require_open()
            at, player = state.challenge, attempt.player
            if await self._store.challenges.begin(at, player, room.code, now, address):
                break
        ghosts = {entry.result.player: entry.race for entry in state.page}
        races = await asyncio.gather(
            *(self._store.races.load(race, p) for p, race in ghosts.items())
        )
        runs = {p: race.runs[p] for p, race in zip(ghosts, races, strict=True) if race}
        people = await self._store.players.lookup(runs)
        race_id = keys.new_id(keys.partition_of_text(room.code))
        return Lineup(room, race_id, at.deal, runs, list(people.values()), secret_until=at.last_end)

    async def _room_for(self, mine: AttemptAt, player: Player) -> Room | None:
        """The attempt's room. None means that a code has just been reserved: call this again."""
        state = await self.load(mine.challenge, player.id, _SHORTEST_PAGE)
        own, room = state.own, None
        if own and own.started:
            room = await self._transitions.find(own.room)
            if room is None or room.origin != mine or room.phase == "results":
                raise Refusal("attempt_used")
            return room
        state.require_open()
        if own:
            room = await self._open_room(state.challenge, own.room, player)
        if room and room.origin == mine:
            return room
        code = keys.new_room_code(keys.partition_of_text(mine.challenge + player.id))
        await self._store.challenges.reserve(
            state.challenge, player.id, code, own.room if own else None
        )
        return None

    async def _open_room(self, of: Challenge, code: str, player: Player) -> Room | None:
        await self._transitions.create_at(
            code, lambda now: attempts.attempt_room(of, code, player, now)
        )
        return await self._transitions.find(code)
