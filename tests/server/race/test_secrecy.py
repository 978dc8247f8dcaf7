"""Nothing hidden leaks while a race is on, or a challenge is open."""

import pytest

from tests.support import challenges, events
from tests.support.decks import DRAW, UNDO, play
from tests.support.secrecy import cards_in, everything_sent_to
from tests.support.table import start
from tests.support.time_travel import skip_ahead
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
    screen = await person.watch(code)
    for racer in screen.room["race"]["racers"]:
        await person.request(
            "POST", f"/v1/rooms/{code}/commands", {"type": "watch", "player": racer["id"]}
        )
        await screen.send("watch", player=racer["id"])
    await screen.do("sync")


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
    for socket in (host, racer):
        assert (await socket.refused("watch", player=finished.id))["code"] == "boards_closed"
    await finished.do("watch", player=racer.id)
    await finished.until(lambda s: s.rival_boards)
    for socket in sockets:
        await socket.do("sync")
    sent = {person: everything_sent_to(person) for person in people}
    assert host.room["phase"] == "racing"

    await host.do("end_race", race=host.race)
    replay = await host.replay()
    allowed = {run["player"]: seen_in(run, replay["deck"]) for run in replay["runs"]}
    allowed[finished.id] |= cards_in(str(racer.board))
    for person, text in sent.items():
        assert cards_in(text) == allowed.get(person.id, set())
        assert replay["salt"] not in text
        assert replay["seed"] is None or replay["seed"] not in text


async def test_a_heat_that_has_ended_gives_away_nothing_while_its_round_is_on(table, redis):
    organiser, ann, bob = [await table.person(name) for name in ("Organiser", "Ann", "Bob")]
    people = [organiser, ann, bob, table.stranger()]
    event = await events.plan(organiser, rounds=2)
    sockets = racer, quitter = await events.seated([ann, bob], event)
    events.skip_to(redis, event["id"], 1, after_s=-2)
    await racer.do("sync")
    for person in people:
        await person.get(f"/v1/events/{event['id']}")
        await person.request("GET", f"/v1/rooms/{racer.code}/snapshot")
    events.skip_to(redis, event["id"], 1)
    await events.dealt(sockets)
    await racer.move(DRAW, DRAW, DRAW)
    for socket in (quitter, racer):
        await socket.resign()
        for person in people:
            await pry(person, racer.code, racer.race)
            for path in ("races", "table"):
                await person.request("GET", f"/v1/rooms/{racer.code}/{path}")
            await person.request("GET", f"/r/{racer.code}/races.csv")
            await person.request("GET", f"/v1/races/{racer.race}/analysis/me")
            await person.request("GET", "/v1/players/me/export")
            await person.get(f"/v1/events/{event['id']}")
    sent = {person: everything_sent_to(person) for person in people}

    skip_ahead(redis, racer.code, racer.race, events.LIMIT_S)
    replay = await racer.replay()
    allowed = {run["player"]: seen_in(run, replay["deck"]) for run in replay["runs"]}
    for person, text in sent.items():
        assert cards_in(text) == allowed.get(person.id, set())
        assert replay["salt"] not in text
        assert replay["seed"] not in text


async def test_open_boards_show_a_spectator_only_what_the_watched_racer_has_seen(table):
    watched, unwatched = await table.race(2, open_boards="everyone")
    screen = await table.stranger().watch(watched.code)
    await screen.do("watch", player=watched.id)
    await unwatched.move(*[DRAW] * 9)
    for n in range(3):
        await screen.until(lambda s, n=n: s.rival_boards.get(watched.id, {}).get("n") == n)
        await watched.move(DRAW)
    await screen.until(lambda s: s.rival_boards[watched.id] == watched.board)
    text = everything_sent_to(screen.person)

    await watched.do("end_race", race=watched.race)
    replay = await watched.replay()
    assert cards_in(text) == set(replay["deck"][18 : 29 + 3])
    assert replay["salt"] not in text


