"""Moves and resignations."""

from dataclasses import dataclass

from tripeaks_protocol.commands import Hint, MakeMove, Resign
from tripeaks_protocol.errors import ErrorCode
from tripeaks_protocol.games import AnyMove
from tripeaks_protocol.refusal import Refusal, quoted
from tripeaks_server.domain import hints, judging
from tripeaks_server.domain.board import Board
from tripeaks_server.domain.change import Change
from tripeaks_server.domain.race import RaceState
from tripeaks_server.domain.room import Room
from tripeaks_server.games.interface import IllegalMove
from tripeaks_server.service.transitions import Transitions
from tripeaks_server.store.events import BoardChanged
from tripeaks_server.store.moves import REFUSED, ROOM_IS_DUE
from tripeaks_server.store.store import Store
from tripeaks_server.store.tries import until_done


@dataclass(slots=True)
class Sender:
    """A player acting in a room through one socket or request, with their last known board."""

    code: str
    player: str
    over_rest: bool = False
    race: str | None = None
    board: Board | None = None


class Play:
    def __init__(self, store: Store, transitions: Transitions) -> None:
        self._store = store
        self._transitions = transitions

    async def move(self, sender: Sender, command: MakeMove) -> BoardChanged:
        race, board = command.race, sender.board
        if sender.race != race:
            board = self._store.races.boards.take((sender.code, race, sender.player))
        # A remembered board may be stale, so it can accept a move but never refuse one.
        if board and command.n == board.n + 1:
            try:
                if event := await self._commit(sender, race, board, board.after(command.move)):
                    return event
            except IllegalMove:
                pass
        return await until_done(lambda: self._judge_afresh(sender, command))

    async def resign(self, sender: Sender, command: Resign) -> BoardChanged:
        async def attempt() -> BoardChanged | None:
            board = judging.board_of(await self._load(sender, command.race), sender.player)
            if command.key and board.status == "resigned":
                return BoardChanged.of(command.race, sender.player, board)
            after = judging.resign(command.race, board)
            return await self._commit(sender, command.race, board, after)

        return await until_done(attempt)

    async def hint(self, sender: Sender, command: Hint) -> AnyMove:
        state = await self._load(sender, command.race)
        move = hints.hint(state, sender.player)

        async def mark(room: Room, now: int) -> Change:
            return hints.mark(room, await self._load(sender, command.race))

        if not state.race.hinted:
            await self._transitions.change(sender.code, mark)
        return move

    async def _judge_afresh(self, sender: Sender, command: MakeMove) -> BoardChanged | None:
        state = await self._load(sender, command.race)
        board = judging.board_of(state, sender.player)
        if judging.is_resend(state.runs[sender.player], command):
            return BoardChanged.of(command.race, sender.player, board)
        return await self._commit(sender, command.race, board, judging.make_move(board, command))

    async def _load(self, sender: Sender, race_id: str) -> RaceState:
        state = await self._store.races.load(race_id, sender.player)
        if state is None or state.race.room != sender.code:
            raise Refusal(ErrorCode.NOT_RACING, f"{quoted(race_id)} is not a race of this room")
        return state

    async def _commit(
        self, sender: Sender, race_id: str, before: Board, after: Board
    ) -> BoardChanged | None:
        moves = self._store.moves
        outcome, at_ms = await moves.commit(sender.code, race_id, sender.player, before, after)
        if outcome == REFUSED:
            return None
        if after.has_just_scored:
            after = after.scored_at(at_ms)
        sender.race, sender.board = race_id, after
        if not after.legal and not after.trail:
            # So that settling the race need not play this run again. Trails are too big to keep.
            self._store.races.boards.put((sender.code, race_id, sender.player), after)
        if outcome == ROOM_IS_DUE:
            self._transitions.prompt(sender.code)
        return BoardChanged.of(race_id, sender.player, after)
