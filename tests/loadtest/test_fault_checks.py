"""The checker passes a sound race, and each thing that can go wrong with it fails a check."""

from dataclasses import replace
from types import SimpleNamespace

import pytest

from loadtest.faults import clients, report
from loadtest.faults.checks import CHECKS, violations
from loadtest.faults.evidence import (
    Ask,
    Drop,
    Evidence,
    Exchange,
    History,
    Peek,
    SeenBoard,
    SeenRace,
    Setback,
    Strike,
    View,
)
from loadtest.faults.schedule import Fault, Kind, volleys
from tripeaks_client import Answered
from tripeaks_protocol.commands import MakeMove, Resign, Say
from tripeaks_protocol.messages import Ack
from tripeaks_protocol.players import Player
from tripeaks_protocol.quick import Rating, RatingChange
from tripeaks_protocol.records import Export, PastRace, Rival, VariantRecord
from tripeaks_protocol.replays import Replay, Run, TimedMove
from tripeaks_protocol.rooms import FinishedRace, NamedResult, Race, Racer, Room, Seat
from tripeaks_protocol.settings import Settings
from tripeaks_protocol.tri_peaks import Draw
from tripeaks_server.domain.race import race, views
from tripeaks_server.domain.race.board import Board
from tripeaks_server.domain.race.deal import Deal, commit_to
from tripeaks_server.domain.race.ranking import rank
from tripeaks_server.games.shuffle import shuffled

RACE, ROOM, START, END = "race", "ROOM", 100_000, 105_000
LATER = "later"
SETTINGS = Settings(time_limit_s=5)
DECK = shuffled("faults", 1)
DEALT = Board.dealt(SETTINGS, DECK)
DREW = DEALT.after(Draw())
ANN, BOB = (Player(id=name, name=name, bot=False) for name in ("ann", "bob"))


def seen(board, at):
    return SeenBoard.of(views.board(RACE, board), at)


def draw(n, sent_at, answered_at, refusal=None):
    return Exchange(MakeMove(race=RACE, n=n, move=Draw()), refusal, sent_at, answered_at)


@pytest.fixture
def evidence():
    """Ann chats, draws once and runs out of time. Bob resigns. Somebody watches."""
    played = {
        "ann": (race.RunLog().then(1000, Draw()), DREW),
        "bob": (race.RunLog(resigned_ms=2000), DEALT.resigned()),
    }
    results = list(rank(played))
    replay = Replay(
        id=RACE,
        starts_at=0,
        settings=SETTINGS,
        deck=list(DECK),
        salt="salt",
        commitment=commit_to(DECK, "salt"),
        results=results,
        runs=[
            Run(
                player="ann",
                name="ann",
                status="timed_out",
                ended_ms=5000,
                moves=[TimedMove(move=Draw(), at_ms=1000)],
            ),
            Run(player="bob", name="bob", status="resigned", ended_ms=2000, moves=[]),
        ],
    )
    over = Race(
        id=RACE,
        starts_at=START,
        ends_at=END,
        commitment=replay.commitment,
        settings=SETTINGS,
        racers=[],
        results=results,
    )
    seats = [Seat(**dict(player), ready=False, connected=True) for player in (ANN, BOB)]
    room = Room(
        code=ROOM,
        version=9,
        host="ann",
        settings=SETTINGS,
        phase="results",
        players=seats,
        race=over,
    )

    def history(name, player, exchanges=(), boards=()):
        progress = {p: views.progress(p, board.cut_off()) for p, (_, board) in played.items()}
        return History(
            *(name, ROOM, player, player is not None, [*exchanges], [*boards]),
            races=[SeenRace(over.model_copy(update={"results": None}), START), SeenRace(over, END)],
            chat={(1, "hello")},
            last_view=View(room, progress),
        )

    def export(player, rival):
        [own] = [result for result in results if result.player == player.id]
        won = own.place == 1 and any(result.place > 1 for result in results)
        past = PastRace(
            race=RACE, ended_at=END, settings=SETTINGS, racers=2, result=own, challenge=None
        )
        return Export(
            player=player,
            records=[VariantRecord(game="tri_peaks", options={}, races=1, wins=won)],
            daily_streaks={},
            rivals=[Rival(player=rival, wins=won, losses=not won, ties=0)],
            races=[dict(past, deck=None, moves=None)],
        )

    said = Exchange(Say(text="hello"), None, START - 2000, START - 1990)
    resigned = Exchange(Resign(race=RACE), None, START + 1990, START + 2010)
    return Evidence(
        histories=[
            history(
                *("ann", "ann", [said, draw(1, START + 990, START + 1010)]),
                [seen(DEALT, START), seen(DREW, START + 1010), seen(DREW.cut_off(), END)],
            ),
            history("bob", "bob", [resigned], [seen(DEALT.resigned(), START + 2010)]),
            history("spectator", None),
        ],
        strikes=[Strike(Fault(Kind.KILL_REDIS, None), 0, 1, alone=True, readiness=[503])],
        rooms={ROOM: room},
        replays={RACE: replay},
        exports={"ann": export(ANN, BOB), "bob": export(BOB, ANN)},
        logs=["lost touch with Redis"],
    )


