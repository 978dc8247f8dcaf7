"""A room's settings: what a host asks for, and what everybody sees."""

from operator import not_
from typing import Annotated, Any, Literal

from pydantic import Field, PlainValidator, ValidationInfo, field_validator

from tripeaks_protocol.base import Model
from tripeaks_protocol.games import OPTIONS, GameName, Options
from tripeaks_protocol.series import NoSeries, SeriesFormat
from tripeaks_protocol.text import TitleOrBlank, clean_seed
from tripeaks_protocol.tri_peaks import TriPeaksOptions

OpenBoards = Literal["finishers", "everyone", "nobody"]
Scoring = Literal["time", "cards", "streak"]
Difficulty = Literal["any", "easy", "medium", "hard"]
Strength = Literal["casual", "skilled", "expert"]
DealKind = Literal["random", "winnable", "seed", "deck"]
MAX_PLAYERS = 64
TEAM_NAMES = ("Triangles", "Circles", "Squares", "Stars")
MAX_TEAMS = len(TEAM_NAMES)


def _read_seed(value: object) -> str:
    if isinstance(value, bool) or not isinstance(value, str | int):
        raise ValueError("should be a string or an integer")
    # Check the seed, but keep it as typed: cleaning it a second time could change it again.
    clean_seed(value)
    return str(value)


def _read_deck_text(value: object) -> str:
    if isinstance(value, list) and all(isinstance(card, str) for card in value):
        return "\n".join(value)
    if not isinstance(value, str):
        raise ValueError("should be a string or a list of strings")
    return value


def _read_options(value: object) -> dict[str, Any]:
    # Which fields are right depends on the room's game, so the server checks them later.
    if not isinstance(value, dict):
        raise ValueError("should be an object")
    return value


class RandomDeal(Model):
    """A fresh secret shuffle for each race, winnable or not."""

    kind: Literal["random"] = "random"


class WinnableDeal(Model):
    """A fresh secret deal for each race, proven to be winnable."""

    kind: Literal["winnable"] = "winnable"
    difficulty: Difficulty | None = None
    """How often a player who sees only face-up cards wins it. The default is the game's own."""


class SeedDeal(Model):
    """The deck that a seed shuffles to, in every race unless `once`."""

    kind: Literal["seed"] = "seed"
    seed: Annotated[str, PlainValidator(_read_seed, json_schema_input_type=str | int)]
    once: bool = False
    """For one race only, after which the room has fresh winnable deals. A race that is called
    off in its countdown does not count."""


class DeckDeal(Model):
    """These cards, in dealing order, in every race unless `once`."""

    kind: Literal["deck"] = "deck"
    deck: Annotated[str, PlainValidator(_read_deck_text, json_schema_input_type=str | list[str])]
    once: bool = False
    """For one race only, after which the room has fresh winnable deals. A race that is called
    off in its countdown does not count."""


DealChoice = Annotated[RandomDeal | WinnableDeal | SeedDeal | DeckDeal, Field(discriminator="kind")]
OptionsChoice = Annotated[
    dict[str, Any], PlainValidator(_read_options, json_schema_input_type=Options)
]


class SettingsChange(Model):
    """Settings to apply. What is left out keeps its value: in a new room, its default."""

    title: TitleOrBlank | None = None
    """Up to 60 characters. An empty one takes the title away."""
    game: GameName | None = None
    options: OptionsChoice | None = None
    """The game's own options. They replace the earlier ones as a whole."""
    scoring: Scoring | None = None
    free_draws: bool | None = None
    """On by default."""
    deal: DealChoice | None = None
    undo: bool | None = None
    undo_penalty_s: int | None = Field(default=None, ge=0, le=60)
    lag_credit: bool | None = None
    """On by default."""
    series: SeriesFormat | None = None
    knockout: bool | None = None
    teams: int | None = Field(default=None, ge=0, le=MAX_TEAMS)
    generated_names: bool | None = None
    auto_start: bool | None = None
    chat: bool | None = None
    open_boards: OpenBoards | None = None
    max_players: int | None = Field(default=None, ge=1, le=MAX_PLAYERS)
    countdown_s: int | None = Field(default=None, ge=0, le=60)
    time_limit_s: int | None = Field(default=None, ge=1, le=7200)
    finish_window_s: int | None = Field(default=None, ge=0, le=7200)


class DealSummary(Model):
    """All that a room tells of its deal. `seed` and `deck` mean that the host chose it."""

    kind: DealKind = "random"
    difficulty: Difficulty | None = None
    # Both are left out unless set, so that settings with a fresh deal can be sent back as they are.
    once: bool = Field(default=False, exclude_if=not_)
    """The host's seed or deck is for one race, and fresh winnable deals follow it."""
    choice: int = Field(default=0, exclude_if=not_)
    """For a seed or a deck, how many have been chosen in this room. It rises when the host
    chooses another, and tells nothing of the cards."""


class Settings(Model):
    """The settings in force."""

    title: str = ""
    """What a club or an event is called."""
    game: GameName = "tri_peaks"
    options: Options = TriPeaksOptions()
    scoring: Scoring = "time"
    free_draws: bool = False
    """With `streak` scoring: a draw costs nothing, and a win earns 5 for each draw left. So a
    score never falls, and stopping early never pays."""
    deal: DealSummary = DealSummary()
    undo: bool = False
    """Whether racers may undo. Only with `time` scoring."""
    undo_penalty_s: int = 5
    """What each undo adds to a racer's time."""
    lag_credit: bool = False
    """With `time` scoring: the time spent waiting to see a new card is taken off a racer's time,
    up to their socket's round trip, and at most 300 ms a card."""
    series: SeriesFormat = NoSeries()
    knockout: bool = False
    """Each race drops the last quarter, down to a final of two. It is a series of its own kind,
    so `series` is then `none`, and there are no teams."""
    teams: int = 0
    """How many teams the seats are split into: 2 to 4, or 0 for none."""
    generated_names: bool = False
    """Everyone in the room goes by a name like "Brave Otter", in place of their own."""
    auto_start: bool = True
    """Start when two or more racers are connected and all of them are ready."""
    chat: bool = True
    """Whether players may chat and send emotes."""
    open_boards: OpenBoards = "finishers"
    """Who may watch a racer's board live. With `everyone`, a race sets no record."""
    max_players: int = MAX_PLAYERS
    """How many seats the room has. By default, as many as any room can have."""
    countdown_s: int = 3
    time_limit_s: int = 300
    finish_window_s: int = 60
    """With `time` scoring, the race ends this long after the best winning time."""

    @field_validator("options", mode="before")
    @classmethod
    def _options_of_the_game(cls, value: object, info: ValidationInfo) -> object:
        game = info.data.get("game")
        # A nested validation does not inherit `extra`, so a caller repeats it in the context.
        extra = (info.context or {}).get("extra")
        return OPTIONS[game].model_validate(value, extra=extra) if game else value
