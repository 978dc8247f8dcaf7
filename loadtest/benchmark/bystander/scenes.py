"""Rooms and pasts of any size. What would take long to play is played once, and copied in Redis."""

import asyncio
import contextlib
import re
from collections.abc import AsyncIterator
from dataclasses import dataclass, field, replace
from functools import cache
from random import Random
from typing import Any

from redis import Redis

from loadtest.benchmark.api import Api, Guest, for_each
from loadtest.benchmark.bystander import clubs, events
from loadtest.benchmark.phones import MOVES_A_SOCKET, Phone, all_set, connected
from tripeaks_protocol.games import GameName
from tripeaks_protocol.settings import SettingsChange
from tripeaks_server.domain.career.records import MOST_MEETINGS_ROWS
from tripeaks_server.domain.race.board import Board
from tripeaks_server.domain.room.past_races import MOST_RACES_KEPT
from tripeaks_server.domain.room.settings import Setup, changed
from tripeaks_server.games.catalog import GAMES
from tripeaks_server.games.shuffle import shuffled
from tripeaks_server.store import keys
from tripeaks_server.store.ledger.careers import MOST_HISTORY

_SEED = "1"
_SPECTATE = b'{"type":"join","role":"spectator"}'


@dataclass(frozen=True)
class Size:
    name: str
    people: int
    game: GameName = "tri_peaks"
    moves: int = 40
    bots: int = 0
    spectators: int = 0
    races: int = 1
    attempts: int = 0
    """At a challenge link of the host's. As many players have a rating."""
    entrants: int = 0
    """In an event of the host's."""
    is_big_club: bool = False


@cache
def run_of(game: GameName, moves: int) -> list[dict[str, Any]]:
    """Moves made at random, which undo only when they are stuck."""
    settings = changed(Setup(), SettingsChange(game=game, undo=True)).settings
    board, chance, run = Board.dealt(settings, shuffled(_SEED, GAMES[game].packs)), Random(1), []
    for _ in range(moves):
        move = chance.choice([each for each in board.legal if each.kind != "undo"] or board.legal)
        board = board.after(move)
        run.append(move.model_dump(mode="json"))
    return run


