"""Reading the subcommands' arguments, as people type and paste them."""

from collections.abc import Callable
from typing import Any

import click

from tripeaks_client import Refused
from tripeaks_client.address import challenge_id, event_id, is_event_link, link_in, room_code
from tripeaks_protocol.refusal import quoted
from tripeaks_protocol.text import clean_line, clean_name, is_room_code
from tripeaks_server.games.catalog import GAMES
from tripeaks_server.service.service import Service
from tripeaks_server.store import keys


class TakingAName(click.Command):
    """A name may begin with a dash, and then looks like an option."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        try:
            return super().parse_args(ctx, args)
        except click.NoSuchOption as error:
            advice = "If a name begins with a dash, put it last, after --"
            raise click.UsageError(f"{error.format_message()}\n{advice}", ctx) from None


def _reading(read: Callable[[str], str]) -> Callable[[click.Context, click.Parameter, Any], Any]:
    def callback(context: click.Context, parameter: click.Parameter, typed: str | None) -> Any:
        try:
            return None if typed is None else read(typed)
        except Refused as refused:
            raise click.BadParameter(refused.message) from None
        except ValueError as error:
            raise click.BadParameter(str(error)) from None

    return callback


def _room_or_event(typed: str) -> str:
    if is_event_link(typed) or keys.is_id(typed.strip().lower()):
        return event_id(typed)
    if not is_room_code(code := room_code(typed)):
        raise ValueError(f"{quoted(typed)} is no room code or invite link, and no event's link")
    return code


def _leaderboard(typed: str) -> str:
    """A game's name, which a daily's link ends in, or else a challenge's id."""
    daily = (link_in(typed) or "").partition("/daily/")[2]
    game = (daily or typed).strip().lower().replace("-", "_").replace(" ", "_")
    return game if game in GAMES else challenge_id(typed)


player_id = click.argument("player_id", callback=_reading(lambda typed: typed.strip().lower()))
new_name = click.argument("name", callback=_reading(clean_name))
part_of_name = click.argument("name", callback=_reading(lambda typed: clean_line(typed, 200)))
room_or_event = click.argument("room_or_event", callback=_reading(_room_or_event))
leaderboard = click.argument("leaderboard", required=False, callback=_reading(_leaderboard))


async def challenges_meant(service: Service, leaderboard: str | None) -> list[str]:
    """A challenge's id; or today's daily deal of one game, or by default of each."""
    if leaderboard and leaderboard not in GAMES:
        return [leaderboard]
    dailies = await service.admin_queries.dailies()
    return [daily for game, daily in dailies.items() if leaderboard in (None, game)]