@pytest.fixture
def quick(evidence):
    """The same race as a quick one. Then Cy, alone, resigns against the ghost of Ann's run."""
    first = evidence.replays[RACE]
    ghost = first.runs[0].model_copy(update={"ghost": True})
    resigned = first.runs[1].model_copy(update={"player": "cy", "name": "cy"})
    played = {
        "ann": (race.RunLog().then(1000, Draw()), DREW),
        "cy": (race.RunLog(resigned_ms=2000), DEALT.resigned()),
    }
    second = {"id": LATER, "runs": [ghost, resigned], "results": list(rank(played))}
    evidence.replays[LATER] = first.model_copy(update=second)
    for replay, code, ghosts in ((first, ROOM, {}), (evidence.replays[LATER], "R2", {"ann": RACE})):
        racers = [Racer(id=r.player, name=r.name, bot=False, ghost=r.ghost) for r in replay.runs]
        evidence.stored[replay.id] = race.DealtRace(
            *(replay.id, code, SETTINGS, Deal(DECK, "salt"), START, END, tuple(racers)),
            results=tuple(replay.results),
            cut_off_ms=END - START,
            quick=race.QuickLineup(race.PoolDeal("deal", 2 * END), ghosts=ghosts),
        )
        listed = FinishedRace(
            id=replay.id,
            number=1,
            starts_at=START,
            ends_at=END,
            series=None,
            settings=SETTINGS,
            team_results=[],
            cut_short=False,
            called_off=False,
            results=[NamedResult(**dict(each), name=each.player) for each in replay.results],
        )
        evidence.room_races[code] = [listed]
        evidence.peeks.append(Peek(replay.id, "replay", "deal_not_open"))
    change = RatingChange(race=RACE, ended_at=END, before=1000, after=990)
    for history in evidence.histories[:2]:
        history.asks.append(Ask(ROOM, START - 7000, START - 6990))
        evidence.exports[history.player].ratings.append(
            Rating(
                game="tri_peaks",
                rating=990,
                races=1,
                provisional=True,
                place=None,
                changes=[change],
            )
        )
    return evidence


def ann(evidence):
    return evidence.histories[0]


def spectator(evidence):
    return evidence.histories[2]


def alter(holder, key, **changes):
    holder[key] = holder[key].model_copy(update=changes)


def tell(evidence, at=END, **changes):
    """The spectator hears of the race once more, with a difference."""
    races = spectator(evidence).races
    races.append(SeenRace(races[-1].race.model_copy(update=changes), at))


def show(evidence, **changes):
    view = spectator(evidence).last_view
    spectator(evidence).last_view = view._replace(room=view.room.model_copy(update=changes))


