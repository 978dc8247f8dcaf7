"""Bringing data in format 1 or 2 up to format 3. No other module knows what those were like.

The mark is set to 3 first, so that no earlier release can start on data that is half migrated, and
a second key says that the work is unfinished. Each step changes one key, or a few of one hash tag,
in one transaction, and leaves alone what is done already. So a migration may be killed and begun
again, and several gateways may run it at once.

The steps work on plain JSON, so that they stay right as the models change.
"""

import asyncio
import json
import logging
import re
import time
from collections.abc import Awaitable, Callable
from itertools import chain
from typing import Any

from pydantic_core import to_json

from tripeaks_protocol.errors import ErrorCode
from tripeaks_protocol.reasons import REASONS
from tripeaks_protocol.rooms import Progress
from tripeaks_server.domain.challenge.challenge import DAY_MS
from tripeaks_server.store import keys, progress
from tripeaks_server.store.formats import FORMAT, format_of
from tripeaks_server.store.lifetimes import Lifetimes
from tripeaks_server.store.packing import pack, unpack
from tripeaks_server.store.redis.router import Router
from tripeaks_server.store.redis_checks import StoreError, has_gateways
from tripeaks_server.store.room.visits import VisitStore
from tripeaks_server.store.transactions import Transaction, tries

logger = logging.getLogger("tripeaks")

Json = dict[str, Any]

_REPORT_EVERY_S = 2
# Redis serves nobody else during a transaction, and a gateway holds all that it has read.
_KEYS_AT_ONCE = 50
_FIELDS_A_WRITE = 1000
_MERIT_A_POINT = 10**9


async def bring_up_to_date(router: Router, lifetimes: Lifetimes) -> None:
    await _begin(router)
    if not await router.command("EXISTS", keys.MIGRATING_KEY):
        return
    migration, done, report_at = _Migration(router, lifetimes), 0, 0.0
    async for found in router.scan(keys.EVERY_KEY):
        for first in range(0, len(found), _KEYS_AT_ONCE):
            if time.monotonic() >= report_at:
                report_at = time.monotonic() + _REPORT_EVERY_S
                logger.warning("migrating the data to format %d: %d keys done", FORMAT, done)
            some = found[first : first + _KEYS_AT_ONCE]
            await asyncio.gather(*map(migration.of_key, some))
            done += len(some)
    ending = Transaction(router)
    ending.write("DEL", keys.MIGRATING_KEY)
    await ending.commit()
    if done:
        logger.warning("migrated the data to format %d: %d keys", FORMAT, done)


async def _begin(router: Router) -> None:
    for _ in tries():
        marking = Transaction(router)
        mark = await marking.read("GET", keys.FORMAT_KEY)
        if format_of(mark) == FORMAT:
            return
        if await has_gateways(router) and await router.command("GET", keys.FORMAT_KEY) == mark:
            raise StoreError(
                f"its data must be migrated to format {FORMAT}, and a gateway of an earlier "
                "release is still using it. Stop every gateway first"
            )
        marking.write("SET", keys.FORMAT_KEY, FORMAT)
        marking.write("SET", keys.MIGRATING_KEY, 1)
        if await marking.commit():
            return


