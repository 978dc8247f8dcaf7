"""What a room's users did in one race, and whether the server's account of it is the same."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from tripeaks_protocol.challenges import Attempt
from tripeaks_protocol.games import AnyBoard, AnyMove
from tripeaks_protocol.replays import Replay
from tripeaks_protocol.rooms import Progress, Result


class Witnessed:
    """The moves of one race, by player. Faults name no ids, so that locust can group them."""

    def __init__(self, has_strangers: bool = False) -> None:
        self._has_strangers = has_strangers
        self.sent_at: dict[str, dict[int, float]] = defaultdict(dict)
        self.acked: dict[str, list[tuple[int, AnyMove]]] = defaultdict(list)
        self.dealt_at: dict[str, float] = {}

    def lost_move(self, replay: Replay) -> str | None:
        kept = self._our_runs(replay)
        for player, acked in self.acked.items():
            if any(kept.get(player, [])[n - 1 : n] != [move] for n, move in acked):
                return "lost move: an acked move is not in the replay"
        if any(len(moves) > len(self.sent_at[player]) for player, moves in kept.items()):
            return "extra move: the replay has more moves than were sent"
        return None

    def has_heard_all(self, progress: Mapping[str, Progress], replay: Replay) -> bool:
        heard = {player: latest.n for player, latest in progress.items()}
        return all(heard.get(p, 0) >= len(moves) for p, moves in self._our_runs(replay).items())

    def miscount(self, progress: Iterable[Progress]) -> str | None:
        """Like `lost_move`, but by counts alone, for a race whose replay is still secret."""
        kept = {each.player: each.n for each in progress}
        for player, sent in self.sent_at.items():
            if sent and not len(self.acked[player]) <= kept.get(player, 0) <= len(sent):
                return "lost or extra move: the server's count of moves is not the racer's"
        return None

    def _our_runs(self, replay: Replay) -> dict[str, list[AnyMove]]:
        runs = (run for run in replay.runs if self.sent_at[run.player] or not self._has_strangers)
        return {run.player: [timed.move for timed in run.moves] for run in runs}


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


def misplacement(attempt: Attempt | None, board: AnyBoard | None) -> str | None:
    """How a finished attempt's entry in the standings differs from its racer's board."""
    if not (attempt and attempt.standing and attempt.ranked):
        return "disagreement: a finished attempt is not in the standings"
    standing = attempt.standing
    if board and (standing.cards_left, standing.score) != (board.cards_left, board.score):
        return "disagreement: a racer's standing is not what their board shows"
    return None
