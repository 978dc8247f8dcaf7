"""The reads behind `tripeaks admin` and the metrics. They scan widely, so no route has them."""

import asyncio
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from itertools import chain

from tripeaks_protocol.players import Player
from tripeaks_protocol.refusal import Refusal
from tripeaks_server.domain.challenge.challenge import DAY_MS, daily_id
from tripeaks_server.domain.identity import names
from tripeaks_server.domain.identity.accounts import Ban
from tripeaks_server.domain.room import seating
from tripeaks_server.domain.room.pace import DEFAULT_PACE
from tripeaks_server.domain.room.room import Room
from tripeaks_server.games.catalog import GAMES
from tripeaks_server.service.ledger.ledger import Ledger
from tripeaks_server.store import keys
from tripeaks_server.store.store import Size, Store


@dataclass(frozen=True, slots=True)
class Whereabouts:
    player: Player
    rooms: list[str]
    """The codes of the rooms that hold the player's name."""
    ban: Ban | None


@dataclass(frozen=True, slots=True, order=True)
class Alias:
    """A name that a room shows: a generated one, say, or one that its player has since changed."""

    room: str
    name: str


class AdminQueries:
    def __init__(self, store: Store, ledger: Ledger) -> None:
        self._store = store
        self._ledger = ledger

    async def player(self, player: str) -> Player:
        found = await self._store.players.existing([player] if keys.is_id(player) else [])
        if not found:
            raise Refusal("no_such_player", id=player)
        return found[player]

    async def players_named(self, part: str) -> list[tuple[Player, list[Alias]]]:
        """Finds players by id, or by part of a name or alias. Look-alike letters match."""
        shown = await self._shown_in_rooms(part)
        found = {
            player.id: player
            async for player in self._store.players.everybody()
            if player.id == part or player.id in shown or names.contains(player.name, part)
        }
        shortest_first = sorted(found.values(), key=lambda p: (len(p.name), p.name, p.id))
        return [
            (player, sorted(a for a in shown.get(player.id, ()) if a.name != player.name))
            for player in shortest_first
        ]

    async def _shown_in_rooms(self, part: str) -> dict[str, set[Alias]]:
        shown: dict[str, set[Alias]] = {}
        for room in await self.rooms():
            named = {(seat.id, seat.name) for seat in room.seats}
            named |= {(line.player, line.name) for line in room.chat}
            named |= {(racer.id, racer.name) for racer in (room.race.racers if room.race else ())}
            for player, name in named:
                if names.contains(name, part):
                    shown.setdefault(player, set()).add(Alias(room.code, name))
        return shown

    async def whereabouts(self, players: Iterable[Player]) -> list[Whereabouts]:
        async def of(player: Player) -> Whereabouts:
            rooms = sorted(await self._store.rooms.naming(player.id))
            return Whereabouts(player, rooms, await self._store.bans.find(player.id))

        return await asyncio.gather(*map(of, players))

    async def rooms(self) -> list[Room]:
        """Every room, with the most connected players first."""
        rooms: list[Room] = []
        for partition in keys.PARTITIONS:
            codes = await self._store.deadlines.all_rooms(partition)
            loaded = await asyncio.gather(*map(self._store.rooms.load, codes))
            leases = await self._store.deadlines.leases(partition)
            rooms += (_as_of(each.now, each.room, leases) for each in loaded if each.room)
        return sorted(rooms, key=lambda room: (-sum(s.connected for s in room.seats), room.code))

    async def players_online(self) -> int:
        """How many players have a socket to a seat, on any gateway. It reads only their rooms."""
        now, deadlines = await self._store.now(), self._store.deadlines

        async def online_in(partition: int) -> set[str]:
            live = set(await deadlines.live_gateways(partition, now))
            held = await asyncio.gather(*(deadlines.rooms_held(partition, each) for each in live))
            online: set[str] = set()
            for code in set(chain(*held)):
                if room := (await self._store.rooms.load(code)).room:
                    online.update(seat.id for seat in room.seats if seat.gateways & live)
            return online

        return len(set(chain(*await asyncio.gather(*map(online_in, keys.PARTITIONS)))))

    @property
    def races_finished_here(self) -> int:
        return self._store.rooms.races_finished

    async def bans(self) -> list[tuple[Player, Ban]]:
        bans = await self._store.bans.all()
        players = await self._store.players.lookup(ban.player for ban in bans)
        return [(players[ban.player], ban) for ban in bans]

    async def races_today(self) -> int:
        """How many races have finished since 00:00 UTC, leaving out load tests."""
        await self._ledger.count_all()
        return await self._store.ledger.races_on(await self._store.now() // DAY_MS)

    async def dailies(self) -> dict[str, str]:
        """The ids of today's daily deals, by game. One that nobody has asked for is left out."""
        day = await self._store.now() // DAY_MS
        ids: dict[str, str] = {game: daily_id(game, day) for game in GAMES}
        return {game: each for game, each in ids.items() if await self._store.challenges.find(each)}

    async def size(self) -> Size:
        return await self._store.size()


def _as_of(now: int, room: Room, leases: Mapping[str, int]) -> Room:
    """Marks the sockets of dead gateways as gone. With none running, nobody else has done so."""
    live = {gateway for gateway, ends_at in leases.items() if ends_at > now}
    seats = (replace(s, gateways=s.gateways & live, screens=s.screens & live) for s in room.seats)
    return seating.refreshed(replace(room, seats=tuple(seats)), now, DEFAULT_PACE)


def is_local(ban: Ban) -> bool:
    """Whether a ban covers localhost. Behind a proxy, every visitor may come from there."""
    return any(keys.hash_of_address(own) in ban.addresses for own in ("127.0.0.1", "::/64"))
