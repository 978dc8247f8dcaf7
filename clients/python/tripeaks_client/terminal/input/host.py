"""The host's keys: starting and ending races, the settings, and the menu for a contest."""

from collections.abc import Iterator, Mapping
from functools import partial

from tripeaks_client.terminal.drawing import plain
from tripeaks_client.terminal.games import GAMES
from tripeaks_client.terminal.session.prompts import CANCEL, NO, Control, Entry, letter
from tripeaks_client.terminal.session.seed_links import find_seed_link
from tripeaks_client.terminal.session.ui_state import UiState
from tripeaks_protocol.rooms import Room, Seat
from tripeaks_protocol.series import FirstTo, NoSeries, PointsOver
from tripeaks_protocol.settings import MAX_PLAYERS, MAX_TEAMS, DeckDeal, WinnableDeal

# Far more than any deck or link, so that text which is too long is refused and not cut to fit.
_LONGEST_PASTE = 8000
_SAME_CARDS = "Every race will have the same cards."
_DIFFICULTIES = {
    "Easy": WinnableDeal(difficulty="easy"),
    "Medium": WinnableDeal(difficulty="medium"),
    "Hard": WinnableDeal(difficulty="hard"),
    "Any winnable": WinnableDeal(difficulty="any"),
}
_SERIES = {
    "First to 3 wins": FirstTo(wins=3),
    "Points over 3 races": PointsOver(races=3),
    "Points over 5 races": PointsOver(races=5),
    "No series": NoSeries(),
}
_SEATS = {f"{count} seats": count for count in (8, 16, 32, MAX_PLAYERS)}
_TEAMS = {"No teams": 0} | {f"{count} teams": count for count in range(2, MAX_TEAMS + 1)}
_KNOCKOUT = "Each race drops the last quarter, down to a final. Those who are out race on."
_BOARDS = {"Those who have finished": "finishers", "Everyone": "everyone", "Nobody": "nobody"}
_WHO_WATCHES = "Who may watch the boards? A race that is open to everyone sets no record."
_NAMES = "Everybody here can go by a made-up name, such as Brave Otter."
_NAMES_ARE_FIXED = "You are only standing in for the host, so you can't change the names."


class HostKeys:
    def __init__(self, ui: UiState) -> None:
        self._ui = ui
        self._seat = ui.seat
        self._turned_auto_start_off = False
        hint = f"Any text, or a seed's link. {_SAME_CARDS}"
        self._seed = Entry("Seed", self._set_seed, _LONGEST_PASTE, hint)
        hint = f"Paste cards, such as AS 10H KD. {_SAME_CARDS}"
        self._deck = Entry("Deck", self._set_deck, _LONGEST_PASTE, hint, has_lines=True)

    def between_races(self) -> Iterator[Control]:
        ui, seat, settings = self._ui, self._seat, self._seat.room.settings
        yield letter("s", "Start now", self._start)
        if seat.room.challenge:
            return
        game = GAMES[settings.game]
        drops_deck = "Another game drops your deck." if settings.deal.kind == "deck" else ""
        yield ui.game_menu("Game", lambda name: seat.configure(game=name), drops_deck)
        variants = {name: partial(seat.configure, options=each) for name, each in game.presets}
        yield ui.menu("p", "Variant", "Which variant?", variants)
        yield letter("f", "Deals", self._ask_deal)
        if settings.scoring == "time":
            label = "Forbid undo" if settings.undo else "Allow undo"
            yield ui.doing("o", label, partial(seat.configure, undo=not settings.undo))
            yield letter("n", "Lag credit", self._ask_lag_credit)
        yield letter("e", "Contest", partial(_ask_contest, ui))
        bots = {strength.title(): partial(seat.add_bot, strength) for strength in game.bots}
        if len(bots) == 1:
            yield ui.doing("b", "Add bot", *bots.values())
        elif bots:
            yield ui.menu("b", "Add bot", "How strong a bot?", bots)
        if self._bots():
            yield ui.doing("v", "Remove bot", self._remove_bot)

    def ask_how_to_end(self) -> None:
        ui, seat = self._ui, self._seat
        answers = [ui.doing("y", "Yes, end race", seat.end_race), NO]
        if seat.room.settings.series.kind != "none" or seat.room.settings.knockout:
            call_off = partial(seat.end_race, call_off=True)
            answers.insert(1, ui.doing("o", "Call it off: not in the series", call_off))
        ui.ask("End the race for everyone? It then sets no record.", answers)

    async def sit_out(self, sitting_out: bool) -> None:
        """While the host only watches, races wait for the host rather than start themselves."""
        seat = self._seat
        may_configure = self._ui.is_host and not seat.room.challenge
        # This comes first, or sitting out would start the race if all the others were ready.
        if may_configure and sitting_out and seat.room.settings.auto_start:
            await seat.configure(auto_start=False)
            self._turned_auto_start_off = True
        await seat.sit_out(sitting_out)
        if may_configure and not sitting_out and self._turned_auto_start_off:
            await seat.configure(auto_start=True)
            self._turned_auto_start_off = False

    def _start(self) -> None:
        ui, room = self._ui, self._seat.room
        if not (absent := _absent_contenders(room)):
            return ui.do(self._seat.start)
        cost = "is out of the knockout" if room.settings.knockout else "gets nothing for it"
        who = absent[0].name + (f" and {len(absent) - 1} more" if absent[1:] else "")
        return ui.ask(
            f"Start without {who}? Anybody who is away misses this race, and {cost}.",
            [ui.doing("y", "Start anyway", self._seat.start), NO],
        )

    def _ask_lag_credit(self) -> None:
        ui, is_on = self._ui, self._seat.room.settings.lag_credit
        configure = partial(self._seat.configure, lag_credit=not is_on)
        switch = ui.doing("y", f"Turn it {'off' if is_on else 'on'}", configure)
        ui.ask(
            "Lag credit takes the time spent waiting to see a new card off each racer's time, "
            "so that a distant friend has the same chance.",
            [switch, CANCEL],
        )

    def _ask_deal(self) -> None:
        ui, fresh = self._ui, partial(self._seat.configure, deal=WinnableDeal())
        answers = [
            letter("1", "A seed", partial(ui.open, self._seed)),
            letter("2", "A deck", partial(ui.open, self._deck)),
        ]
        if self._seat.room.settings.deal.kind in ("seed", "deck"):
            answers.append(ui.doing("3", "Fresh deals", fresh))
        answers.append(_setting(ui, "4", "Difficulty", "deal", "How hard a deal?", _DIFFICULTIES))
        ui.ask("With a seed or a deck, every race has the same cards.", [*answers, CANCEL])

    async def _set_seed(self, text: str) -> None:
        link = find_seed_link(text)
        rules = {"game": link.game, "options": link.options} if link else {}
        await self._seat.configure(
            deal={"kind": "seed", "seed": link.seed if link else text.strip()}, **rules
        )

    async def _set_deck(self, text: str) -> None:
        await self._seat.configure(deal=DeckDeal(deck=text))

    def _bots(self) -> list[Seat]:
        return [seat for seat in self._seat.room.players if seat.strength]

    async def _remove_bot(self) -> None:
        if bots := self._bots():
            await self._seat.remove_player(bots[-1].id)


