import json
import os
import pty
import subprocess
import sys
from contextlib import suppress

import pytest
from click.testing import CliRunner

from tests.support.decks import LADDER, LADDER_WIN, ladder
from tripeaks_server.cli import main
from tripeaks_server.games.shuffle import shuffled

DECK = " ".join(LADDER)
OTHER = " ".join(shuffled(1))
IN_ROWS = "\n".join(" ".join(LADDER[start : start + 13]) for start in range(0, 52, 13))


def solve(text, *flags):
    return CliRunner().invoke(main, ["solve", "-", *flags], input=text, catch_exceptions=False)


def answers(text, *flags):
    return [json.loads(line) for line in solve(text, "--json", *flags).stdout.splitlines()]


def test_a_win_is_given_as_moves_or_as_cards():
    [answer] = answers(DECK, "--alternate-colors")
    assert (answer["winnable"], answer["par"], answer["most_cards"]) == (True, 28, 28)
    assert sorted(answer["moves"], key=lambda move: -move["slot"]) == LADDER_WIN
    cards = " ".join(LADDER[move["slot"]] for move in answer["moves"])
    assert solve(DECK, "--alternate-colors").output == f"Winnable, par 28: {cards}\n"
    assert answers(" ".join(ladder(39)), "--extra-row")[0]["par"] == 39


def test_a_deck_that_cannot_be_won_is_no_error():
    flags = ["--extra-row", "--alternate-colors"]
    [answer] = answers(OTHER, *flags)
    assert (answer["winnable"], answer["par"], answer["moves"]) == (False, None, None)
    result = solve(OTHER, *flags)
    assert result.exit_code == 0
    assert result.output.startswith(f"Not winnable: at most {answer['most_cards']} of 39 cards")


@pytest.mark.parametrize(
    "text",
    [
        IN_ROWS,
        f"```text\n{DECK}.\n```",
        IN_ROWS.replace("\n", "\n\n"),
        "card\r\n" + DECK.replace(" ", "\r\n"),
        f"Saved as my best deal\n{IN_ROWS}",
        f"sep=;\r\n{DECK.replace(' ', ';')}\r\n;;;\r\n".encode("utf-16"),
        ",".join(f"card {n}" for n in range(52)) + '\n"' + DECK.replace(" ", '","') + '"',
    ],
)
def test_one_deck_is_read_however_it_was_saved(text):
    assert answers(text) == answers(DECK)


@pytest.mark.parametrize("text", [f"{DECK}\n# next\n\n{OTHER}\n", f"{IN_ROWS}\n\n{OTHER}"])
def test_many_decks_are_answered_in_order(text):
    assert answers(text) == answers(DECK) + answers(OTHER)
    result = solve(text)
    assert [line[:7] for line in result.stdout.splitlines()] == ["Deck 1:", "Deck 2:"]
    assert (result.exit_code, result.stderr) == (0, "")


def test_a_title_is_not_skipped_in_silence():
    assert solve(f"My decks\n{DECK}").stderr == "Took line 1 for a title: 'My decks'\n"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (IN_ROWS.replace("QS", ""), "lines 1 to 4: 51 cards: QS is missing"),
        (f"{DECK}\nAS KD", "line 2: 2 cards"),
        (f"{DECK}\nthe end", "line 2: card 1, 'the', is not a card"),
        (f"1X {DECK[3:]}\n{DECK}", "line 1: card 1, '1X', is not a card"),
        (f"{DECK.replace(' ', '')}\n{DECK}", "line 1: card 1, "),
        ("hello", "line 1: card 1, 'hello', is not a card"),
        ("# nothing\n", "holds no cards"),
        (b"PK\x03\x04\x00\x00", "is not a text file"),
    ],
)
def test_a_bad_deck_is_named_by_line_and_cause(text, message):
    result = solve(text)
    assert result.exit_code == 1
    assert message in result.stderr


def test_a_bad_deck_keeps_its_place_among_the_answers():
    assert answers(f"{DECK}\n{DECK} 7H\n{OTHER}") == [
        *answers(DECK),
        {"error": "line 2: 53 cards: 7H appears twice"},
        *answers(OTHER),
    ]


def test_a_terminal_gets_a_progress_bar_while_answers_go_down_the_pipe():
    screen, terminal = pty.openpty()
    result = subprocess.run(
        [sys.executable, "-c", "from tripeaks_server.cli import main; main()", "solve", "-"],
        input=f"{DECK}\n{OTHER}".encode(),
        stdout=subprocess.PIPE,
        stderr=terminal,
        env=os.environ | {"TERM": "xterm"},
        check=True,
    )
    os.close(terminal)
    shown = b""
    with os.fdopen(screen, "rb", buffering=0) as output, suppress(OSError):
        while chunk := output.read(4096):
            shown += chunk
    assert b"Solving" in shown
    assert b"2/2" in shown
    assert result.stdout.decode() == solve(f"{DECK}\n{OTHER}").stdout