class _Migration:
    def __init__(self, router: Router, lifetimes: Lifetimes) -> None:
        self._router = router
        self._lifetimes = lifetimes
        self._steps: dict[str, Callable[[Transaction, str, str], Awaitable[None]]] = {
            r"race:(\w+)": self._race,
            r"room:(\w+)": self._room,
            r"races:([0-9A-Z]{6})": self._pack_rows,
            r"(?:history|meetings):(\w+)": self._pack_rows,
            r"career:(\w+)": self._career,
            r"challenge:([\w-]+):attempts": self._attempts,
            r"challenge:([0-9a-f]+):standings": self._link,
            r"outcome:(\w+)": self._outcome,
            r"replays:(\w+)": self._index_of_replays,
            r"player:(\wt\w+)": self._load_tester,
        }

    async def of_key(self, key: str) -> None:
        for pattern, step in self._steps.items():
            if match := re.fullmatch(pattern, key.partition("}:")[2]):
                for _ in tries():
                    change = Transaction(self._router)
                    await step(change, key, match[1])
                    if not change.has_writes or await change.commit():
                        return

    async def _race(self, change: Transaction, key: str, _: str) -> None:
        """A finished race loses its people's names and its working fields, and is packed."""
        race = _parsed(await change.read("HGET", key, "doc"))
        if race is None or "move_counts" in race:
            return
        race["move_counts"] = {}
        race.pop("placed_by_standings", None)
        if quick := race.get("quick"):
            quick.pop("yardstick", None)
        if race["challenge"] and (challenge := await self._challenge(race["challenge"])):
            race["secret_until"] = _last_end(challenge)
        if race["results"] is None:
            change.write("HSET", key, "doc", to_json(race))
            for field in (f"progress:{racer['id']}" for racer in race["racers"]):
                if text := await change.read("HGET", key, field):
                    counts = Progress.model_validate_json(text)
                    change.write("HSET", key, field, progress.write(counts))
            return
        flat = await self._router.command("HGETALL", key)
        fields = dict(zip(flat[::2], flat[1::2], strict=True))
        if "ends_at" not in fields:
            return
        race["ends_at"] = int(fields["ends_at"])
        kept = {}
        for racer in race["racers"]:
            player, run = racer["id"], _whole_run(fields, racer["id"])
            if f"rev:{player}" in fields or racer["ghost"]:
                racer["name"] = ""
            race["move_counts"][player] = run.count("\n") - run.endswith(" resign\n")
            kept[f"run:{player}"] = pack(run)
        kept["doc"] = pack(to_json(race).decode())
        change.write("HSET", key, *chain(*kept.items()))
        unwanted = list(fields.keys() - kept.keys())
        for first in range(0, len(unwanted), _FIELDS_A_WRITE):
            change.write("HDEL", key, *unwanted[first : first + _FIELDS_A_WRITE])
        pooled = quick and quick["pooled"]
        if opens_at := pooled["opens_at"] if pooled else race.get("secret_until"):
            change.write("PEXPIREAT", key, opens_at + self._lifetimes.replay_ms, "GT")

    async def _room(self, change: Transaction, key: str, code: str) -> None:
        room = _parsed(await change.read("HGET", key, "doc"))
        if room is None or "first_racers" in room:
            return
        listed = await self._router.command("LRANGE", keys.races_of_room(code), 0, -1)
        races = [_parsed(row) or json.loads(unpack(row)) for row in listed]
        room["first_racers"] = _first_racers(room, races)
        sources = {source: room.pop(source, None) for source in ("attempt", "quick")}
        origins = ({"source": source, **facts} for source, facts in sources.items() if facts)
        room["origin"] = next(origins, {"source": "friends"})
        room["creator"] = room.get("creator") or room["owner"]
        setup, series, chat = room["setup"], room["series"], room["chat"]
        if setup["deal"]["kind"] in ("seed", "deck"):
            setup["choices"] = setup.get("choices") or 1
        if series:
            series["id"] = series.get("id") or _id_of_old_series(code)
        for line in chat:
            change.write("HSET", key, f"chat:{line['number']}", to_json(line))
        change.write("HSET", key, "doc", to_json(room | {"chat": []}), "rev", "migrated")
        # Format 1 had no index of the rooms that hold a name, for deleting and renaming.
        named = [*room["seats"], *(room["race"]["racers"] if room["race"] else ())]
        rows = [*chat, *(series["table"] if series else ())]
        for player in {each["id"] for each in named} | {each["player"] for each in rows}:
            index = keys.rooms_naming(keys.partition_of_text(code), player)
            change.write("SADD", index, code)
            change.write("PEXPIRE", index, self._lifetimes.name_index_ms)
        if room["origin"]["source"] == "friends" and setup["settings"]["max_players"] > 1:
            sat = {room["creator"], *room.get("departed", ()), *(each["id"] for each in named)}
            rows += (result for race in races for result in race["results"])
            await self._note_visits(room, (sat | {each["player"] for each in rows}) - {None})

    async def _note_visits(self, room: Json, players: set[str]) -> None:
        """Puts a room in its players' lists. The server's bots and the deleted get none."""
        visits, at = VisitStore(self._router), room["idle_since"] or int(time.time() * 1000)
        for player in players:
            if await self._router.command("EXISTS", keys.by_id("player", player)):
                await visits.note(player, room["code"], at, self._lifetimes.name_index_ms)

    async def _pack_rows(self, change: Transaction, key: str, owner: str) -> None:
        """Packs each row of a list. In a room's list of races, each series gets an id too."""
        await change.read("LLEN", key)
        await change.read("LINDEX", key, -1)
        rows = await self._router.command("LRANGE", key, 0, -1)
        packed = []
        for text in rows:
            if (row := _parsed(text)) and (series := row.get("series")):
                series["id"] = series["id"] or _id_of_old_series(owner)
            packed.append(pack(to_json(row).decode()) if row else text)
        if packed != rows:
            # Appending first and then trimming never empties the list, so it keeps its lifetime.
            change.write("RPUSH", key, *packed)
            change.write("LTRIM", key, len(rows), -1)

    async def _career(self, change: Transaction, key: str, player: str) -> None:
        """Format 1 kept head-to-heads in the career. They become the oldest row of meetings."""
        career = _parsed(await change.read("GET", key))
        if career is None or "rivals" not in career:
            return
        if rivals := career.pop("rivals"):
            meetings = keys.ledger(f"meetings:{player}")
            change.write("LPUSH", meetings, pack(to_json({"rivals": rivals}).decode()))
            change.write("PEXPIRE", meetings, self._lifetimes.player_ms)
        change.write("SET", key, to_json(career), "KEEPTTL")

    async def _attempts(self, change: Transaction, key: str, challenge_id: str) -> None:
        """Format 1's results have no `reached_ms`, but their merit holds it."""
        challenge = await self._challenge(challenge_id)
        if challenge is None or challenge["settings"]["scoring"] != "time":
            return
        # Another gateway may finish first, and go on to change these attempts.
        await change.read("EXISTS", keys.MIGRATING_KEY)
        flat = await self._router.command("HGETALL", key)
        for player, attempt in zip(flat[::2], map(json.loads, flat[1::2]), strict=True):
            if (entry := attempt["entry"]) and entry["result"].get("reached_ms") is None:
                entry["result"]["reached_ms"] = entry["merit"] % _MERIT_A_POINT
                change.write("HSET", key, player, to_json(attempt))

    async def _link(self, change: Transaction, key: str, challenge_id: str) -> None:
        """Notes in each career when it entered the link, which format 2 had only in the log.

        Format 1 had no log. Its entrants' meetings are counted already, so they get no time.
        """
        log = keys.ledger(f"challenge:{challenge_id}:log")
        challenge = await self._challenge(challenge_id)
        if await change.read("EXISTS", log) == "1":
            for line in map(json.loads, await self._router.command("LRANGE", log, 0, -1)):
                if line.get("met_at"):
                    await self._note_link(line["player"], challenge_id, {"met_at": line["met_at"]})
        elif challenge and (flat := await self._router.command("ZRANGE", key, 0, 99, "WITHSCORES")):
            link = {"challenge": challenge_id, "settles_at": _last_end(challenge) + DAY_MS}
            for player, merit in zip(flat[::2], flat[1::2], strict=True):
                await self._note_link(player, challenge_id, link)
                change.write("RPUSH", log, to_json({"player": player, "merit": int(float(merit))}))
            change.write("PEXPIREAT", log, await self._router.command("PEXPIRETIME", key))

    async def _note_link(self, player: str, challenge_id: str, facts: Json) -> None:
        """Adds facts to one of a career's open links. If they are a whole link, it may be new."""
        key = keys.ledger(f"career:{player}")
        for _ in tries():
            change = Transaction(self._router)
            if (career := _parsed(await change.read("GET", key))) is None:
                return
            links = {link["challenge"]: link for link in career.get("open_links", ())}
            if challenge_id in links or "challenge" in facts:
                links[challenge_id] = links.get(challenge_id, {}) | facts
            change.write("SET", key, to_json(career | {"open_links": [*links.values()]}), "KEEPTTL")
            if await change.commit():
                return

    async def _outcome(self, change: Transaction, key: str, _: str) -> None:
        """A keyed command's refusal had no reason. It gets the first one of its code."""
        code, _, message = (await change.read("GET", key) or "").partition(" ")
        if message and code in REASONS:
            reason = next(iter(REASONS[ErrorCode(code)]))
            change.write("SET", key, to_json([reason, message, {}]), "KEEPTTL")

    async def _index_of_replays(self, change: Transaction, key: str, _: str) -> None:
        """Drops the index of replays by player's name. Replays in format 3 hold no names."""
        change.write("UNLINK", key)

    async def _load_tester(self, change: Transaction, key: str, _: str) -> None:
        """Format 1 marked a load tester by a letter in their id. Format 3 has a field for it."""
        if await change.read("EXISTS", key) == "1":
            change.write("HSET", key, "bot", 2)

    async def _challenge(self, challenge_id: str) -> Json | None:
        key = keys.ledger(f"challenge:{challenge_id}:doc")
        return _parsed(await self._router.command("GET", key))


def _first_racers(room: Json, races: list[Json]) -> list[str]:
    """Two people who have raced in the room, or as many as there are."""
    last = room["race"]["racers"] if room["phase"] == "results" else ()
    people = [racer["id"] for racer in last if not racer["bot"]]
    people += (each["player"] for race in races for each in race["results"] if not each["bot"])
    return list(dict.fromkeys(people))[:2]


def _parsed(text: str | None) -> Json | None:
    """Parses stored JSON. Gives None for a value that is gone, or is packed already."""
    return json.loads(text) if text and text.startswith("{") else None


def _whole_run(fields: dict[str, str], player: str) -> str:
    """A bot's run is in its first field, and a person's went on in a new one every 16 moves."""
    names = (f"run:{player}:{part}" for part in range(1, 2000 // 16 + 1))
    return "".join(fields.get(name, "") for name in (f"run:{player}", *names))


def _last_end(challenge: Json) -> int:
    settings = challenge["settings"]
    return int(challenge["closes_at"] + (settings["countdown_s"] + settings["time_limit_s"]) * 1000)


def _id_of_old_series(code: str) -> str:
    """Makes an id for a series from format 1, which had none. A room holds at most one such."""
    return keys.digest("series", code)[:20]