async def pry_into_challenge(person, challenge, attempt):
    for path in (f"/v1/challenges/{challenge}", f"/c/{challenge}", "/v1/daily/tri_peaks"):
        await person.request("GET", path)
    for path in ("export", "history", "records", "rivals"):
        await person.request("GET", f"/v1/players/me/{path}")
    await pry(person, attempt.code, attempt.race)


async def can_open(person, race):
    """Whether the deal is open to this person, by each route alike."""
    paths = [f"/v1/races/{race}", f"/v1/races/{race}/analysis"]
    [status] = {(await person.request("GET", path)).status_code for path in paths}
    assert status in (200, 403)
    return status == 200


def assert_nothing_leaked(people, deal, draws):
    """`draws` has an entry for each person who has had a board."""
    for person in people:
        text = everything_sent_to(person)
        allowed = deal["deck"][18 : 29 + draws[person]] if person in draws else ()
        assert cards_in(text) == set(allowed)
        assert deal["salt"] not in text
        assert deal["seed"] is None or deal["seed"] not in text


async def test_a_challenges_deal_opens_to_nobody_who_has_not_cleared_it(table, redis):
    names = ("Creator", "Finisher", "Racer", "Waiter")
    creator, finisher, racer, waiter = [await table.person(name) for name in names]
    anonymous = table.stranger()
    challenge = await challenges.set_challenge(creator, deal={"kind": "random"})
    finished = await challenges.attempt(finisher, challenge, [DRAW] * 5)
    racing = await challenges.begin(racer, challenge)
    await racing.move(DRAW)
    await racing.until(lambda s: s.progress[finisher.id]["status"] == "resigned")
    await challenges.enter(waiter, challenge)
    await finisher.get(f"/v1/races/{finished.race}/analysis/me")
    await finisher.get(f"/v1/races/{racing.race}", expect=409)

    outsiders = [creator, finisher, racer, waiter, anonymous]
    for person in outsiders:
        await pry_into_challenge(person, challenge, racing)
        assert not await can_open(person, finished.race)
    await creator.call("POST", f"/v1/challenges/{challenge}/close")
    assert not any([await can_open(person, finished.race) for person in outsiders])
    deal = challenges.stored(redis, challenge)["deal"]
    assert_nothing_leaked(outsiders, deal, {racer: 1, finisher: 5})

    await challenges.finish(racing)
    assert await can_open(anonymous, finished.race)


async def test_a_daily_deal_opens_to_nobody_until_it_closes_and_its_last_attempt_ends(table, redis):
    daily = await challenges.copy_of_the_daily(table, redis)
    throwaway, racer = await table.person("Throwaway"), await table.person("Racer")
    people = [throwaway, racer, table.stranger()]
    finished = await challenges.attempt(throwaway, daily, [])
    racing = await challenges.begin(racer, daily)
    await racing.move(DRAW)
    for person in people:
        await pry_into_challenge(person, daily, finished)
    challenges.close(redis, daily)
    for person in people:
        assert not await can_open(person, finished.race)
        assert not (await challenges.view(person, daily))["deal_open"]
    await throwaway.get("/v1/players/me/export")
    deal = challenges.stored(redis, daily)["deal"]
    assert_nothing_leaked(people, deal, {throwaway: 0, racer: 1})

    await challenges.finish(racing)
    assert all([await can_open(person, finished.race) for person in people])
    assert (await throwaway.get("/v1/players/me/export"))["races"][0]["deck"] == deal["deck"]


async def test_no_board_is_sent_during_anothers_head_start(table):
    host, waiter, leaver = sockets = await table.room(3)
    await host.do("head_start", player=host.id, seconds=200)
    await start(host)
    await host.move(DRAW)
    assert (await waiter.refused("watch", player=host.id))["code"] == "boards_closed"
    assert (await waiter.refused("resign", race=host.race))["code"] == "not_racing"
    await leaver.do("leave")
    await host.until(lambda s: s.progress[leaver.id]["status"] == "resigned")
    for socket in sockets[1:]:
        await socket.person.join(host.code)
        await pry(socket.person, host.code, host.race)
        assert not cards_in(everything_sent_to(socket.person))