def unfinished(evidence):
    return ann(evidence).races[0].race


def forged(evidence):
    return [r.model_copy(update={"score": 7}) for r in evidence.replays[RACE].results]


def anns(evidence):
    return evidence.exports["ann"]


def refuse(evidence, code):
    ann(evidence).exchanges.append(draw(2, END, END, refusal=code))


AWAY = Seat(**dict(BOB), ready=False, connected=False)
HARMS = {
    "nothing acked is lost": {
        "move 2 was acked": lambda e: ann(e).exchanges.append(draw(2, END, END)),
        "a resignation was acked": lambda e: ann(e).exchanges.append(
            Exchange(Resign(race=RACE), None, END, END)
        ),
        "not in the chat": lambda e: ann(e).chat.clear(),
    },
    "nothing is applied twice": {
        "has 1 moves, but 0 were acked": lambda e: ann(e).exchanges.pop(),
        "in the chat 2 times": lambda e: spectator(e).chat.add((2, "hello")),
    },
    "one result, the same for all": {
        "was told other results": lambda e: tell(e, results=forged(e)),
        "score is 7": lambda e: alter(e.replays, RACE, results=forged(e)),
    },
    "no race is left open": {
        "has no replay": lambda e: e.replays.clear(),
        "still in its racing": lambda e: alter(e.rooms, ROOM, phase="racing", race=unfinished(e)),
    },
    "records count once": {
        "has 2 races;": lambda e: alter(anns(e).records, 0, races=2),
        "has 0 races;": lambda e: anns(e).records.clear(),
        "has 2 wins": lambda e: alter(anns(e).records, 0, wins=2),
        "2 races in the history": lambda e: anns(e).races.extend(anns(e).races),
        "meetings with rivals": lambda e: alter(anns(e).rivals, 0, ties=1),
        "other results in the history": lambda e: alter(anns(e).races, 0, result=forged(e)[0]),
    },
    "the committed deal": {
        "another commitment": lambda e: tell(e, commitment="0" * 64),
    },
    "only your own board": {
        "spectator in race: the board": lambda e: spectator(e).boards.append(seen(DEALT, END)),
        "bob in race: the board at move 1": lambda e: e.histories[1].boards.append(seen(DREW, END)),
        "ann in race: the board at move 0": lambda e: ann(e).boards.insert(
            0, seen(Board.dealt(SETTINGS, DECK[::-1]), START)
        ),
        "went back": lambda e: ann(e).boards.append(seen(DEALT, END)),
    },
    "one clock": {
        "another start": lambda e: tell(e, starts_at=START + 1),
        "after the time limit": lambda e: tell(e, ends_at=END + 1),
        "results before the end": lambda e: tell(e, at=END - 1000),
        "board before the start": lambda e: ann(e).boards.insert(0, seen(DEALT, START - 1000)),
        "500 ms after its ack": lambda e: ann(e).exchanges.append(draw(1, START, START + 500)),
        "200 ms before its sending": lambda e: ann(e).exchanges.append(draw(1, START + 1200, END)),
    },
    "all heals": {
        "waited in vain": lambda e: e.stalls.append("waited in vain"),
        "refused with out_of_order": lambda e: refuse(e, "out_of_order"),
        "no connection": lambda e: setattr(ann(e), "last_view", None),
        "a stale race": lambda e: show(e, race=unfinished(e)),
        "stale progress": lambda e: alter(ann(e).last_view.progress, "bob", status="playing"),
        "shown as away": lambda e: show(e, players=[AWAY]),
    },
    "gateways fail cleanly": {
        "/readyz said 200": lambda e: e.strikes[0].readiness.append(200),
        "KeyError": lambda e: e.logs.append("Traceback (most recent call last):\nKeyError"),
    },
}


def changes(evidence):
    return anns(evidence).ratings[0].changes


def seat_ann_again(evidence):
    evidence.stored["again"] = replace(evidence.stored[RACE], id="again", room="R3")


