"""`tripeaks admin`: looking at a server's data, and moderating it, with or without a gateway."""

import click

from tripeaks_server.cli.admin import acting, looking

_TAKES_A_VALUE = {"--data-dir": True, "--redis-url": True, "--json": False}


class _AdminGroup(click.Group):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """Hands the subcommand any of its shared options that were typed before it."""
        at = 0
        while at < len(args) and args[at].partition("=")[0] in _TAKES_A_VALUE:
            at += 2 if _TAKES_A_VALUE.get(args[at]) else 1
        shared, rest = args[:at], args[at:]
        if rest and not rest[0].startswith("-"):
            rest[1:1] = shared
        return super().parse_args(ctx, rest)


@click.group(cls=_AdminGroup, commands=[*looking.COMMANDS, *acting.COMMANDS])
def command() -> None:
    """See who is on a server, and keep it decent.

    Each command takes --data-dir DIR or --redis-url URL, as `serve` does, and --json. A change
    takes effect on every gateway at once.
    """
