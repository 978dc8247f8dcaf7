"""Options, and kinds of value, that several commands share."""

import math
from functools import partial
from pathlib import Path
from typing import Any

import click

from tripeaks_server.games.catalog import GAMES


class HomePath(click.Path):
    """Expands ~, which the shell leaves alone in a variable and in --flag=~/name."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Path:
        try:
            return Path(str(super().convert(Path(value).expanduser(), param, ctx)))
        except RuntimeError:
            self.fail(f"can't find the home folder in {str(value)!r}. Give the whole path.")


class NumberRange(click.FloatRange):
    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        # No comparison shows "nan" to be out of range.
        if math.isnan(number := super().convert(value, param, ctx)):
            self.fail(f"{value!r} is not a number.")
        return number


GAME_NAMES = click.Choice(list(GAMES), case_sensitive=False)
POLICY_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)

game_option = click.option("--game", type=GAME_NAMES, default="tri_peaks", show_default=True)
url_option = partial(
    click.option,
    "--url",
    default="http://127.0.0.1:8000",
    envvar="TRIPEAKS_URL",
    show_default=True,
    show_envvar=True,
)
timeout_option = click.option(
    "--timeout",
    "timeout_s",
    type=NumberRange(0.01, 3600),
    default=5,
    show_default=True,
    metavar="SECONDS",
    help="A move that takes longer loses its deal. Loading a file may take three times as long.",
)
