import csv
from functools import cache
from pathlib import Path
from random import Random

import pytest

from tests.support.decks import LADDER
from tests.support.variants import VARIANTS
from tripeaks_server.games.decks import read_deck
from tripeaks_server.games.interface import Slip
from tripeaks_server.games.slots.exact import Outlook, Reach
from tripeaks_server.games.slots.rules import DRAW, PLAYS, Slots
from tripeaks_server.games.tri_peaks import GAME

PUBLIC = Path(__file__).parents[3] / "shared" / "data"
PLAIN = VARIANTS["plain"]
each_variant = pytest.mark.parametrize("options", VARIANTS.values(), ids=VARIANTS)


def played(position, line):
    for move in line:
        position = position.after(move)
    return position


def brute_force(start):
    """The fewest cards that can be left, and the fewest moves that leave so few."""

    @cache
    def best(remaining, waste, stock):
        position = Slots(start.table, remaining, waste, stock)
        following = [position.after(move) for move in position.legal()]
        ends = [best(each.remaining, each.waste, each.stock) for each in following]
        return min([(position.cards_left, 0), *((left, moves + 1) for left, moves in ends)])

    return best(start.remaining, start.waste, start.stock)


@pytest.mark.outside_data
@pytest.mark.skipif(not PUBLIC.is_dir(), reason="the public decks are not beside the checkout")
def test_verdict_and_par_match_the_public_decks():
    decks = (PUBLIC / "public-decks.txt").read_text().splitlines()
    table = (PUBLIC / "public-decks-verdicts.tsv").read_text().splitlines()
    verdicts = list(csv.DictReader(table, delimiter="\t"))
    assert len(verdicts) == 300
    for text, verdict in zip(decks, verdicts, strict=True):
        deck = read_deck(text)
        study = GAME.study(deck, PLAIN, ())
        assert study.winnable == (verdict["solvable"] == "1"), verdict
        assert str(study.par or "") == verdict["shortest_steps"], verdict
        if study.winnable:
            assert played(GAME.lay_out(deck, PLAIN), study.line).cards_left == 0


@each_variant
def test_small_positions_match_brute_force(options):
    chance, verdicts = Random(1), set()
    for number in range(10):
        deal = GAME.build(options, "any", str(number))
        start = GAME.lay_out(deal.deck, options)
        outlook = Outlook(start.table)
        for _ in range(10):
            position = played(start, deal.line[: -chance.randint(1, 20)])
            for _ in range(chance.randrange(5)):
                if moves := position.legal():
                    position = position.after(chance.choice(moves))
            left, fewest_moves = brute_force(position)
            reach = Reach(position)
            assert reach.winnable == outlook.wins(position) == (left == 0)
            assert reach.most_cards == position.cards_left - left
            assert len(reach.line()) == fewest_moves
            assert played(position, reach.line()).cards_left == left
            verdicts.add(reach.winnable)
    assert verdicts == {True, False}


@each_variant
def test_a_slip_is_the_first_move_after_which_no_win_is_left(options):
    chance = Random(2)
    deal = GAME.build(options, "hard", "slips")
    start = GAME.lay_out(deal.deck, options)
    lines = []
    for _ in range(5):
        line = list(deal.line[: chance.randrange(15)])
        while moves := played(start, line).legal():
            line.append(chance.choice(moves))
        lines.append(tuple(line))
    *slips, none = GAME.study(deal.deck, options, [*lines, deal.line]).slips
    assert none is None
    for line, slip in zip(lines, slips, strict=True):
        before = played(start, line[: slip.index])
        assert not Reach(before.after(line[slip.index])).winnable
        assert Reach(before.after(slip.better)).winnable
        assert slip.card is None or slip.card in before.visible()["slots"]


def test_a_slip_names_the_card_to_play_and_an_unfinished_line_has_none():
    options = VARIANTS["both"]
    deal = GAME.build(options, "any", "named")
    slip, unfinished = GAME.study(deal.deck, options, [(DRAW,) * 12, deal.line[:9]]).slips
    assert slip == Slip(slip.index, PLAYS[slip.better.slot], deal.deck[slip.better.slot])
    assert unfinished is None


def test_a_deal_that_was_never_winnable_has_no_slip():
    options = VARIANTS["both"]
    study = GAME.study(tuple(LADDER), options, [(DRAW,)])
    assert (study.winnable, study.par, study.line, study.slips) == (False, None, None, (None,))
    assert study.most_cards == 39 - brute_force(GAME.lay_out(tuple(LADDER), options))[0]
