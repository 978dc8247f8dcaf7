"""Triple Scorpion in the terminal. A spot is a pile, and a card's index in it."""

from rich.console import RenderableType
from rich.style import Style
from rich.text import Text

from tripeaks_client.prediction.cards import RANKS, rank_gap
from tripeaks_client.terminal import drawing
from tripeaks_client.terminal.drawing import Space, card_name
from tripeaks_client.terminal.games.base import (
    RANK_KEYS,
    Counts,
    Game,
    GameView,
    Illegal,
    Panel,
    Spot,
)
from tripeaks_client.terminal.words import counted
from tripeaks_protocol.base import FACE_DOWN
from tripeaks_protocol.settings import Scoring, Settings
from tripeaks_protocol.triple_scorpion import Shift, TripleScorpionBoard, TripleScorpionOptions

_ALL_LINKS = 156
_PILE_WIDTH = 4
_SCROLLS = {"pageup": -8, "pagedown": 8, "wheel_up": -2, "wheel_down": 2}
# A pile that runs off the bottom keeps two rows, to count what is cut and to show its end.
_FOOT = 2


class TripleScorpionView(GameView[TripleScorpionBoard]):
    keys = (("", "←↑↓→", "Go"), ("", "A 2-9 0 J Q K", "Find a rank"), ("enter", "Enter", "Move"))
    move_keys = frozenset({"enter"})

    def __init__(self) -> None:
        self._cursor: Spot | None = None
        self._target: int | None = None
        """While a card with several places to go is held, the pile that Enter would choose."""
        self._scroll = 0
        self._follows_cursor = True

    def press(self, board: TripleScorpionBoard, key: str) -> Shift | None:
        cursor, places = self._cursor_on(board), self._places(board)
        self._follows_cursor = key not in _SCROLLS
        if key in _SCROLLS:
            self._scroll += _SCROLLS[key]
        elif self._target in places and key in ("left", "right"):
            step = -1 if key == "left" else 1
            self._target = places[(places.index(self._target) + step) % len(places)]
        elif key == "enter" and cursor and self._target in places:
            return self._shift(cursor, self._target)
        elif key == "enter" and cursor:
            return self._lift(board, cursor)
        else:
            self._target = None
            if key in RANK_KEYS:
                self._cursor = _next_of_rank(board, RANK_KEYS[key], cursor)
            elif key in ("left", "right", "up", "down", "enter"):
                self._cursor = _beside(board, cursor, key)
        return None

    def click(self, board: TripleScorpionBoard, spot: Spot) -> Shift | None:
        (pile, index), held = spot, self._cursor_on(board)
        if held and pile in self._places(board):
            return self._shift(held, pile)
        is_put_down = self._target is not None and spot == held
        self._target = None
        if is_put_down or not 0 <= index < len(board.piles[pile]):
            return None
        self._follows_cursor = False
        return self._lift(board, spot)

    def advice(self, board: TripleScorpionBoard) -> str:
        if (cursor := self._cursor_on(board)) and (places := self._places(board)):
            piles = " or ".join(str(pile + 1) for pile in places)
            name = card_name(_card_at(board, cursor))
            return f"{name} can go to pile {piles}: click one, or ←→ and Enter. Esc puts it down."
        if board.dead_end:
            if board.can_link:
                return "This board can't be cleared, but links decide your rank: look for more."
            return "Dead end: no line of moves turns a card or makes a link. X resigns."
        return "" if board.n else "Move a card onto the next higher card of its suit."

    def draw(self, board: TripleScorpionBoard, panel: Panel, space: Space) -> RenderableType:
        height, cursor, places = space.height - 1, self._cursor_on(board), self._places(board)
        self._settle_scroll(board, cursor, height)
        columns = [
            [self._heading(pile, places), *self._column(board, pile, cursor, height)]
            for pile in range(len(board.piles))
        ]
        width = len(board.piles) * _PILE_WIDTH + 1
        piles = Text("\n").join(Text.assemble(" ", *row) for row in zip(*columns, strict=True))
        page = drawing.grid(width, None, gap=0)
        page.add_row(piles, panel(Space(space.width - width, space.height)))
        return page

    def _lift(self, board: TripleScorpionBoard, spot: Spot) -> Shift | None:
        if _card_at(board, spot) == FACE_DOWN:
            raise Illegal("That card is still covered.")
        self._cursor = spot
        places = _places_for(board, spot)
        if not places:
            raise Illegal(_why_not(_card_at(board, spot), spot))
        # One empty pile is as good as another.
        if len(places) == 1 or not any(board.piles[pile] for pile in places):
            return self._shift(spot, places[0])
        self._target = places[0]
        return None

    def _shift(self, spot: Spot, to: int) -> Shift:
        self._target = None
        return Shift(pile=spot[0], index=spot[1], to=to)

    def _places(self, board: TripleScorpionBoard) -> list[int]:
        """Where the held card can go. An undo or another window may have ended the hold."""
        places = _places_for(board, self._cursor) if self._cursor else []
        return places if self._target in places else []

    def _cursor_on(self, board: TripleScorpionBoard) -> Spot | None:
        """The cursor's card or, once that has gone, the nearest."""
        return self._cursor and _nearest(_face_up(board), *self._cursor)

    def _settle_scroll(self, board: TripleScorpionBoard, cursor: Spot | None, height: int) -> None:
        if cursor and self._follows_cursor:
            row = _row_of(board, cursor)
            self._scroll = max(min(self._scroll, row - 1), row + _FOOT + 1 - height)
        longest = max(len(_indexes(pile)) for pile in board.piles)
        self._scroll = max(0, min(self._scroll, longest - height))

    def _heading(self, pile: int, places: list[int]) -> Text:
        mark = "▼" if pile == self._target and places else "▽" if pile in places else ""
        style = Style.parse(drawing.LOUD if mark else drawing.QUIET)
        return Text.assemble((f"{mark}{pile + 1} ".rjust(_PILE_WIDTH), style + _spot(pile, -1)))

    def _column(
        self, board: TripleScorpionBoard, pile: int, cursor: Spot | None, height: int
    ) -> list[Text]:
        cells = [_cell(board, (pile, index), cursor) for index in _indexes(board.piles[pile])]
        if not cells:
            cells = [Text.assemble(("[ ] ", Style.parse(drawing.QUIET) + _spot(pile, -1)))]
        # A pile scrolls only as far as it must, so that its end never leaves the screen.
        above = max(0, min(self._scroll, len(cells) - height))
        cells = cells[above:]
        if above:
            cells[0] = _more(f"↑{above + 1}", "pageup")
        if (below := len(cells) - height) > 0:
            cells[height - _FOOT :] = [_more(f"↓{below + 1}", "pagedown"), cells[-1]]
        blank = Text.assemble((" " * _PILE_WIDTH, _spot(pile, -1)))
        return cells + [blank] * (height - len(cells))