def haunt(evidence, **changes):
    alter(evidence.replays[LATER].runs, 0, **changes)


def rescore(results):
    results[:] = [result.model_copy(update={"score": 7}) for result in results]


QUICK_HARMS = {
    "no race is left open": {"again has no replay": seat_ann_again},
    "nothing acked is lost": {
        "move 2 was acked": HARMS["nothing acked is lost"]["move 2 was acked"]
    },
    "one seat for each ask": {
        "in R3: 0 asks ended in 1 seats": seat_ann_again,
        "in R2: 1 asks ended in 0 seats": lambda e: ann(e).asks.append(Ask("R2", END, END)),
        "2 asks ended in 1 seats": lambda e: ann(e).asks.append(Ask(ROOM, END, END)),
    },
    "no deck twice": {"ann was dealt the same deck in race and again": seat_ann_again},
    "a pooled deal stays shut": {
        "its analysis was given": lambda e: e.peeks.append(Peek(RACE, "analysis", None)),
        "with race_not_found": lambda e: e.peeks.append(Peek(RACE, "replay", "race_not_found")),
        "in ann's export": lambda e: alter(anns(e).races, 0, deck=list(DECK)),
    },
    "ratings move once": {
        "rated for 2 races, but ran 1": lambda e: alter(anns(e).ratings, 0, races=2),
        "not rated for race, in which": lambda e: alter(changes(e), 0, stayed="never_seen"),
        "moved 0 times for race": lambda e: changes(e).clear(),
        "moved 2 times for race": lambda e: changes(e).extend(changes(e)),
        "later, a race that they did not run": lambda e: alter(changes(e), 0, race=LATER),
        "from 990 to 1020 with no race": lambda e: alter(anns(e).ratings, 0, rating=1020),
        "from 1000 to 970 with no race": lambda e: alter(changes(e), 0, before=970),
    },
    "a ghost is its recorded run": {
        "made no run on that deal": lambda e: alter(e.replays, RACE, deck=list(DECK[::-1])),
        "not the recorded ones": lambda e: haunt(e, moves=[TimedMove(move=Draw(), at_ms=900)]),
        "not the recorded run's": lambda e: rescore(e.replays[LATER].results),
    },
    "a room lists each race once": {
        "lists 0 races": lambda e: e.room_races[ROOM].clear(),
        "lists 2 races": lambda e: e.room_races[ROOM].extend(e.room_races[ROOM]),
        "misnumbered": lambda e: alter(e.room_races[ROOM], 0, number=2),
        "other results": lambda e: alter(e.room_races[ROOM][0].results, 0, place=9),
    },
}


def test_sound_quick_races_pass(quick):
    assert violations(quick) == {name: [] for name in CHECKS}


@pytest.mark.parametrize(
    ("check", "finding"), [(c, f) for c in QUICK_HARMS for f in QUICK_HARMS[c]]
)
def test_a_harm_to_a_quick_race_is_caught(quick, check, finding):
    QUICK_HARMS[check][finding](quick)
    assert finding in "\n".join(violations(quick)[check])


@pytest.fixture
def heats(quick):
    """The first race as an event's only heat. Ann and Bob both score 0, so they tie."""
    of = race.Round("cup", 1, START, END)
    quick.stored[RACE] = replace(quick.stored[RACE], round=of)
    rows = [SimpleNamespace(player=player, points=1) for player in ("ann", "bob")]
    quick.events.append(SimpleNamespace(id="cup", standings=rows))
    return quick


def add_heat(evidence, **changes):
    evidence.stored["again"] = replace(evidence.stored[RACE], id="again", **changes)


EVENT_HARMS = {
    "each round counts once": {
        "ann has 2 points in cup": lambda e: setattr(e.events[0].standings[0], "points", 2),
        "bob has None points": lambda e: e.events[0].standings.pop(),
    },
    "one deal, start and seat a round": {
        "several deals": lambda e: add_heat(e, deal=Deal(DECK[::-1], "salt")),
        "several starts": lambda e: add_heat(e, starts_at=START + 1),
        "ann had 2 seats": add_heat,
    },
}


