"""A games night: what guests are told, series, and a bad connection."""

import re
from pathlib import Path

import pytest

from tests.support.decks import LADDER_DEAL, LADDER_WIN
from tests.support.proxy import Proxy
from tests.support.scorpion import drawn, on_the_wire
from tests.support.table import start
from tests.support.terminal import CLIMB_KEYS
from tripeaks_client import terminal
from tripeaks_client.terminal import pulse, rules, words
from tripeaks_client.terminal.games import GAMES
from tripeaks_client.terminal.keyboard import Keyboard
from tripeaks_client.terminal.look import plain
from tripeaks_protocol.settings import Settings


async def test_a_guest_is_told_what_changed_and_who_has_gone(play, table):
    host, other = await table.room(2)
    async with play(room=host.code) as tess:
        await host.do("configure", settings={"undo": True, "time_limit_s": 120})
        await host.do("head_start", player=host.id, seconds=10)
        await other.post("leave")
        await tess.sees(
            "The host changed the time limit, undo", "»within", "10 s ahead", "Player B left."
        )
        tess.type("к")
        await tess.sees("✓ Ready")
        assert "changed" not in "".join(tess.lines)
        await host.do("configure", settings={"countdown_s": 60})
        await host.do("start")
        await tess.reads("Starting in", "within 2 minutes.")


async def test_a_guest_is_told_of_another_seed_and_that_it_is_for_one_race(play, table):
    [host] = await table.room(1, deal={"kind": "seed", "seed": "one", "once": True})
    async with play(room=host.code) as tess:
        await tess.reads("The host chose a seed: it is for one race")
        await host.do("configure", settings={"deal": {"kind": "seed", "seed": "two", "once": True}})
        await tess.reads("The host changed the deal", "a seed (choice 2)")
        await start(host)
        await tess.sees("23 to draw")
        await host.do("end_race", race=host.race)
        await tess.reads("deal is fresh")
        assert "changed" not in "".join(tess.lines)


@pytest.mark.parametrize(
    "change",
    [
        {"options": {"extra_row": True}},
        {"scoring": "cards"},
        {"deal": {"kind": "seed"}},
        {"undo": True},
        {"lag_credit": True},
        {"series": {"kind": "first_to", "wins": 2}},
        {"knockout": True},
        {"teams": 2},
        {"generated_names": True},
        {"auto_start": False},
        {"chat": False},
        {"max_players": 3},
        {"countdown_s": 9},
        {"finish_window_s": 0},
    ],
)
def test_every_setting_has_a_topic(change):
    assert rules.changed(Settings(), Settings(**change))


async def test_a_series_shows_its_play_off_and_champion_and_a_chat_line_survives(play, table):
    series = {"kind": "first_to", "wins": 1}
    [host] = await table.room(1, deal=LADDER_DEAL, scoring="cards", series=series)
    async with play(room=host.code) as tess:
        tess.type("c", *"good lu")
        await tess.sees("Say: good lu")
        for moves, verdict in (
            ([], "Play-off: 2 share the lead"),
            (LADDER_WIN[:1], "Player A is the champion!"),
        ):
            await start(host)
            await tess.sees("23 to draw", "Chat (line kept)")
            await host.move(*moves)
            await host.resign()
            tess.type("x", "y")
            await tess.sees(verdict, "Last race:")
        await tess.sees("Series: 2 races", "2 wins")
        tess.type("c", *"ck", "enter")
        await tess.sees("Tess: good luck")


async def test_a_host_who_watches_starts_the_race_and_a_refused_bot_adds_nothing(play):
    async with play() as tess:
        tess.type("w", *"b1" * 8)
        await tess.reads("✗ A room holds at most 7 bots.", "Players: 8 of 8", "the host says so")
        assert not tess.seat.room.settings.auto_start
        await tess.until(lambda: re.search(r"and \d more", "".join(tess.lines)))
        tess.type("m")
        await tess.until(lambda: "".join(tess.lines).count("(bot)") == 7)
        tess.type("escape", "w")
        await tess.until(lambda: tess.seat.room.settings.auto_start)


async def test_a_silent_drop_is_told_and_burns_no_cards(play, table, server, monkeypatch):
    [host] = await table.room(1, deal=LADDER_DEAL)
    with Proxy(server.url) as proxy:
        async with play(room=host.code, url=proxy.url) as tess:
            await start(host)
            await tess.sees("23 to draw")
            monkeypatch.setattr(pulse, "_PATIENCE_S", 0)
            proxy.hold(b'"ack"')
            tess.type(*"d" * 7)
            await tess.sees("Waiting: 1 move. Further draws are ignored.", "not answering")
            assert "did not confirm your last move" in tess.app.parting_words()
            monkeypatch.undo()
            proxy.release()
            await tess.sees("22 to draw")
            tess.type("x", "y")
            await tess.sees("You resigned.")
            assert (tess.seat.board.n, tess.app.parting_words()) == (1, "")


async def test_moves_that_the_end_overtakes_are_told(play, table, server):
    [host] = await table.room(1, deal=LADDER_DEAL)
    with Proxy(server.url) as proxy:
        async with play(room=host.code, url=proxy.url) as tess:
            await start(host)
            await tess.sees("23 to draw")
            proxy.mute()
            tess.type(*CLIMB_KEYS[:3], "left")
            await tess.until(lambda: tess.app.desk.unconfirmed_moves == 3)
            await host.do("end_race", race=host.race)
            await host.results()
            proxy.drop()
            await tess.sees("The race ended before your last 3 moves reached the server.")


async def test_being_signed_out_in_a_room_is_told(play):
    async with play() as tess:
        await tess.app.desk.visit.client.sign_out()
        await tess.until(lambda: tess.app.return_value)
    assert "has been signed out" in str(tess.app.return_value)


@pytest.mark.parametrize(
    ("position", "may_resign"),
    [
        ("[2C] 9H 8H | 9H", True),
        ("[2C] 4S 8H | 9H", False),
        pytest.param("[2C] 9H 8H | 9H | KD 8H 3C", False, id="a twin takes the free place"),
        pytest.param("[2C] 4S 9H 8H | 5D 9H", True, id="only a shuttle"),
        pytest.param("[2C] 7C 9H KS | | [2C] 3D 8H", False, id="after a King has moved"),
    ],
)
def test_a_dead_end_advises_resigning_only_with_no_link_left(position, may_resign):
    board = on_the_wire(drawn(position))
    assert board.dead_end
    assert ("resign" in GAMES[board.game].view().advice(board)) is may_resign


def test_refusals_name_no_field():
    assert (
        words.refusal("max_players: 3 players are seated")
        == "That is too few seats: 3 players are seated."
    )
    assert words.refusal("time_limit_s: must be more") == "The time limit must be more."


def test_letter_keys_are_found_by_their_place():
    keyboard = Keyboard()
    assert "".join(keyboard.latin(key, key) for key in ";вЙδ;גd;") == ";dqdqdd;"
    assert keyboard.latin("ctrl+с", None) == "ctrl+c"


def test_nobodys_text_can_spill_or_turn_a_line_around():
    assert plain("a" + "\u0301" * 30 + "\u202eb").plain == "a" + "\u0301" * 3 + "b"


def test_only_its_folder_and_the_catalogue_name_a_game():
    for file in Path(terminal.__file__).parent.glob("*.py"):
        text = file.read_text("utf-8").replace("Tri Peaks Challenge", "")
        assert not [name for name, game in GAMES.items() if name in text or game.title in text], (
            file
        )
