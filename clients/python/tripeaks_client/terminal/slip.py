"""The move that lost a solo game, as the solver sees it."""

from dataclasses import dataclass

from tripeaks_client import AsyncClient, TripeaksError
from tripeaks_client.terminal import look
from tripeaks_client.terminal.games import GAMES
from tripeaks_protocol.replays import Replay


@dataclass(frozen=True, slots=True)
class Slip:
    n: int
    played: str | None
    """The card, or None for a draw."""
    better: str | None

    def __str__(self) -> str:
        played = f"played the {look.card_name(self.played)}" if self.played else "drew"
        better = f"the {look.card_name(self.better)}" if self.better else "a draw"
        return f"Move {self.n} lost it: you {played}, but {better} kept the win alive."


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
    return Slip(verdict.lost_at, played, verdict.better_card)
