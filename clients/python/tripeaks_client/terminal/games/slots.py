"""Any game of slots, a waste and a stock, drawn from the places of its slots."""

from collections.abc import Mapping
from itertools import groupby
from operator import itemgetter
from typing import Any

from rich.align import Align
from rich.console import Group, RenderableType
from rich.style import Style
from rich.text import Text

from tripeaks_client.prediction.slots import SlotRules, are_neighbours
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
    V,
)
from tripeaks_protocol.base import FACE_DOWN
from tripeaks_protocol.replays import Replay, RunAnalysis
from tripeaks_protocol.settings import Scoring, Settings
from tripeaks_protocol.tri_peaks import Draw, Play, SlotsBoard

_HALF_CARD = 3
_ROW_STEP = 2
_CARD_HEIGHT = 4
_CARD_WIDTH = 5
_STOCK_WIDTH = 30
_COVERED = "That card is still covered."


class SlotGame(Game[SlotsBoard, V]):
    bots = ("casual", "skilled", "expert")
    rules: SlotRules[V]
    why_neighbours_clash: str
    """Why a card one rank from the waste's top may still be refused."""

    def cards_dealt(self, options: V) -> int:
        """How many cards the slots hold at the start."""
        return len(self.rules.places)

    def view(self) -> "SlotView":
        return SlotView(self)

    def goal(self, settings: Settings) -> str:
        return "The most cards win"

    def figure(self, counts: Counts, scoring: Scoring) -> str:
        return f"{counts.score} pts" if scoring == "streak" else f"{counts.cards_left} left"

    def share_done(self, counts: Counts, options: V) -> float:
        return 1 - counts.cards_left / self.cards_dealt(options)

    def explain_loss(
        self, verdict: RunAnalysis, replay: Replay | None, boards: Mapping[int, SlotsBoard]
    ) -> str:
        n, instead = verdict.lost_at or 0, ""
        if replay:
            move = replay.runs[0].moves[n - 1].move
            instead = _instead(replay.deck[move.slot] if isinstance(move, Play) else None)
        elif (before := boards.get(n - 1)) and (after := boards.get(n)):
            instead = _instead(after.waste if after.cards_left < before.cards_left else None)
        better = f"the {card_name(verdict.better_card)}" if verdict.better_card else "a draw"
        return f"Move {n} lost it: {instead}{better} kept the win alive."


