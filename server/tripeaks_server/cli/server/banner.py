"""What `tripeaks serve` prints once it is listening."""

import contextlib
import io
import logging
import shlex
import sys
from collections.abc import Mapping

import click
import segno

from tripeaks_server.cli.server.flags import variable_of
from tripeaks_server.gateway.config import Config
from tripeaks_server.gateway.network import is_behind_wsl_nat

# This logger stands in for the banner, so it ignores the log's level.
announcer = logging.getLogger("tripeaks.banner")
announcer.setLevel(logging.INFO)


def announce_in_log(local_url: str, metrics_url: str | None, latency_ms: int) -> None:
    announcer.info("listening", extra={"url": local_url, "metrics": metrics_url})
    if latency_ms:
        announcer.warning("simulating latency", extra={"ms": latency_ms})


def announce(
    local_url: str,
    metrics_url: str | None,
    latency_ms: int,
    config: Config,
    given: Mapping[str, str | bool],
) -> None:
    click.echo(f"Tri Peaks Challenge is at {local_url}  (Ctrl-C stops it)")
    if metrics_url:
        click.echo(f"Its metrics are at {metrics_url}")
    if latency_ms:
        click.echo(f"Simulating latency: every round trip takes {latency_ms} ms more.")
    if config.tunnel_address:
        # The link for friends is shown when the tunnel opens.
        if config.network_url:
            click.echo(f"On your network it is at {config.network_url}")
    elif config.public_url:
        show_link(config.public_url)
    elif config.network_url:
        show_link(config.network_url)
        click.echo("For friends who are not on your network, add --share.")
    elif is_behind_wsl_nat():
        click.echo("Other devices can't reach into WSL's network. To invite friends, add --share.")
    else:
        _suggest_opening_up(given)


def show_link(url: str) -> None:
    """Prints the address for friends, and its QR code."""
    click.echo(f"Friends can open {url}")
    picture = io.StringIO()
    segno.make_qr(url).terminal(picture, compact=True, border=2)
    # A terminal with no block characters does without the QR code.
    with contextlib.suppress(UnicodeEncodeError):
        picture.getvalue().encode(sys.stdout.encoding or "ascii")
        # Scanners want dark on light, whatever the terminal's own colours.
        for line in picture.getvalue().splitlines():
            click.secho(line, fg="bright_white", bg="black")


def _suggest_opening_up(given: Mapping[str, str | bool]) -> None:
    words, secrets = ["--host", "0.0.0.0"], []
    for flag, value in given.items():
        if flag == "--host":
            continue
        if isinstance(value, bool):
            words.append(flag)
        elif _is_secret(flag, value):
            secrets.append(variable_of(flag))
            # With `:?`, the shell stops if the secret's variable is not set.
            words += [flag, f'"${{{secrets[-1]}:?}}"']
        else:
            words += [flag, shlex.quote(value)]
    arguments = " ".join(words)
    click.echo(
        "Only this computer can reach it. To let friends on your network in, run:\n"
        f"  tripeaks serve {arguments}\n"
        "or, in a clone:\n"
        f"  scripts/serve {arguments}\n"
        "To invite friends anywhere, put --share in place of --host 0.0.0.0."
    )
    if secrets:
        click.echo(f"Secrets are not shown, so first set {' and '.join(secrets)} in your shell.")


def _is_secret(flag: str, value: str) -> bool:
    # A URL can have a password before its host, or in its query.
    has_password = flag == "--redis-url" and ("@" in value or "?" in value)
    return has_password or flag in ("--load-test-key", "--access-code")
