"""`tripeaks check-client`: put a client in any language through the protocol's hard parts."""

import signal
import textwrap
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass

import click

from tripeaks_client import TripeaksError
from tripeaks_server.cli.conformance.checks import CHECKS, Check, WholeRace
from tripeaks_server.cli.conformance.gateway import Gateway
from tripeaks_server.cli.conformance.program import printable
from tripeaks_server.cli.conformance.trial import Trial
from tripeaks_server.cli.conformance.witness import Fault
from tripeaks_server.cli.signals import handling
from tripeaks_server.cli.temporary_server import temporary_redis
from tripeaks_server.embedded import EmbeddedRedisError


@click.command("check-client", context_settings={"allow_interspersed_args": False})
@click.option(
    "--only",
    multiple=True,
    type=click.Choice(list(CHECKS), case_sensitive=False),
    metavar="NAME",
    help=f"Run this check, and not all. It may be repeated. The checks: {', '.join(CHECKS)}.",
)
@click.option(
    "--timeout",
    type=click.IntRange(1, 240),
    default=20,
    show_default=True,
    metavar="SECONDS",
    help="How long the client may take over each race.",
)
@click.argument("client", metavar="-- COMMAND...", nargs=-1, required=True)
def command(only: tuple[str, ...], timeout: int, client: tuple[str, ...]) -> None:
    """Check that a client copes with what networks and servers do.

    COMMAND is run once for each check, on a temporary server, with an invite link as its last
    argument, and with TRIPEAKS_URL, TRIPEAKS_ROOM and TRIPEAKS_RACES set. It must sign up and join.
    For each of that many races it must say ready, play until its board is done, and wait for the
    results. Then it may exit with 0, or say ready again.

    The exit status is 0 only if every check passed.
    """
    names = [name for name in CHECKS if name in only or not only]
    passed = 0
    try:
        with _temporary_gateway() as gateway:
            for name in names:
                verdict = run_check(name, gateway, client, timeout)
                click.echo(str(verdict))
                if not verdict.fault:
                    passed += 1
                elif name == WholeRace.name and len(names) > 1:
                    click.echo("The other checks build on this one, so they were not run.")
                    break
    except (EmbeddedRedisError, TripeaksError) as error:
        raise click.ClickException(f"the temporary server failed: {error}") from None
    click.echo(f"\n{passed} of {len(names)} passed.")
    if passed < len(names):
        raise click.exceptions.Exit(1)


@contextmanager
def _temporary_gateway() -> Iterator[Gateway]:
    """A gateway whose Redis runs apart from it, so that rooms outlive its restart."""
    with handling(signal.default_int_handler), ExitStack() as tidying, ExitStack() as stack:
        redis_url = stack.enter_context(temporary_redis())
        # A second Ctrl-C must not cut the tidying short.
        stack.callback(tidying.enter_context, handling(lambda *_: None))
        yield stack.enter_context(Gateway(redis_url))


_INDENT = " " * 6


@dataclass(frozen=True)
class Verdict:
    """How a client did in one check. As text, it is the report."""

    check: Check
    fault: Fault | None
    output: list[str]

    def __str__(self) -> str:
        mark = click.style("FAIL", fg="red") if self.fault else click.style("pass", fg="green")
        lines = [f"{mark}  {self.check.name:{max(map(len, CHECKS))}}  {self.check.proves}"]
        if self.fault:
            lines.append(_paragraph(self.fault.what))
            if self.check.last_refusal:
                lines.append(_paragraph(f"The last refusal was {self.check.last_refusal}"))
            lines.append(_paragraph(f"To mend it: {self.fault.mend or self.check.mend}"))
            lines.append(_paragraph("Its last output:" if self.output else "It printed nothing."))
            lines += [f"{_INDENT}| {line}" for line in self.output]
        return "\n".join(lines)


def run_check(name: str, gateway: Gateway, command: tuple[str, ...], timeout_s: float) -> Verdict:
    check = CHECKS[name]()
    fault = None
    with Trial(gateway, check, check.stage, command, timeout_s) as trial:
        try:
            check.judge(trial)
        except Fault as error:
            fault = error
    return Verdict(check, fault, trial.program.last_output())


def _paragraph(text: str) -> str:
    return textwrap.fill(printable(text), 80, initial_indent=_INDENT, subsequent_indent=_INDENT)
