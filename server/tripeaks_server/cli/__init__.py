"""The `tripeaks` command. Each subcommand is a module that defines `command`."""

import gc
import importlib

import click

from tripeaks_server.cli.variables import check_variables
from tripeaks_server.version import VERSION

COMMANDS = {
    "serve": ("server.serve", "Run the server."),
    "play": ("play", "Play in the terminal."),
    "demo": ("demo", "Watch a few bots race on a real server."),
    "evaluate": ("policies.evaluate", "Judge bots on the same deals, with no server."),
    "bot": ("policies.bot", "Race a bot of your own in a room or an event."),
    "deal": ("deals.deal", "Print the deck that a seed shuffles to."),
    "solve": ("deals.solve", "Solve decks, or the deal of a replay."),
    "verify": ("deals.verify", "Check a replay's commitment, moves, credits and results."),
    "check-client": (
        "conformance.check_client",
        "Check that a client copes with what networks and servers do.",
    ),
    "loadtest": ("loadtest", "Load a server with locust, and see what it holds."),
    "admin": ("admin", "See who is on a server, and keep it decent."),
    "backup": ("data.backup", "Save all of a server's data to a file."),
    "restore": ("data.restore", "Put a backup's data back."),
}
"""Each command's module, and its line in `--help`. Listing the commands imports none of them."""


class LazyGroup(click.Group):
    """Imports a subcommand when it is used, so that `deal` does not wait for the server's code."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl([(name, summary) for name, (_, summary) in COMMANDS.items()])

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        module, _ = COMMANDS[cmd_name]
        # What an import makes lives for good, so collecting would only slow the start and the exit.
        gc.disable()
        command: click.Command = importlib.import_module(f"{__name__}.{module}").command
        gc.freeze()
        gc.enable()
        return command


@click.group(cls=LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(VERSION)
def main() -> None:
    """Race your friends at solitaire."""
    check_variables(click.get_current_context())
