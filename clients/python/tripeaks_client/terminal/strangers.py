"""The keys for racing strangers: asking for a race, emotes, and the page of ratings."""

from collections.abc import Iterator
from functools import partial

from tripeaks_client.terminal.control import CANCEL, NO, Control, letter
from tripeaks_client.terminal.desk import Desk
from tripeaks_client.terminal.games import GAMES, game_after
from tripeaks_client.terminal.ratings import RatingSheet
from tripeaks_protocol.chat import EMOTES
from tripeaks_protocol.games import GameName


class Strangers:
    def __init__(self, desk: Desk) -> None:
        self._desk = desk
        self._client = desk.visit.client
        self._game = desk.seat.room.settings.game

    def from_a_room_of_your_own(self) -> Iterator[Control]:
        """Only while no friend is there to be walked out on."""
        desk, room = self._desk, self._desk.seat.room
        people = [seat.id for seat in room.players if not seat.strength]
        if room.challenge or people != [desk.seat.you]:
            return
        go = partial(desk.race_strangers, room.settings.game)
        if desk.seat.board:
            # After a race, this Q may have been meant for a Queen.
            answers = [desk.doing("y", "Yes, quick race", go), NO]
            yield letter("q", "Quick race", partial(desk.ask, "Leave this room?", answers))
        else:
            yield desk.doing("q", "Quick race", go)
        yield self._ratings(room.settings.game)

    def after_your_run(self) -> Iterator[Control]:
        desk, other = self._desk, game_after(self._game)
        yield desk.doing("r", "Race again", partial(desk.race_strangers, self._game))
        yield desk.doing("g", f"Race {GAMES[other].title}", partial(desk.race_strangers, other))
        yield self._ratings(self._game)

    def emotes(self) -> Control:
        desk = self._desk
        answers = [
            desk.doing(str(number), emote, partial(desk.seat.say, emote))
            for number, emote in enumerate(EMOTES, 1)
        ]
        return letter("c", "Emote", partial(desk.ask, "Which emote?", [*answers, CANCEL]))

    def on_the_page_of_ratings(self, sheet: RatingSheet) -> Iterator[Control]:
        desk, game = self._desk, sheet.own.game
        yield Control("tab", "Tab", "Back", desk.close_ratings)
        if desk.seat.room.quick:
            yield desk.doing("r", "Race again", partial(desk.race_strangers, game))
        other = game_after(game)
        yield desk.doing("g", GAMES[other].title, partial(self._fetch, other))
        if sheet.last_page:
            yield Control("left", "←", "Higher", partial(desk.do, partial(self._turn_by, -1)))
            yield Control("right", "→", "Lower", partial(desk.do, partial(self._turn_by, 1)))
            if sheet.own_page is not None:
                yield desk.doing("p", "Your place", partial(self._turn_to, sheet.own_page))
        if len(sheet.outings) > 1:
            yield Control("", "↑↓", "Scroll your ghosts")

    def _ratings(self, game: GameName) -> Control:
        return Control("tab", "Tab", "Ratings", partial(self._desk.do, partial(self._fetch, game)))

    async def _fetch(self, game: GameName) -> None:
        sheet = await RatingSheet.fetch(self._client, game)
        if not self._desk.live_board:
            self._desk.ratings = sheet

    async def _turn_by(self, pages: int) -> None:
        if sheet := self._desk.ratings:
            await self._turn_to(sheet.page + pages)

    async def _turn_to(self, page: int) -> None:
        if sheet := self._desk.ratings:
            turned = await sheet.turned_to(self._client, page)
            # The page may have been closed meanwhile.
            self._desk.ratings = self._desk.ratings and turned