@pytest.mark.parametrize(
    ("check", "finding"), [(c, f) for c in EVENT_HARMS for f in EVENT_HARMS[c]]
)
def test_a_harm_to_an_event_is_caught(heats, check, finding):
    assert not violations(heats)[check]
    EVENT_HARMS[check][finding](heats)
    assert finding in "\n".join(violations(heats)[check])


@pytest.mark.parametrize(("answered_at", "is_excused"), [(START + 2001, True), (START, False)])
def test_a_seat_that_was_given_up_while_its_ask_was_retried_is_no_second_seat(
    quick, answered_at, is_excused
):
    quick.histories[1].asks[:] = [Ask("R9", START - 7000, answered_at)]
    found = "\n".join(violations(quick)["one seat for each ask"])
    assert (f"bob in {ROOM}" not in found) == is_excused


def test_a_race_stays_out_of_the_records_only_of_somebody_who_made_no_move(evidence):
    for export in evidence.exports.values():
        alter(export.races, 0, cut_short=True)
        export.records.clear()
        export.rivals.clear()
    assert violations(evidence)["records count once"] == ["ann has 0 races; the replays give 1"]


def test_a_sound_race_passes_even_with_a_move_that_crossed_its_end(evidence):
    refuse(evidence, "not_racing")
    assert violations(evidence) == {name: [] for name in CHECKS}


@pytest.mark.parametrize("check", CHECKS)
def test_every_check_has_a_harm_to_catch(check):
    assert (HARMS | QUICK_HARMS | EVENT_HARMS)[check]


@pytest.mark.parametrize(("check", "finding"), [(c, f) for c in HARMS for f in HARMS[c]])
def test_a_harm_is_caught(evidence, check, finding):
    HARMS[check][finding](evidence)
    assert finding in "\n".join(violations(evidence)[check])


def test_recovery_is_timed_from_the_fault_to_the_first_answer_after_it(evidence):
    evidence.strikes = [
        Strike(Fault(Kind.KILL_GATEWAY, 0), START + 900, START + 950, alone=True, readiness=[]),
        Strike(Fault(Kind.KILL_REDIS, None), START + 980, START + 1000, alone=True, readiness=[]),
    ]
    ann(evidence).drops.append(Drop(RACE, START + 905))
    ann(evidence).setbacks.append(Setback(START + 990, START + 993))
    assert {name: ms for name, ms in report.durations(evidence).items() if ms} == {
        "a gateway's death to a racer's next answer": [110],
        "a turn to its `unavailable`, Redis killed": [3],
        "Redis's return to a waiting turn's answer": [10],
        "a race's end to its results, Redis being up": [0],
    }


def test_a_seed_decides_the_schedule_and_no_volley_strikes_a_target_twice():
    schedule = volleys(7, 200, set(Kind), longest_s=12)
    assert schedule == volleys(7, 200, list(Kind)[::-1], longest_s=12)
    assert schedule != volleys(8, 200, set(Kind), longest_s=12)
    assert sum(len({fault.gateway for fault in volley}) for volley in schedule) == 200


def test_a_pause_in_the_run_itself_does_not_make_a_sending_look_late(monkeypatch):
    """The SDK times an exchange, and a garbage collection may come before it tells of it."""
    history, ack = History("ann", ROOM, "ann", plays=True), Ack(id=1)
    hear = clients.Watcher(None, history)._hear
    monkeypatch.setattr(clients, "now_ms", iter([START + 10, START + 310]).__next__)
    hear(ack)
    hear(Answered(MakeMove(race=RACE, n=1, move=Draw()), ack, elapsed_s=0.01))
    assert history.exchanges == [draw(1, START, START + 10)]
