"""The subcommands that change nothing."""

from dataclasses import asdict
from typing import Any

import click
from rich.filesize import decimal

from tripeaks_protocol.paging import PageQuery
from tripeaks_protocol.refusal import in_utc
from tripeaks_server.cli.admin import arguments
from tripeaks_server.cli.admin.running import Report, columns, on_the_store
from tripeaks_server.domain.room.room import Room, Seat
from tripeaks_server.games.catalog import GAMES
from tripeaks_server.service.service import Service

_MOST_ONLINE_SHOWN = 20
_MOST_CODES_SHOWN = 3

_top = click.option(
    "--limit", type=click.IntRange(1, 100), default=20, show_default=True, help="The most to list."
)


def _some(codes: list[str]) -> str:
    """A ghost is in many rooms, whose codes would push the names off the screen."""
    shown, more = codes[:_MOST_CODES_SHOWN], codes[_MOST_CODES_SHOWN:]
    return " ".join([*shown, f"+{len(more)}"] if more else shown) or "-"


@click.command()
@on_the_store
async def status(service: Service) -> Report:
    """Who is online, rooms, today's races, and Redis's size and risks."""
    every_room, size = await service.admin_queries.rooms(), await service.admin_queries.size()
    seated = [(room.code, seat) for room in every_room for seat in room.seats if seat.connected]
    online: dict[str, dict[str, Any]] = {}
    for code, seat in seated:
        online.setdefault(seat.id, {"id": seat.id, "name": seat.name, "rooms": []})
        online[seat.id]["rooms"].append(code)
    racing = sum(room.running is not None for room in every_room)
    races = await service.admin_queries.races_today()
    limit = f" of {decimal(size.max_bytes)}" if size.max_bytes else ""
    lines = columns(
        [
            ("Players online", len(online)),
            ("Rooms", f"{len(every_room):,}, with {racing:,} racing"),
            ("Races today", f"{races:,} since 00:00 UTC"),
            ("Redis", f"{decimal(size.used_bytes)}{limit}, in {size.keys:,} keys"),
        ]
    )
    risks = await service.risks()
    lines += [line for risk in risks for line in ("", risk)]
    if shown := list(online.values())[:_MOST_ONLINE_SHOWN]:
        rows = ((each["id"], _some(each["rooms"]), each["name"]) for each in shown)
        lines += ["", *columns([("PLAYER", "ROOMS", "NAME"), *rows])]
    if more := len(online) - len(shown):
        lines.append(f"…and {more:,} more, whom `tripeaks admin rooms` lists.")
    counts = {"rooms": len(every_room), "rooms_racing": racing, "races_today": races}
    redis = asdict(size) | {"risks": risks}
    return Report({"online": list(online.values()), **counts, "redis": redis}, lines)


@click.command()
@on_the_store
async def rooms(service: Service) -> Report:
    """Every room with its seats, the fullest first."""
    found = await service.admin_queries.rooms()
    lines = [line for room in found for line in _lines_of(room)]
    return Report({"rooms": list(map(_data_of, found))}, lines or ["There are no rooms."])


def _lines_of(room: Room) -> list[str]:
    remarks = filter(None, ("locked" * room.locked, room.origin.label, room.setup.settings.title))
    heading = "  ".join([room.code, room.setup.settings.game, room.phase, *remarks])
    seats = (
        ("", seat.id, _presence(seat), "host" if seat.id == room.host else "    ", seat.name)
        for seat in room.seats
    )
    return [heading, *columns(seats)]


def _presence(seat: Seat) -> str:
    return "bot   " if seat.strength else "online" if seat.connected else "away  "


def _data_of(room: Room) -> dict[str, Any]:
    return {
        "code": room.code,
        "title": room.setup.settings.title,
        "game": room.setup.settings.game,
        "phase": room.phase,
        "locked": room.locked,
        "challenge": room.origin.challenge,
        "quick": room.origin.as_quick_race is not None,
        "host": room.host,
        "players": [
            {"id": seat.id, "name": seat.name, "bot": seat.bot, "connected": seat.connected}
            for seat in room.seats
        ],
    }


@click.command(cls=arguments.TakingAName)
@arguments.part_of_name
@click.option(
    "--limit", type=click.IntRange(1), default=50, show_default=True, help="The most to list."
)
@on_the_store
async def find(service: Service, name: str, limit: int) -> Report:
    """Find players by a part of their name, or by id.

    Case, look-alike letters and invisible characters make no difference. A name that a room shows
    counts too, such as a generated one.
    """
    players = await service.admin_queries.players_named(name)
    aliases = {player.id: aliases for player, aliases in players}
    found = await service.admin_queries.whereabouts(player for player, _ in players[:limit])
    rows = []
    for each in found:
        until = in_utc(each.ban.until) if each.ban else "-"
        rows.append((each.player.id, _some(each.rooms), until, each.player.name))
        rows += (("", alias.room, "", f"as {alias.name}") for alias in aliases[each.player.id])
    lines = columns([("PLAYER", "ROOMS", "BANNED UNTIL", "NAME"), *rows])
    if more := len(players) - len(found):
        lines.append(f"…and {more:,} more. Type more of the name, or raise --limit.")
    data = [
        each.player.model_dump()
        | {"rooms": each.rooms, "banned_until": each.ban and each.ban.until}
        | {"aliases": list(map(asdict, aliases[each.player.id]))}
        for each in found
    ]
    return Report(
        {"players": data, "total": len(players)}, lines if found else ["No player has such a name."]
    )


@click.command()
@arguments.leaderboard
@_top
@on_the_store
async def leaderboard(service: Service, leaderboard: str | None, limit: int) -> Report:
    """The top of today's leaderboards, with players' ids.

    LEADERBOARD is a game, for its daily deal, or a challenge's id or link.
    """
    lines, data = [], []
    for challenge_id in await arguments.challenges_meant(service, leaderboard):
        challenge = await service.challenges.view(challenge_id, None, PageQuery(limit=limit))
        lines.append(f"{challenge.id}  {challenge.total:,} listed")
        lines += columns(("", each.place, each.player, each.name) for each in challenge.standings)
        data.append(challenge.model_dump(mode="json", include={"id", "total", "standings"}))
    return Report({"leaderboards": data}, lines or ["Nobody has played today's deal."])


@click.command()
@_top
@on_the_store
async def ratings(service: Service, limit: int) -> Report:
    """The top of each game's ratings, with players' ids."""
    lines, data = [], []
    for game in GAMES:
        top = await service.careers.leaderboard(game, None, PageQuery(limit=limit))
        lines.append(f"{game}  {top.total:,} listed")
        lines += columns(
            ("", each.place, each.rating, each.player.id, each.player.name) for each in top.ratings
        )
        data.append({"game": game} | top.model_dump(mode="json", include={"total", "ratings"}))
    return Report({"leaderboards": data}, lines)


@click.command()
@on_the_store
async def bans(service: Service) -> Report:
    """The bans that are in force."""
    found = await service.admin_queries.bans()
    rows = ((who.id, in_utc(ban.until), len(ban.addresses), who.name) for who, ban in found)
    data = [
        who.model_dump() | {"banned_until": ban.until, "addresses": len(ban.addresses)}
        for who, ban in found
    ]
    lines = columns([("PLAYER", "UNTIL", "ADDRESSES", "NAME"), *rows])
    return Report({"bans": data}, lines if found else ["Nobody is banned."])


COMMANDS = [status, rooms, find, leaderboard, ratings, bans]