@dataclass
class Scene:
    """A room and its people, of whom the first is the host."""

    api: Api
    redis: Any
    """Untyped, since redis-py can't tell that its replies are bytes."""
    size: Size
    code: str
    guests: list[Guest]
    phones: list[Phone] = field(default_factory=list)
    spectators: list[Phone] = field(default_factory=list)
    race: str = ""
    challenge: str = ""
    event: str = ""

    @classmethod
    async def new(cls, api: Api, redis: Redis, size: Size) -> "Scene":
        deal = {"kind": "seed", "seed": _SEED}
        code, guests = await api.gather(
            size.people + size.bots, game=size.game, undo=True, deal=deal, auto_start=False
        )
        return cls(api, redis, size, code, guests[: size.people])

    def phone_of(self, guest: Guest) -> Phone:
        return Phone(self.api.entrance(self.code, guest))

    @contextlib.asynccontextmanager
    async def seated(self) -> AsyncIterator[None]:
        self.phones = list(map(self.phone_of, self.guests))
        ways_in = (self.api.entrance(self.code, Guest()) for _ in range(self.size.spectators))
        self.spectators = [Phone(replace(each, join=_SPECTATE)) for each in ways_in]
        async with all_connected(self.phones), all_connected(self.spectators):
            yield

    async def add_bots(self) -> None:
        for _ in range(self.size.bots):
            await self.phones[0].do("add_bot")

    async def split_into_teams(self) -> None:
        await self.phones[0].do("configure", settings={"teams": 4})

    async def start(self) -> None:
        await self.add_bots()
        for phone in self.phones:
            phone.is_dealt.clear()
        await self.phones[0].do("start")
        await all_set(phone.is_dealt for phone in self.phones)
        self.race = self.phones[0].race

    async def send_moves(self, phone: Phone, first: int = 0) -> None:
        """Sends as many of the run's moves as a socket may, without waiting for their acks."""
        moves = run_of(self.size.game, self.size.moves)[first : first + MOVES_A_SOCKET]
        *early, (n, last) = enumerate(moves, first + 1)
        for number, move in early:
            await phone.send("move", race=self.race, n=number, move=move)
        await phone.do("move", race=self.race, n=n, move=last)

    async def play(self) -> None:
        """Leaves a race on, with a run for everybody that this gateway has no board for."""
        await self.start()
        host, *others = self.guests
        for first in range(0, self.size.moves, MOVES_A_SOCKET):
            async with connected(phone := self.phone_of(host)):
                await self.send_moves(phone, first)
        key = keys.by_id("race", self.race)
        own = {k.decode(): v.decode() for k, v in self.redis.hscan_iter(key, f"*:{host.id}*")}
        for late_ms, guest in enumerate(others, 1):
            copy = {
                name: _later(text, late_ms) if "run:" in name else text
                for name, text in own.items()
            }
            renamed = (text.replace(host.id, guest.id) for pair in copy.items() for text in pair)
            self.redis.hset(key, items=list(renamed))

    async def end(self) -> None:
        await self.phones[0].do("end_race", race=self.race)

    async def live_a_past(self) -> None:
        """Has the room race, and gives its people all the races and attempts of its size."""
        await self.play()
        await asyncio.gather(*(phone.do("resign", race=self.race) for phone in self.phones))
        await all_set(phone.has_results for phone in self.phones)
        await self.until_counted()
        races = self.size.races
        self._repeat(keys.races_of_room(self.code), min(races, MOST_RACES_KEPT))
        for guest in self.guests:
            self._repeat(keys.ledger(f"history:{guest.id}"), min(races, MOST_HISTORY))
            self._repeat(keys.ledger(f"meetings:{guest.id}"), min(races, MOST_MEETINGS_ROWS))
        if self.size.attempts:
            await self._fill_a_link()
        if self.size.is_big_club:
            await clubs.at_their_largest(self.api, self.redis, self.guests[0], self.code)
        if self.size.entrants:
            more = range(self.size.entrants - len(self.guests))
            self.guests += await for_each(more, lambda n: self.api.sign_up(f"Entrant {n}"))
            self.event = await events.near_its_end(self.api, self.redis, self.guests, self.race)

    async def race_to_a_fold(self) -> None:
        """Leaves a race on, at whose end everybody's head-to-heads are due to be folded."""
        await self.live_a_past()
        for guest in self.guests:
            key = keys.ledger(f"career:{guest.id}")
            due = b'"meetings_rows":%d' % MOST_MEETINGS_ROWS
            self.redis.set(key, self.redis.get(key).replace(b'"meetings_rows":1', due))
        await self.start()

    async def until_counted(self) -> None:
        async with asyncio.timeout(60):
            while True:
                if not self.redis.exists(*map(keys.outbox, keys.PARTITIONS)):
                    return
                await asyncio.sleep(0.01)

    async def _fill_a_link(self) -> None:
        host, model = self.guests[0], await self.api.sign_up("Rival")
        self.challenge = (await self.api.post(host, "/v1/challenges", countdown_s=0))["id"]
        for guest in (host, model):
            room = await self.api.post(guest, f"/v1/challenges/{self.challenge}/attempts")
            async with connected(phone := replace(self, code=room["code"]).phone_of(guest)):
                await phone.do("start")
                await all_set([phone.is_dealt])
                await phone.do("resign", race=phone.race)
                await all_set([phone.has_results])
            await self.until_counted()
        attempts, standings, log = (
            keys.ledger(f"challenge:{self.challenge}:{part}")
            for part in ("attempts", "standings", "log")
        )
        redis = self.redis
        attempt, line = redis.hget(attempts, model.id).decode(), redis.lindex(log, -1).decode()
        merit, account = (
            redis.zscore(standings, model.id),
            redis.dump(keys.by_id("player", model.id)),
        )
        copies = [keys.new_id(n % len(keys.PARTITIONS)) for n in range(self.size.attempts - 2)]
        with redis.pipeline(transaction=False) as writes:
            for player in copies:
                writes.restore(keys.by_id("player", player), 0, account)
            writes.hset(attempts, mapping={p: attempt.replace(model.id, p) for p in copies})
            writes.rpush(log, *(line.replace(model.id, player) for player in copies))
            writes.zadd(standings, dict.fromkeys(copies, merit))
            writes.zadd(keys.ledger("ratings:tri_peaks"), dict.fromkeys(copies, 1500))
            writes.execute()

    def _repeat(self, key: str, rows: int) -> None:
        if rows > 1:
            self.redis.rpush(key, *[self.redis.lindex(key, 0)] * (rows - 1))


@contextlib.asynccontextmanager
async def all_connected(phones: list[Phone]) -> AsyncIterator[None]:
    """They join all at once."""
    async with contextlib.AsyncExitStack() as stack:
        await asyncio.gather(*(stack.enter_async_context(connected(each)) for each in phones))
        yield


def _later(run: str, by_ms: int) -> str:
    """No two runs are the same text, or the server would remember one for all."""
    return re.sub(r"(?m)^\d+", lambda at_ms: str(int(at_ms[0]) + by_ms), run)
