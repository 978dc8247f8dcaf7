"""What a room's users did in one race, and whether the server's account of it is the same."""

from collections import defaultdict
from collections.abc import Mapping

from tripeaks_protocol.games import AnyBoard, AnyMove
from tripeaks_protocol.replays import Replay
from tripeaks_protocol.rooms import Progress, Result


class Witnessed:
    """One race, by player id. Its error messages hold no ids, so that locust groups them."""

    def __init__(self) -> None:
        self.sent_at: dict[str, dict[int, float]] = defaultdict(dict)
        self.acked: dict[str, list[tuple[int, AnyMove]]] = defaultdict(list)
        self.dealt_at: dict[str, float] = {}

    def lost_move(self, replay: Replay) -> str | None:
        kept = {run.player: [timed.move for timed in run.moves] for run in replay.runs}
        for player, acked in self.acked.items():
            if any(kept.get(player, [])[n - 1 : n] != [move] for n, move in acked):
                return "lost move: an acked move is not in the replay"
        if any(len(moves) > len(self.sent_at[player]) for player, moves in kept.items()):
            return "extra move: the replay has more moves than were sent"
        return None


def has_every_move(progress: Mapping[str, Progress], replay: Replay) -> bool:
    heard = {player: latest.n for player, latest in progress.items()}
    return all(heard.get(run.player, 0) >= len(run.moves) for run in replay.runs)


def disagreement(
    replay: Replay, shown: list[Result], player: str | None, board: AnyBoard | None
) -> str | None:
    """How a viewer's account differs from the replay. Viewers who match it match each other."""
    if shown != replay.results:
        return "disagreement: the room's results are not the replay's"
    own = [(result.cards_left, result.score) for result in shown if result.player == player]
    if board and own != [(board.cards_left, board.score)]:
        return "disagreement: a racer's result is not what their board shows"
    return None
