"""What `evaluate` and `bot` both ask for."""

from pathlib import Path

import click

POLICY_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)

timeout_option = click.option(
    "--timeout",
    "timeout_s",
    type=click.FloatRange(0.01, 3600),
    default=5,
    show_default=True,
    metavar="SECONDS",
    help="A move that takes longer loses its deal. Loading a file may take three times as long.",
)