class TripleScorpion(Game[TripleScorpionBoard, TripleScorpionOptions]):
    title = "Triple Scorpion"
    how_to_play = (
        "Move any face-up card, with all that lies on it, onto the next higher card of its suit. "
        "A run from King to Ace leaves."
    )
    bots = ("skilled",)
    presets = (("14 piles", TripleScorpionOptions()), ("13 piles", TripleScorpionOptions(piles=13)))

    def view(self) -> TripleScorpionView:
        return TripleScorpionView()

    def goal(self, settings: Settings) -> str:
        return "The most links win"

    def option_sentences(self, options: TripleScorpionOptions) -> list[str]:
        return [f"There are {options.piles} piles."]

    def figure(self, counts: Counts, scoring: Scoring) -> str:
        return counted(counts.score + _ALL_LINKS, "link")

    def share_done(self, counts: Counts, options: TripleScorpionOptions) -> float:
        return 1 + counts.score / _ALL_LINKS


def _spot(pile: int, index: int) -> Style:
    return drawing.on_click(spot=(pile, index))


def _more(text: str, key: str) -> Text:
    return Text.assemble((f"{text:>3} ", Style.parse(drawing.GOLD) + drawing.on_click(key=key)))


def _cell(board: TripleScorpionBoard, spot: Spot, cursor: Spot | None) -> Text:
    card = _card_at(board, spot)
    if card == FACE_DOWN:
        face, style = f"░{board.piles[spot[0]].count(FACE_DOWN)}░", drawing.CARD_BACK
    else:
        face = card_name(card).rjust(3)
        style = drawing.card_style(card, is_chosen=spot == cursor)
    mark = _neighbour_mark(card, _card_at(board, cursor)) if cursor else " "
    cell = Text.assemble((face, style), ("◀" if spot == cursor else mark, drawing.GOLD))
    cell.stylize(_spot(*spot))
    return cell


