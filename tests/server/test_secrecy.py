"""Nothing hidden leaks while a race is on."""

import pytest

from tests.support.decks import DRAW, UNDO, play
from tests.support.secrecy import cards_in, everything_sent_to
from tests.support.table import start
from tripeaks_server.games.shuffle import shuffled

DEALS = [
    {"kind": "random"},
    {"kind": "winnable"},
    {"kind": "seed", "seed": "a seed nobody may see"},
    {"kind": "deck", "deck": shuffled("a pasted deck")},
]


def seen_in(run, deck):
    """The cards that a run has turned up, worked out from the deck and not by the server."""
    below = {0: 3, 1: 5, 2: 7, 3: 9, 4: 10, 5: 12, 6: 13, 7: 15, 8: 16}
    below |= {slot: slot + 9 for slot in range(9, 18)}
    moves = [timed["move"] for timed in run["moves"]]
    gone = {move["slot"] for move in moves if move["kind"] == "play"}
    turned = {deck[slot] for slot, left in below.items() if {left, left + 1} <= gone}
    return turned | set(deck[18 : 29 + moves.count(DRAW)])


async def pry(person, code, race):
    """Asks for everything, in every way that might be answered or refused."""
    for path in (
        f"rooms/{code}",
        f"rooms/{code}/snapshot",
        f"races/{race}",
        f"races/{race}/analysis",
    ):
        await person.request("GET", f"/v1/{path}")
    commands = [
        {"type": "join", "role": "spectator"},
        {"type": "sync"},
        {"type": "hint", "race": race},
    ]
    commands += [{"type": "start", "same_deal": True}, {"type": "configure", "settings": {}}]
    for move in (play(0), play(9), play(99), UNDO):
        commands += [{"type": "move", "race": race, "n": n, "move": move} for n in (1, 2, 500)]
    for command in commands:
        await person.request("POST", f"/v1/rooms/{code}/commands", command)
    await (await person.watch(code)).do("sync")


@pytest.mark.parametrize("deal", DEALS, ids=lambda deal: deal["kind"])
async def test_no_unseen_card_seed_or_salt_is_sent_before_the_end(table, deal):
    host, racer, finished = sockets = await table.room(3, deal=deal, countdown_s=1)
    spectator, anonymous = await table.person("Spectator"), table.stranger()
    await spectator.watch(host.code)
    people = [*(socket.person for socket in sockets), spectator, anonymous]
    assert not any(cards_in(everything_sent_to(person)) for person in people)

    await start(*sockets)
    await host.move(DRAW)
    await racer.move(DRAW, DRAW, DRAW)
    await racer.move(racer.board["legal"][0])
    await finished.play_out()
    for person in people:
        await pry(person, host.code, host.race)
    for socket in sockets:
        await socket.do("sync")
    sent = {person: everything_sent_to(person) for person in people}
    assert host.room["phase"] == "racing"

    await host.do("end_race", race=host.race)
    replay = await host.replay()
    allowed = {run["player"]: seen_in(run, replay["deck"]) for run in replay["runs"]}
    for person, text in sent.items():
        assert cards_in(text) == allowed.get(person.id, set())
        assert replay["salt"] not in text
        assert replay["seed"] is None or replay["seed"] not in text
