import subprocess
import sys
from functools import reduce
from random import Random
from statistics import fmean

import pytest

from tests.support.variants import VARIANTS
from tripeaks_protocol.settings import Settings
from tripeaks_protocol.tri_peaks import Play
from tripeaks_server.domain.race import views
from tripeaks_server.domain.race.board import Board
from tripeaks_server.games.decks import check_deck
from tripeaks_server.games.shuffle import shuffled
from tripeaks_server.games.slots.difficulty import SimplePlayer, band_of
from tripeaks_server.games.slots.rules import DRAW
from tripeaks_server.games.tri_peaks import GAME, variant_of
from tripeaks_server.offline import Game

PLAIN = VARIANTS["plain"]
each_variant = pytest.mark.parametrize("options", VARIANTS.values(), ids=VARIANTS)


def after(deal, options, moves=None, **settings):
    start = Board.dealt(Settings(options=options, **settings), check_deck(deal.deck))
    return reduce(Board.after, deal.line[:moves], start)


def wins(policy, deck, options):
    return Game.of_deck(deck, Settings(options=options)).play(policy).board.status == "won"


def bot_win_rate(strength, decks, options):
    chance, bot = Random(1), GAME.bots[strength]
    return fmean(wins(bot.new_policy(options, chance), deck, options) for deck in decks)


@each_variant
def test_built_deals_are_real_games_won_by_their_lines_and_never_repeat(options):
    chance = Random(1)
    deals = [GAME.build(options, GAME.difficulties[n % 4], str(n)) for n in range(200)]
    assert all(after(deal, options).status == "won" for deal in deals)
    assert len({deal.deck for deal in deals}) == 200
    assert fmean(len(deal.line) for deal in deals) > 42
    assert sum(wins(lambda b: chance.choice(b.legal), deal.deck, options) for deal in deals) < 5


@each_variant
@pytest.mark.parametrize("difficulty", GAME.difficulties)
def test_a_found_deal_is_won_by_its_line_and_lies_in_its_band(options, difficulty):
    deal = GAME.find(options, difficulty, "a secret")
    assert after(deal, options).status == "won"
    assert deal.seed is None or shuffled(deal.seed) == deal.deck
    rate = SimplePlayer(GAME.lay_out(deal.deck, options).table, Random(1)).win_rate(2000)
    assert band_of(variant_of(options), difficulty).miss(rate) < 0.02


@pytest.mark.parametrize("make", [GAME.build, GAME.find])
def test_a_deal_depends_on_all_of_its_secret_and_on_nothing_else(make):
    secrets = ["0" * 32, "0" * 32, "1" + "0" * 31, "0" * 31 + "1"]
    decks = [make(PLAIN, "any", secret).deck for secret in secrets]
    assert decks[0] == decks[1]
    assert len(set(decks)) == 3


@each_variant
def test_the_simple_player_wins_as_often_as_one_who_plays_by_the_real_rules(options):
    chance = Random(1)
    deck = GAME.find(options, "medium", "a secret").deck

    def simple(board):
        return chance.choice([move for move in board.legal if isinstance(move, Play)] or [DRAW])

    rate = SimplePlayer(GAME.lay_out(deck, options).table, chance).win_rate(2000)
    assert fmean(wins(simple, deck, options) for _ in range(300)) == pytest.approx(rate, abs=0.08)


def test_a_policy_that_had_no_part_in_the_rating_wins_more_on_easy_than_on_hard():
    easy, hard = (
        [GAME.find(PLAIN, difficulty, str(n)).deck for n in range(20)]
        for difficulty in ("easy", "hard")
    )
    assert bot_win_rate("expert", easy, PLAIN) > bot_win_rate("expert", hard, PLAIN) + 0.2


def test_each_bot_wins_clearly_more_than_the_one_before():
    decks = [shuffled(seed) for seed in range(300)]
    casual, skilled, expert = (bot_win_rate(strength, decks, PLAIN) for strength in GAME.bots)
    assert casual + 0.05 < skilled < expert - 0.05


@each_variant
@pytest.mark.parametrize("strength", GAME.bots)
def test_a_fresh_bot_gives_a_legal_move_on_any_board_and_never_undoes(options, strength):
    deal = GAME.build(options, "any", "hints")
    for moves in range(len(deal.line)):
        board = after(deal, options, moves, undo=True)
        policy = GAME.bots[strength].new_policy(options, Random(moves))
        assert policy(views.board("race", board)) in board.position.legal()


def test_building_a_deal_does_not_import_numpy():
    code = """
import sys
from tripeaks_protocol.tri_peaks import TriPeaksOptions
from tripeaks_server.games.tri_peaks import GAME
GAME.build(TriPeaksOptions(), "easy", "secret")
sys.exit("numpy" in sys.modules)
"""
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
