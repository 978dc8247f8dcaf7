import json
from pathlib import Path

import pytest
from click.testing import CliRunner

from tripeaks_server.cli import main

REPLAY = Path(__file__).parents[2] / "seeds" / "replay.json"


def run(*arguments, text=None):
    return CliRunner().invoke(main, arguments, input=text, catch_exceptions=False)


def test_deal_prints_a_seeds_deck():
    assert run("deal", "Friday Night").output.startswith("3C TC 6C 4D 5C 2D AC 8H ")
    assert json.loads(run("deal", "1", "--json").output)["deck"][:3] == ["QH", "7S", "6H"]
    assert json.loads(run("deal", "-5", "--json").output)["seed"] == "-5"
    assert "1 to 128 characters" in run("deal", " ").output


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
def test_verify_accepts_a_true_replay_however_it_was_saved(encoding):
    result = run("verify", "-", text=REPLAY.read_text("utf-8").encode(encoding))
    assert (result.exit_code, result.output[:3]) == (0, "OK:")


def swap_cards(replay):
    replay["deck"][:2] = reversed(replay["deck"][:2])


@pytest.mark.parametrize(
    ("tamper", "cause"),
    [
        (swap_cards, "do not match the commitment"),
        (lambda r: r["deck"].pop(), "51 cards"),
        (lambda r: r.update(salt="x"), "do not match the commitment"),
        (lambda r: r.update(seed="another"), "does not shuffle to the deck"),
        (lambda r: r["runs"][0]["moves"][0].update(move={"kind": "play", "slot": 0}), "move 1"),
        (lambda r: r["runs"][0]["moves"].pop(), "the status is 'won'"),
        (lambda r: r["runs"][0]["moves"][3].update(at_ms=0), "times run backwards"),
        (lambda r: r["runs"][1].update(ended_ms=999_999), "after the race's end"),
        (lambda r: r["runs"].pop(), "each racer exactly once"),
        (lambda r: r["results"][1].update(place=1), "place is 1; the moves give 2"),
        (lambda r: r["results"][1].update(score=0), "score is 0"),
        (lambda r: r["results"].reverse(), "not in order of place"),
        (lambda r: r.pop("salt"), "is not a replay: salt: is required"),
    ],
)
def test_verify_names_what_was_tampered_with(tamper, cause):
    replay = json.loads(REPLAY.read_text("utf-8"))
    tamper(replay)
    result = run("verify", "-", text=json.dumps(replay))
    assert result.exit_code == 1
    assert cause in result.output


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "not valid JSON"),
        (b"\x89PNG\r\n\x1a\n\0\0\x81", "not a text file"),
        ('{"detail": "this race is not over"}', "the server's refusal, 'this race is not over'"),
    ],
)
def test_verify_says_why_a_file_is_no_replay(text, cause):
    result = run("verify", "-", text=text)
    assert result.exit_code == 1
    assert cause in result.output
