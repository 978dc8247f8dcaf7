"""Applying a host's choices to a room's settings."""

from dataclasses import dataclass, field
from typing import Any

from pydantic import TypeAdapter

from tripeaks_protocol.games import OPTIONS, GameName, Options
from tripeaks_protocol.reading import read
from tripeaks_protocol.refusal import Refusal
from tripeaks_protocol.series import NoSeries
from tripeaks_protocol.settings import (
    DealChoice,
    DealSummary,
    DeckDeal,
    RandomDeal,
    SeedDeal,
    Settings,
    SettingsChange,
    WinnableDeal,
)
from tripeaks_protocol.text import clean_seed
from tripeaks_server.games.catalog import GAMES
from tripeaks_server.games.decks import DeckError, read_deck
from tripeaks_server.games.interface import Game

_OPTION_READERS: dict[GameName, TypeAdapter[Options]] = {
    game: TypeAdapter(model) for game, model in OPTIONS.items()
}
_ROOM_ONLY = {"title", "auto_start", "chat", "max_players"}


@dataclass(frozen=True, slots=True)
class Setup:
    """A room's settings, and the secret part of them: the host's seed or deck."""

    settings: Settings = field(default_factory=lambda: Settings(free_draws=True, lag_credit=True))
    deal: DealChoice = field(default_factory=WinnableDeal)
    choices: int = 0
    """How many seeds and decks have been chosen in the room."""

    def same_rules_as(self, other: "Setup") -> bool:
        """Whether a race would be the same under both."""
        rules = (setup.settings.model_dump(exclude=_ROOM_ONLY) for setup in (self, other))
        return self.deal == other.deal and next(rules) == next(rules)


def changed(setup: Setup, change: SettingsChange) -> Setup:
    asked = {
        name: value for name, value in change if value is not None and name in Settings.model_fields
    }
    name = change.game or setup.settings.game
    game = GAMES[name]
    values = {**dict(setup.settings), "deal": setup.deal}
    if name != setup.settings.game:
        values |= _fresh_for(name, setup)
    values |= asked
    if change.options is not None:
        values["options"] = read(_OPTION_READERS[name], change.options, within="options")

    if values["scoring"] not in game.scorings:
        raise Refusal("no_such_scoring", game=game.title, scoring=values["scoring"])
    if values["scoring"] != "time":
        if change.undo:
            raise Refusal("undo_needs_time")
        values["undo"] = False

    values |= _with_one_contest(change)
    deal = _checked(values["deal"], game)
    is_new_choice = _chosen_cards(deal) not in (None, _chosen_cards(setup.deal))
    choices = setup.choices + is_new_choice
    values["deal"] = _summary(deal, choices)
    return Setup(Settings(**values), deal, choices)


def after_race(setup: Setup, raced: Settings) -> Setup:
    """Goes back to fresh deals, if the race used up a seed or deck that was for one race."""
    # An attempt's settings describe its challenge's deal, but its room has no seed to use up.
    if raced.deal.once and isinstance(setup.deal, SeedDeal | DeckDeal):
        return changed(setup, SettingsChange(deal=_fresh_deal(GAMES[setup.settings.game])))
    return setup


def _with_one_contest(change: SettingsChange) -> dict[str, Any]:
    """A knockout displaces a series and teams, and either of those displaces a knockout."""
    if change.teams == 1:
        raise Refusal("one_team")
    asks_for_other = bool(change.teams) or change.series not in (None, NoSeries())
    if change.knockout and asks_for_other:
        raise Refusal("knockout_stands_alone")
    if change.knockout:
        return {"series": NoSeries(), "teams": 0}
    return {"knockout": False} if asks_for_other else {}


def _summary(deal: DealChoice, choices: int) -> DealSummary:
    return DealSummary(
        kind=deal.kind,
        difficulty=deal.difficulty if isinstance(deal, WinnableDeal) else None,
        once=isinstance(deal, SeedDeal | DeckDeal) and deal.once,
        choice=choices if _chosen_cards(deal) else 0,
    )


def _chosen_cards(deal: DealChoice) -> tuple[str, str] | None:
    """What tells one seed or deck from another, however it was typed."""
    if isinstance(deal, SeedDeal):
        return deal.kind, clean_seed(deal.seed)
    return (deal.kind, deal.deck) if isinstance(deal, DeckDeal) else None


def _fresh_for(name: GameName, setup: Setup) -> dict[str, Any]:
    """Replaces the settings that made sense only for the room's last game."""
    game = GAMES[name]
    fresh: dict[str, Any] = {"options": OPTIONS[name](), "time_limit_s": game.time_limit_s}
    if setup.settings.scoring not in game.scorings:
        fresh["scoring"] = game.scorings[0]
    if setup.deal.kind in ("deck", "winnable"):
        fresh["deal"] = _fresh_deal(game)
    return fresh


def _fresh_deal(game: Game) -> DealChoice:
    return WinnableDeal() if game.difficulties else RandomDeal()


def _checked(deal: DealChoice, game: Game) -> DealChoice:
    if isinstance(deal, WinnableDeal):
        if not game.difficulties:
            raise Refusal("no_winnable_deals", game=game.title)
        if deal.difficulty not in (None, *game.difficulties):
            raise Refusal(
                "no_such_difficulty", game=game.title, offered=", ".join(game.difficulties)
            )
        return WinnableDeal(difficulty=deal.difficulty or game.difficulties[0])
    if not isinstance(deal, DeckDeal):
        return deal
    try:
        return DeckDeal(deck=" ".join(read_deck(deal.deck, game.packs)), once=deal.once)
    except DeckError as error:
        why = f"deal.deck: {error}"
        raise Refusal(error.reason, message=why, field="deal.deck", **error.params) from None
