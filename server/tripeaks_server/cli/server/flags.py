"""Reading the flags of `tripeaks serve`, each of which is also a variable."""

import contextlib
import io
import os
import re
from collections.abc import Callable
from ipaddress import ip_network
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import urlsplit

import click

from tripeaks_server.cli.deals.sources import read_source
from tripeaks_server.cli.options import NumberRange
from tripeaks_server.domain.identity.word_lists import WordListError, words_in
from tripeaks_server.gateway.logs import LEVELS

F = TypeVar("F", bound=Callable[..., Any])

PORT = click.IntRange(0, 65535)
BOT_SPEEDS = NumberRange(0.1, 100)
LOG_FORMATS = click.Choice(["auto", "text", "json"], case_sensitive=False)
LOG_LEVELS = click.Choice(LEVELS, case_sensitive=False)
MAX_WORDS_KB = 256
MAX_LATENCY_MS = 2000
"""Any longer, and a socket would be cut off before it could answer a close frame."""
_ARGUMENTS = "tripeaks.arguments"


class ServeCommand(click.Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        _forget_service_links()
        ctx.meta[_ARGUMENTS] = tuple(args)
        return super().parse_args(ctx, args)


def variable_of(flag: str) -> str:
    return "TRIPEAKS_" + flag.removeprefix("--").replace("-", "_").upper()


def option(flag: str, or_variable: str | None = None, **details: Any) -> Callable[[F], F]:
    variables = [variable_of(flag), or_variable] if or_variable else variable_of(flag)
    return click.option(flag, envvar=variables, show_envvar=True, show_default=True, **details)


def as_given(context: click.Context) -> dict[str, str | bool]:
    """The flags that the user set, as arguments or as variables, in the user's own spelling."""
    # Copy the options without their defaults and types, so that only what was typed is left.
    bare: list[click.Parameter] = [
        click.Option(each.opts, envvar=each.envvar, is_flag=each.is_flag or None)
        for each in context.command.params
        if isinstance(each, click.Option)
    ]
    read = click.Command(None, params=bare).make_context(None, list(context.meta[_ARGUMENTS]))
    return {each.opts[0]: value for each in bare if (value := read.params[each.name or ""])}


def read_public_url(context: click.Context, _: click.Parameter, value: str | None) -> str | None:
    if not value:
        return None
    with contextlib.suppress(ValueError):
        parts = urlsplit(value.strip())
        bare = not (parts.query or parts.fragment or parts.username)
        if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0 and bare:
            return f"{parts.scheme}://{parts.netloc}{_read_prefix(parts.path)}"
    raise click.BadParameter(f"expected an address like https://cards.example.org, got {value!r}")


def _read_prefix(path: str) -> str:
    names = [name for name in path.split("/") if name]
    for name in names:
        from tripeaks_server.gateway.app import ROUTES  # Slow to import, and seldom needed here.

        if not re.fullmatch(r"[\w~][\w.~-]*", name, re.ASCII):
            raise click.BadParameter(f"expected a plain path like /cards/, got {path!r}")
        # In a link, nobody could tell where the server's address ends and the page's begins.
        if any(route.path.split("/")[1] == name.lower() for route in ROUTES):
            raise click.BadParameter(f"the app uses /{name} itself: choose a path like /cards/")
    return "".join(f"/{name}" for name in names)


def read_networks(context: click.Context, _: click.Parameter, value: str | None) -> tuple[str, ...]:
    try:
        parts = (value or "").replace(",", " ").split()
        return tuple(str(ip_network(part, strict=False)) for part in parts)
    except ValueError:
        why = f"expected addresses or networks like 127.0.0.1,10.0.0.0/8, got {value!r}"
        raise click.BadParameter(why) from None


def read_secret(context: click.Context, _: click.Parameter, value: str | None) -> str | None:
    value = (value or "").strip()
    if value and not re.fullmatch(r"[!-~]{16,}", value):
        raise click.BadParameter("expected 16 or more ASCII characters, with no spaces")
    return value or None


def read_access_code(context: click.Context, _: click.Parameter, value: str | None) -> str | None:
    """A blank one is refused, since an unset variable in a script must not open the server."""
    if value is None:
        value = os.environ.get(variable_of("--access-code"))  # click passes over an empty one.
    if value is not None and not (0 < len(value.strip()) <= 200 and value.strip().isprintable()):
        raise click.BadParameter("expected 1 to 200 characters that people can type")
    return value


def read_latency(context: click.Context, _: click.Parameter, value: str | None) -> int:
    form = re.fullmatch(r"([0-9]{1,9})\s*(?:ms)?", (value or "0").strip(), re.IGNORECASE)
    if form and int(form[1]) <= MAX_LATENCY_MS:
        return int(form[1])
    why = f"expected whole milliseconds from 0 to {MAX_LATENCY_MS}, like 150; got {value!r}"
    raise click.BadParameter(why)


def read_blocked_words(context: click.Context, _: click.Parameter, path: Path | None) -> str:
    if path is None:
        return ""
    name, most = click.format_filename(path), MAX_WORDS_KB * 1024
    try:
        with path.open("rb") as file:
            raw = file.read(most + 1)
    except OSError as error:
        raise click.BadParameter(f"can't read {name}: {error.strerror}") from None
    if len(raw) > most:
        raise click.BadParameter(f"{name} is over the limit of {MAX_WORDS_KB} KB")
    if not raw.strip():
        return ""
    source = io.BytesIO(raw)
    source.name = name
    try:
        listing = read_source(source)[1]
        words_in(listing)
    except click.ClickException as error:
        raise click.BadParameter(error.message) from None
    except WordListError as error:
        raise click.BadParameter(f"{name}: {error}") from None
    return listing


def _forget_service_links() -> None:
    """Drops the NAME_PORT=tcp://… that Kubernetes sets for a Service, which looks like a flag."""
    for name, value in list(os.environ.items()):
        if re.fullmatch(r"TRIPEAKS_(\w+_)?PORT", name) and re.match(r"(tcp|udp|sctp)://", value):
            del os.environ[name]