class SlotView(GameView[SlotsBoard]):
    keys = (("", "A 2-9 0 J Q K", "Play that rank"), ("d", "D", "Draw"), ("", "←→ Enter", "Pick"))
    draw_keys = frozenset({"d", "space"})
    move_keys = frozenset({*draw_keys, *RANK_KEYS, "enter"})

    def __init__(self, game: SlotGame[Any]) -> None:
        self._game = game
        self._rules = game.rules
        self._width = max(x for x, _ in game.rules.places) * _HALF_CARD + _CARD_WIDTH
        self._cursor: int | None = None

    def press(self, board: SlotsBoard, key: str) -> Play | Draw | None:
        slots, cursor = self._rules.uncovered(board.slots), self._cursor_on(board)
        if key in self.draw_keys:
            if not board.stock:
                raise Illegal("There are no cards left to draw.")
            return Draw()
        if key in RANK_KEYS:
            return self._play_rank(board, RANK_KEYS[key])
        if key == "enter" and cursor is not None:
            return self._play(board, cursor)
        if key in ("left", "right", "enter"):
            step = -1 if key == "left" else 1
            place = min(step, 0) if cursor is None else slots.index(cursor) + step
            self._cursor = slots[place % len(slots)]
        return None

    def click(self, board: SlotsBoard, spot: Spot) -> Play | None:
        slot = self._rules.places.index(spot)
        return self._play(board, slot) if board.slots[slot] else None

    def advice(self, board: SlotsBoard) -> str:
        return "" if board.n else "Play a card one higher or one lower than the waste, or draw."

    def draw(self, board: SlotsBoard, panel: Panel, space: Space) -> RenderableType:
        left = Space(space.width - _STOCK_WIDTH, space.height - self._height(board))
        below = drawing.grid(_STOCK_WIDTH, None, gap=0)
        below.add_row(_stock_and_waste(board), panel(left))
        return Group(Align.center(self._layout(board), width=self._width), below)

    def _play_rank(self, board: SlotsBoard, rank: str) -> Play:
        """Of several cards of the rank: one that fits, then the cursor's, then the leftmost."""
        slots = [s for s in self._rules.uncovered(board.slots) if _has_rank(board.slots[s], rank)]
        if not slots:
            is_showing = any(_has_rank(card, rank) for card in board.slots)
            raise Illegal(_COVERED) if is_showing else Illegal.no_such(rank)
        cursor = self._cursor_on(board)
        best = max(slots, key=lambda slot: (Play(slot=slot) in board.legal, slot == cursor))
        return self._play(board, best)

    def _play(self, board: SlotsBoard, slot: int) -> Play:
        if Play(slot=slot) in board.legal:
            return Play(slot=slot)
        card = board.slots[slot] or FACE_DOWN
        if FACE_DOWN in (card, board.waste) or slot not in self._rules.uncovered(board.slots):
            raise Illegal(_COVERED)
        why = "pick a card one higher or one lower"
        if are_neighbours(card, board.waste):
            why = self._game.why_neighbours_clash
        raise Illegal(f"{card_name(card)} can't go on {card_name(board.waste)}: {why}.")

    def _height(self, board: SlotsBoard) -> int:
        _, last_row = self._rules.places[len(board.slots) - 1]
        return 1 + last_row * _ROW_STEP + _CARD_HEIGHT

    def _cursor_on(self, board: SlotsBoard) -> int | None:
        """The cursor's card or, once that has gone, the nearest."""
        if self._cursor is None:
            return None
        x, _ = self._rules.places[self._cursor]
        return min(
            self._rules.uncovered(board.slots),
            key=lambda slot: abs(self._rules.places[slot][0] - x),
            default=None,
        )

    def _layout(self, board: SlotsBoard) -> Text:
        cells = [[(" ", Style())] * self._width for _ in range(self._height(board))]
        cursor = self._cursor_on(board)
        for slot, card in enumerate(board.slots):
            if card:
                x, row = self._rules.places[slot]
                lines, style = _card(card, is_chosen=slot == cursor)
                style += drawing.on_click(spot=(x, row))
                for y, line in enumerate(lines, 1 + row * _ROW_STEP):
                    left = x * _HALF_CARD
                    cells[y][left : left + len(line)] = [(each, style) for each in line]
        return Text("\n").join(map(_in_runs, cells))


def _in_runs(cells: list[tuple[str, Style]]) -> Text:
    """One span for each run of a style, since every span adds to the cost of a frame."""
    runs = groupby(cells, key=itemgetter(1))
    return Text.assemble(*(("".join(map(itemgetter(0), run)), style) for style, run in runs))


def _has_rank(card: str | None, rank: str) -> bool:
    return card is not None and card[0] == rank


def _instead(played: str | None) -> str:
    return f"you played the {card_name(played)}, but " if played else "you drew, but "


def _card(card: str, *, is_chosen: bool = False) -> tuple[list[str], Style]:
    if card == FACE_DOWN:
        return ["╭───╮", "│░░░│", "│░░░│", "╰───╯"], Style.parse(drawing.CARD_BACK)
    name = card_name(card)
    top, side, bottom = ("╔═══╗", "║", "╚═══╝") if is_chosen else ("╭───╮", "│", "╰───╯")
    lines = [top, f"{side}{name:3}{side}", f"{side}{name[-1]:>3}{side}", bottom]
    return lines, Style.parse(drawing.card_style(card, is_chosen=is_chosen))


def _stock_and_waste(board: SlotsBoard) -> Text:
    back, back_style = _card(FACE_DOWN)
    if not board.stock:
        back, back_style = [line.replace("░", " ") for line in back], Style.parse(drawing.FRAME)
    face, face_style = _card(board.waste)
    back_style += drawing.on_click(key="d")
    lines = [
        Text.assemble(" " * 8, (stock, back_style), " " * 4, (waste, face_style))
        for stock, waste in zip(back, face, strict=True)
    ]
    labels = Text(f"{board.stock:>6} to draw   Waste", drawing.QUIET)
    streak = Text(f"{'':11}Streak {board.streak}" if board.streak > 1 else "", drawing.GOLD)
    return Text("\n").join([Text(), *lines, labels, streak])