def _neighbour_mark(card: str, chosen: str) -> str:
    """+ for the card one above the chosen card in its suit, and - for the one below."""
    step = rank_gap(card, chosen) if card[1] == chosen[1] and card != chosen else 0
    return {1: "+", -1: "-"}.get(step, " ")


def _card_at(board: TripleScorpionBoard, spot: Spot) -> str:
    return board.piles[spot[0]][spot[1]]


def _indexes(pile: list[str]) -> range:
    """The cards that get a row: the face-down ones share one."""
    return range(max(0, pile.count(FACE_DOWN) - 1), len(pile))


def _row_of(board: TripleScorpionBoard, spot: Spot) -> int:
    return spot[1] - _indexes(board.piles[spot[0]]).start


def _face_up(board: TripleScorpionBoard) -> list[Spot]:
    """It includes cards that are about to turn, so that the cursor does not jump when they do."""
    return [
        (pile, index)
        for pile, cards in enumerate(board.piles)
        for index, card in enumerate(cards)
        if card != FACE_DOWN or index == len(cards) - 1
    ]


def _nearest(spots: list[Spot], pile: int, index: int) -> Spot | None:
    return min(spots, key=lambda spot: (abs(spot[0] - pile), abs(spot[1] - index)), default=None)


def _beside(board: TripleScorpionBoard, cursor: Spot | None, key: str) -> Spot | None:
    spots = _face_up(board)
    if cursor is None:
        return spots[0]
    pile, index = cursor
    if key in ("up", "down"):
        return _nearest(spots, pile, index + (-1 if key == "up" else 1))
    piles = [number for number, cards in enumerate(board.piles) if cards]
    pile = piles[(piles.index(pile) + (-1 if key == "left" else 1)) % len(piles)]
    return _nearest(spots, pile, _row_of(board, cursor) + _indexes(board.piles[pile]).start)


def _next_of_rank(board: TripleScorpionBoard, rank: str, cursor: Spot | None) -> Spot:
    spots = [spot for spot in _face_up(board) if _card_at(board, spot)[0] == rank]
    if not spots:
        raise Illegal.no_such(rank)
    spots.sort(key=lambda spot: not _places_for(board, spot))
    return spots[(spots.index(cursor) + 1) % len(spots) if cursor in spots else 0]


def _places_for(board: TripleScorpionBoard, spot: Spot) -> list[int]:
    shifts = (move for move in board.legal if isinstance(move, Shift))
    return sorted(move.to for move in shifts if (move.pile, move.index) == spot)


def _why_not(card: str, spot: Spot) -> str:
    if card[0] != "K":
        wanted = card_name(RANKS[RANKS.index(card[0]) + 1] + card[1])
        return f"{card_name(card)} can't move: no other pile ends in {wanted}."
    return "A King moves only to an empty pile." if spot[1] else "That King already starts a pile."
