"""What a client knows of a room, folded from the server's messages."""

from tripeaks_protocol.chat import ChatLine
from tripeaks_protocol.games import AnyBoard
from tripeaks_protocol.messages import (
    Ack,
    AnyMessage,
    BoardUpdate,
    ChatUpdate,
    Error,
    ProgressUpdate,
    RoomUpdate,
    Snapshot,
)
from tripeaks_protocol.rooms import Progress, Room

MOST_CHAT_LINES = 100


def _is_newer(new: AnyBoard | Progress, old: AnyBoard | Progress | None) -> bool:
    return old is None or (new.n, new.status != "playing") >= (old.n, old.status != "playing")


class RoomState:
    """The room, your board, everybody's progress and the chat. A snapshot starts a new one.

    Boards and progress are filed by race, and only the room's current race is shown. So neither
    a late answer about the last race nor an early word of the next is taken for this one.
    """

    def __init__(self, snapshot: Snapshot) -> None:
        self.you = snapshot.you
        self.room = snapshot.room
        self.chat = snapshot.chat[-MOST_CHAT_LINES:]
        self._boards: dict[str, AnyBoard] = {}
        self._progress: dict[str, dict[str, Progress]] = {}
        self._keep_progress(self._race, snapshot.progress)
        if snapshot.board:
            self._keep_board(snapshot.board)

    @property
    def board(self) -> AnyBoard | None:
        return self._boards.get(self._race)

    @property
    def progress(self) -> dict[str, Progress]:
        return dict(self._progress.get(self._race, {}))

    @property
    def _race(self) -> str:
        return self.room.race.id if self.room.race else ""

    def apply(self, message: AnyMessage) -> None:
        match message:
            case ProgressUpdate():
                self._keep_progress(message.race, message.players)
            case Ack() | Error() | BoardUpdate() if message.board:
                self._keep_board(message.board)
            case RoomUpdate() if message.room.version > self.room.version:
                self._keep_room(message.room)
            case ChatUpdate():
                self._keep_line(message.line)

    def _keep_room(self, room: Room) -> None:
        before = self._race
        self.room = room
        if self._race != before:
            self._boards = {id: kept for id, kept in self._boards.items() if id == self._race}
            self._progress = {id: kept for id, kept in self._progress.items() if id == self._race}

    def _keep_line(self, line: ChatLine) -> None:
        lines = {each.number: each for each in (*self.chat, line)}
        self.chat = [lines[number] for number in sorted(lines)[-MOST_CHAT_LINES:]]

    def _keep_board(self, board: AnyBoard) -> None:
        if self.you is None or not _is_newer(board, self._boards.get(board.race)):
            return
        self._boards[board.race] = board
        # The server does not send players their own progress.
        own = Progress(
            player=self.you,
            n=board.n,
            status=board.status,
            cards_left=board.cards_left,
            score=board.score,
            reached_ms=board.reached_ms,
            credit_ms=board.credit_ms,
        )
        self._keep_progress(board.race, [own])

    def _keep_progress(self, race: str, players: list[Progress]) -> None:
        known = self._progress.setdefault(race, {})
        for progress in players:
            if _is_newer(progress, known.get(progress.player)):
                known[progress.player] = progress
