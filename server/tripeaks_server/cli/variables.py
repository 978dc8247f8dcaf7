"""Noticing a misspelt `TRIPEAKS_…` variable. Its value may be a secret, so it is never shown."""

import difflib
import os
import re
from collections.abc import Iterator

import click

_PREFIX = re.compile(r"TRI_?PEAKS?_*", re.IGNORECASE)
# These belong to no option. The example bots, the Docker files and the tests read them.
_READ_ELSEWHERE = re.compile(
    r"TRIPEAKS_(ROOM|RACES|VOLUME|PUBLISH|IPV6|CERTIFICATES|NO_SKIPS|TEST_CLUSTER)"
)
# Kubernetes sets these, in the form NAME=VALUE, for each Service whose name begins with ours.
_SERVICE_LINK = re.compile(r"\w+_(SERVICE_(HOST|PORT)|PORT_\d+_(TCP|UDP|SCTP)|PORT=\w+://)")
_LEAST_LIKENESS = 0.75


def check_variables(context: click.Context) -> None:
    """Warns of each variable that nothing reads, and stops a command that would miss one.

    Carrying on could leave a server without its access code, or restore over the wrong data.
    """
    unknown = {
        name
        for name, value in os.environ.items()
        if _PREFIX.match(name)
        and not (_READ_ELSEWHERE.fullmatch(name) or _SERVICE_LINK.match(f"{name}={value}"))
    }
    wanted = set(_variables_of(context, context.command, context.invoked_subcommand))
    known = set(wanted)
    # Each further command costs an import, so look no further than is needed.
    others = _variables_of(context, context.command)
    while unknown - known and (variable := next(others, None)):
        known.add(variable)

    missed = []
    for name in sorted(unknown - known):
        meant = _meant_by(name, known)
        # With a slip such as NAME:VALUE, the value is a part of the name.
        shown = re.sub(r"\W.*", "…", name, flags=re.DOTALL)
        news = f"{shown} is not a Tri Peaks variable."
        if meant in wanted and not os.environ.get(meant):
            missed.append(f"{news} Did you mean {meant}? Rename it or unset it.")
        else:
            advice = f" Did you mean {meant}?" if meant else ""
            click.echo(f"Warning: {news} It is ignored.{advice}", err=True)
    if missed:
        raise click.ClickException("\n".join(missed))


def _variables_of(
    context: click.Context, command: click.Command, only: str | None = None
) -> Iterator[str]:
    """Those that a command reads, and its subcommands, or `only` one of them."""
    for option in command.params:
        names = [option.envvar] if isinstance(option.envvar, str) else option.envvar or ()
        yield from filter(_PREFIX.match, names)
    if isinstance(command, click.Group):
        for name in [only] if only else command.list_commands(context):
            if subcommand := command.get_command(context, name):
                yield from _variables_of(context, subcommand)


def _meant_by(name: str, known: set[str]) -> str | None:
    """The known variable that is spelt most like it, or else one that has all of its words."""
    by_ending = {_PREFIX.sub("", each, count=1): each for each in sorted(known)}
    ending = re.sub(r"[^\w-].*", "", _PREFIX.sub("", name, count=1).upper(), flags=re.DOTALL)
    alike = difflib.get_close_matches(ending, by_ending, 1, _LEAST_LIKENESS)
    alike += [each for each in by_ending if set(ending.split("_")) <= set(each.split("_"))]
    return by_ending[alike[0]] if alike else None
