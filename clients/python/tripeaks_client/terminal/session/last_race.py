"""What is fetched about the race just ended: its deal, the losing move and your rating."""

import contextlib
from collections.abc import Mapping

from tripeaks_client import Refused, TripeaksError
from tripeaks_client.terminal import words
from tripeaks_client.terminal.games import GAMES
from tripeaks_client.terminal.session.connect import Session
from tripeaks_client.terminal.session.seed_links import SeedLink
from tripeaks_protocol.games import AnyBoard
from tripeaks_protocol.quick import Rating
from tripeaks_protocol.replays import Replay, RunAnalysis
from tripeaks_protocol.rooms import Race


class LastRace:
    def __init__(self, session: Session, race: Race) -> None:
        self.race = race.id
        self.replay: Replay | None = None
        self.losing_move = ""
        """A sentence on the move that threw a win away, if one did."""
        self.board_before_loss: AnyBoard | None = None
        self.fault = ""
        """Why there is no replay, once fetching it has failed."""
        self.offers_recovery = False
        """Whether to suggest making a recovery code. Each player is offered one once."""
        self.rating: Rating | None = None
        self.rating_fault = ""
        self._session = session
        self._seat = session.seat
        self._game = race.settings.game

    @property
    def link(self) -> str | None:
        if self.replay is None or self.replay.seed is None:
            return None
        settings = self.replay.settings
        return str(
            SeedLink(self._session.origin, settings.game, self.replay.seed, settings.options)
        )

    @property
    def is_rated(self) -> bool:
        quick = self._seat.room.quick
        return bool(quick and quick.rated and self._seat.you)

    async def fetch(self) -> None:
        """A quick race or a heat has no replay yet, as its deal is still secret."""
        client, self.fault = self._session.client, ""
        if self.is_rated:
            try:
                self.rating = await client.get_my_rating(self._game)
            except TripeaksError:
                self.rating_fault = "Your rating could not be fetched. Tab tries again."
        elif not (self._seat.room.quick or self._seat.room.heat):
            try:
                self.replay = await client.get_replay(self.race)
            except Refused as refusal:
                self.fault = words.refusal(refusal)
            except TripeaksError:
                self.fault = "The seed could not be fetched."

    async def fetch_losing_move(self, boards: Mapping[int, AnyBoard]) -> None:
        """For a game lost alone, in a quick race or in a challenge. `boards` are by their `n`."""
        with contextlib.suppress(TripeaksError):
            if (verdict := await self._verdict()) and verdict.lost_at:
                self.losing_move = GAMES[self._game].explain_loss(verdict, self.replay, boards)
                board = boards.get(verdict.lost_at - 1)
                self.board_before_loss = board if board and board.race == self.race else None

    async def _verdict(self) -> RunAnalysis | None:
        client, seat = self._session.client, self._seat
        if not seat.board or seat.board.status == "won":
            return None
        if self.replay and [run.player for run in self.replay.runs] == [seat.you]:
            return next(iter((await client.get_analysis(self.race)).runs), None)
        if not self.replay and (seat.room.quick or seat.room.challenge):
            return await client.get_my_analysis(self.race)
        return None
