"""`tripeaks verify`"""

from typing import BinaryIO

import click
from pydantic import ValidationError

from tripeaks_protocol.reading import describe, parse_object
from tripeaks_protocol.refusal import Refusal
from tripeaks_protocol.replays import Replay
from tripeaks_server.cli.inputs import name_of, read_text
from tripeaks_server.domain import audit


@click.command("verify")
@click.argument("file", type=click.File("rb"), metavar="REPLAY.json")
def command(file: BinaryIO) -> None:
    """Check a replay's commitment, moves and results. Exits with 0 only if all hold."""
    replay = _read_replay(file)
    if faults := audit.faults(replay):
        raise click.ClickException("\n  ".join(["the replay does not check out:", *faults]))
    moves = sum(len(run.moves) for run in replay.runs)
    click.echo(
        f"OK: the deck matches the commitment, all {moves} moves are legal, "
        "and the results follow from them.\n"
        f"Compare the commitment with the one shown at the start: {replay.commitment}"
    )


def _read_replay(file: BinaryIO) -> Replay:
    text = read_text(file)
    try:
        data = parse_object(text)
        if "deck" not in data and isinstance(data.get("detail"), str):
            why = f"it holds the server's refusal, {data['detail']!r}"
        else:
            return Replay.model_validate(data, strict=True)
    except Refusal as refusal:
        why = refusal.message
    except ValidationError as error:
        why = describe(error, data)
    raise click.ClickException(f"{name_of(file)} is not a replay: {why}")