def _absent_contenders(room: Room) -> list[Seat]:
    """Those who are away, and have a place in a contest to lose by it."""
    away = [seat for seat in room.players if not (seat.connected or seat.sitting_out)]
    if room.series is None or room.series.champion or room.series.champion_team:
        # A knockout's first race decides who is in it, but a series can be joined later.
        return away if room.settings.knockout else []
    still_in = {row.player for row in room.series.table if row.out_in is None}
    return [seat for seat in away if seat.id in still_in]


def _ask_contest(ui: UiState) -> None:
    settings = ui.seat.room.settings
    knockout = {"End the knockout": False} if settings.knockout else {"Play a knockout": True}
    names = {"Own names": False} if settings.generated_names else {"Generated names": True}
    about_names = _NAMES
    if ui.seat.room.host_stands_in:
        about_names, names = _NAMES_ARE_FIXED, {}
    answers = [
        _setting(ui, "1", "Knockout", "knockout", _KNOCKOUT, knockout),
        _setting(ui, "2", "Teams", "teams", "How many teams?", _TEAMS),
        _setting(ui, "3", "Series", "series", "Which series?", _SERIES),
        _setting(ui, "4", "Names", "generated_names", about_names, names),
        _setting(ui, "5", "Seats", "max_players", "How many seats?", _SEATS),
        _setting(ui, "6", "Watching", "open_boards", _WHO_WATCHES, _BOARDS),
    ]
    if settings.teams:
        answers.append(ui.doing("7", "Shuffle teams", ui.seat.shuffle_teams))
        answers.append(letter("8", "Move a player", partial(_ask_whom, ui)))
    ui.ask("Set up a contest. A knockout has no teams or series.", [*answers, CANCEL])


def _setting(
    ui: UiState, key: str, label: str, field: str, question: str, values: Mapping[str, object]
) -> Control:
    series = ui.seat.room.series
    if series and not series.champion and field in ("knockout", "teams", "series"):
        question += "\nA change may start the table afresh."
    jobs = {name: partial(ui.seat.configure, **{field: to}) for name, to in values.items()}
    return ui.menu(key, label, question, jobs)


def _ask_whom(ui: UiState) -> None:
    seats = sorted(ui.seat.room.players, key=lambda seat: seat.name.casefold())
    ui.ask_which(
        "Move whom?",
        [(f"{plain(s.name).plain} (T{s.team})", partial(_ask_where, ui, s)) for s in seats],
    )


def _ask_where(ui: UiState, seat: Seat) -> None:
    answers = [
        ui.doing(str(team), f"Team {team}", partial(_move, ui, seat, team))
        for team in range(1, ui.seat.room.settings.teams + 1)
        if team != seat.team
    ]
    ui.ask(f"Move {seat.name} to which team?", [*answers, CANCEL])


async def _move(ui: UiState, seat: Seat, team: int) -> None:
    await ui.seat.set_team(seat.id, team)
    ui.note = f"{seat.name} is now in team {team}."
