"""How a command other than `serve` finds a server's data: `--data-dir DIR | --redis-url URL`."""

import functools
import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

from tripeaks_protocol.refusal import Refusal
from tripeaks_server.cli.options import HomePath
from tripeaks_server.cli.server.flags import option
from tripeaks_server.cli.signals import handling
from tripeaks_server.embedded import EmbeddedRedisError, default_data_dir, visit
from tripeaks_server.store.redis.address import without_password
from tripeaks_server.store.store import RedisError, StoreError

Location = Path | str
"""A data folder, or the URL of a Redis."""


def store_options(command: Callable[..., None]) -> Callable[..., None]:
    """Adds both options to a command, which is given the one that counts as `location`."""

    @option("--data-dir", metavar="DIR", help="The server's data folder, if not the default one.")
    @option("--redis-url", metavar="URL", help="The server's Redis, if not the embedded one.")
    @functools.wraps(command)
    def located(*args: Any, data_dir: str | None, redis_url: str | None, **others: Any) -> None:
        command(*args, location=_choose(data_dir, redis_url), **others)

    return located


@contextmanager
def reach(location: Location, *, create: bool = False) -> Iterator[str]:
    """Gives the Redis's URL, and turns the store's failures in the block into click's errors.

    A data folder's Redis is the running server's, or else runs until the block ends. A folder that
    no server has used is an error, unless it is to be `create`d.
    """
    try:
        with ExitStack() as stack:
            # So that the command tidies up after `kill` or a closed terminal too.
            if threading.current_thread() is threading.main_thread():
                stack.enter_context(handling(signal.default_int_handler))
            if isinstance(location, Path):
                say = functools.partial(click.echo, err=True)
                yield stack.enter_context(visit(location, say, create=create))
            else:
                yield location
    except (EmbeddedRedisError, StoreError) as error:
        raise click.ClickException(str(error)) from None
    except RedisError as error:
        raise click.ClickException(f"Redis at {shown(location)} failed: {error}") from None
    except Refusal as refusal:
        cause = f" (Redis at {shown(location)}: {refusal.__cause__})" if refusal.__cause__ else ""
        raise click.ClickException(f"{refusal}{cause}") from None


def shown(location: Location) -> str:
    """The location, with no password."""
    if isinstance(location, Path):
        return click.format_filename(location)
    return without_password(location)


def _choose(data_dir: str | None, redis_url: str | None) -> Location:
    """A flag beats a variable. Of two variables the URL counts, as it does for `serve`."""
    source_of = click.get_current_context().get_parameter_source
    typed_dir = source_of("data_dir") is ParameterSource.COMMANDLINE
    typed_url = source_of("redis_url") is ParameterSource.COMMANDLINE
    if typed_dir and typed_url:
        raise click.UsageError("pass --data-dir or --redis-url, not both")
    # An unset variable in a script must not aim the command at the default folder.
    if (typed_dir and not data_dir) or (typed_url and not redis_url):
        raise click.UsageError(f"{'--data-dir' if typed_dir else '--redis-url'} is empty")
    if redis_url and not typed_dir:
        return redis_url
    return HomePath(readable=False).convert(data_dir or default_data_dir(), None, None)
