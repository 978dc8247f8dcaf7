"""What an operator does to players, rooms and leaderboards. Each is safe to repeat if cut short."""

import asyncio
from dataclasses import replace

from tripeaks_protocol.games import GameName
from tripeaks_protocol.refusal import Refusal
from tripeaks_server.domain.challenge.challenge import DAY_MS, Challenge
from tripeaks_server.domain.identity.accounts import Ban
from tripeaks_server.domain.identity.names import check_not_reserved
from tripeaks_server.domain.room import removals, renaming
from tripeaks_server.service.challenges import Challenges
from tripeaks_server.service.ledger.ledger import Ledger
from tripeaks_server.service.rooms.transitions import Transitions, even_if_gone
from tripeaks_server.store import keys
from tripeaks_server.store.lifetimes import ADDRESS_MS
from tripeaks_server.store.notices import ChatStruck, PlayerBanned
from tripeaks_server.store.store import Store
from tripeaks_server.store.transactions import Transaction, tries


class Moderation:
    def __init__(
        self, store: Store, transitions: Transitions, ledger: Ledger, challenges: Challenges
    ) -> None:
        self._store = store
        self._transitions = transitions
        self._ledger = ledger
        self._challenges = challenges

    async def rename(self, player: str, name: str) -> None:
        """Renames a player. Unlike a player's own renaming, this rewrites their rooms at once."""
        check_not_reserved(name)
        store = self._store
        await store.players.rename(player, name)
        codes = await store.rooms.naming(player)
        await asyncio.gather(*(self._rename_in(code, player, name) for code in codes))
        # A join that was under way may have taken a seat in the old name.
        late = set(await store.rooms.naming(player)).difference(codes)
        await asyncio.gather(*(self._rename_in(code, player, name) for code in late))

    async def _rename_in(self, code: str, player: str, name: str) -> None:
        with even_if_gone():
            room, _ = await self._transitions.change_race(
                code, lambda room, race, _: renaming.in_room(room, race, player, name)
            )
            # Clients keep more lines than the room does, so they may hold some that it lacks.
            if room.chat:
                await self._store.rooms.announce(code, ChatStruck())

    async def ban(self, player: str, for_ms: int, *, with_address: bool) -> Ban:
        """Bans a player from now. Addresses already banned with them get the same new end."""
        bans = self._store.bans
        earlier = await bans.find(player)
        addresses = set(earlier.addresses if earlier else ())
        if with_address:
            addresses.update(filter(None, [await bans.last_address(player)]))
            if not addresses:
                raise Refusal("address_unknown", days=ADDRESS_MS // DAY_MS)
        ban = Ban(player, await self._store.now() + for_ms, tuple(sorted(addresses)))
        await bans.impose(ban)
        codes = await self._store.rooms.naming(player)
        await asyncio.gather(*(self._expel(code, ban) for code in codes))
        return ban

    async def _expel(self, code: str, ban: Ban) -> None:
        # This goes first, or losing their seat could close their sockets with the reason "left".
        await self._store.rooms.announce(code, PlayerBanned(ban.player, ban.until))
        with even_if_gone():
            await self._transitions.change(
                code, lambda room, now: removals.expel(room, ban.player, now)
            )
            await self._store.rooms.announce(code, ChatStruck())

    async def unban(self, player: str) -> bool:
        """Lifts a ban, and says whether there was one. A deleted player's address can have one."""
        ban = await self._store.bans.find(player) if keys.is_id(player) else None
        if ban:
            await self._store.bans.lift(ban)
        return ban is not None

    async def close_room(self, code: str) -> None:
        await self._transitions.delete(code)

    async def strike(self, player: str, challenge_id: str) -> bool:
        """Takes a player out of a challenge's standings, and says whether they were in them."""
        challenge = (await self._challenges.load(challenge_id, player)).challenge
        for _ in tries():
            change = self._store.ledger.transaction()
            if not await self._store.challenges.strike(change, challenge, player):
                break
            await self._take_back_any_win(change, player, challenge)
            if await change.commit():
                return True
        return False

    async def reset_rating(self, player: str, game: GameName) -> bool:
        """Makes a player a newcomer to a game's quick races, and says whether they had a rating."""
        await self._ledger.count_races_of(player)
        ledger = self._store.ledger
        for _ in tries():
            change = ledger.transaction()
            career = (await ledger.careers_to_change(change, [player])).get(player)
            if career is None or game not in career.skills:
                break
            skills = {other: skill for other, skill in career.skills.items() if other != game}
            ledger.write_career(change, player, replace(career, skills=skills))
            self._store.ratings.erase_rating(change, game, player)
            if await change.commit():
                return True
        return False

    async def _take_back_any_win(self, change: Transaction, player: str, at: Challenge) -> None:
        ledger = self._store.ledger
        for career in (await ledger.careers_to_change(change, [player])).values():
            attempts = tuple(
                replace(attempt, won_at_first=False) if attempt.challenge == at.id else attempt
                for attempt in career.open_attempts
            )
            ledger.write_career(change, player, replace(career, open_attempts=attempts))
