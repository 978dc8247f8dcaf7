"""The move that lost a solo game or a quick race, as the solver sees it."""

from collections.abc import Mapping
from dataclasses import dataclass

from tripeaks_client import AsyncClient, TripeaksError
from tripeaks_client.terminal import look
from tripeaks_client.terminal.games import GAMES
from tripeaks_protocol.games import AnyBoard
from tripeaks_protocol.replays import Replay


@dataclass(frozen=True, slots=True)
class Slip:
    n: int
    deed: str | None
    """What the player did, in words. None if this window did not see it."""
    better: str | None
    """The card, or None for a draw."""

    def __str__(self) -> str:
        better = f"the {look.card_name(self.better)}" if self.better else "a draw"
        instead = f"you {self.deed}, but " if self.deed else ""
        return f"Move {self.n} lost it: {instead}{better} kept the win alive."


async def find_slip(client: AsyncClient, replay: Replay, you: str | None) -> Slip | None:
    """None unless you played alone and threw a win away, and the solver could be asked."""
    if [run.player for run in replay.runs] != [you] or replay.runs[0].status == "won":
        return None
    try:
        analysis = await client.get_analysis(replay.id)
    except TripeaksError:
        return None
    verdict = next(iter(analysis.runs), None)
    if not (verdict and verdict.lost_at):
        return None
    move = replay.runs[0].moves[verdict.lost_at - 1].move
    played = GAMES[replay.settings.game].card_played(move, replay.deck)
    return Slip(verdict.lost_at, _deed(played), verdict.better_card)


async def find_own_slip(
    client: AsyncClient, race: str, boards: Mapping[int, AnyBoard]
) -> Slip | None:
    """For a deal that is still shut. With no deck, the card played is read off your own boards."""
    try:
        verdict = await client.get_my_analysis(race)
    except TripeaksError:
        return None
    if not (n := verdict.lost_at):
        return None
    before, after = boards.get(n - 1), boards.get(n)
    deed = _deed(GAMES[after.game].card_between(before, after)) if before and after else None
    return Slip(n, deed, verdict.better_card)


def _deed(card: str | None) -> str:
    return f"played the {look.card_name(card)}" if card else "drew"
