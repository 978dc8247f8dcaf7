"""Examples for the specs. The states come from the real rules, so they can't go stale."""

from dataclasses import replace
from functools import cache
from typing import Any

from tripeaks_protocol import clubs, commands, events, messages, players, quick, records
from tripeaks_protocol.base import Model
from tripeaks_protocol.challenges import NewChallenge
from tripeaks_protocol.paging import PageQuery
from tripeaks_protocol.refusal import Refusal
from tripeaks_protocol.rooms import RemovedPlayers, RoomRaces
from tripeaks_protocol.server import ServerInfo
from tripeaks_protocol.settings import SettingsChange
from tripeaks_server.domain.career.finished import Finished
from tripeaks_server.domain.career.records import Career
from tripeaks_server.domain.challenge import views as challenge_views
from tripeaks_server.domain.challenge.challenge import Challenge, ChallengeState
from tripeaks_server.domain.event import scoring
from tripeaks_server.domain.event import views as event_views
from tripeaks_server.domain.event.event import planned
from tripeaks_server.domain.race import analysis
from tripeaks_server.domain.race import views as race_views
from tripeaks_server.domain.race.deal import Deal
from tripeaks_server.domain.race.race import RaceState, RunLog
from tripeaks_server.domain.room import chat, lifecycle, past_races, racing, seating, settings
from tripeaks_server.domain.room import views as room_views
from tripeaks_server.domain.room.lineup import Lineup
from tripeaks_server.domain.room.table import Tally
from tripeaks_server.games.interface import Study
from tripeaks_server.games.shuffle import shuffled
from tripeaks_server.version import VERSION

_NOW = 1_800_000_000_000
_ANN = players.Player(id="3f2a9c41d07be5581a60", name="Ann")
_BOB = players.Player(id="b81d44e09a3c72f61d95", name="Bob")
_RACE = "7c05e1b9f3a84d2260ab"
_TOKEN = f"{_ANN.id}.5e0c1d7a"
_NEW_EVENT = events.NewEvent(title="Friday Night", starts_at=_NOW, rounds=1)


@cache
def examples() -> dict[str, Any]:
    """The examples of each model, by its name."""
    sent = {
        type(model).__name__: _tag(model) | model.model_dump(mode="json", exclude_unset=True)
        for model in _sent()
    }
    return sent | {type(model).__name__: model.model_dump(mode="json") for model in _received()}


def _tag(model: Model) -> dict[str, str]:
    return {"type": model.type} if isinstance(model, commands.AnyCommand) else {}


def _sent() -> list[Model]:
    change = SettingsChange(scoring="streak", options={"extra_row": True})
    play = {"id": 2, "race": _RACE, "n": 1, "move": {"kind": "play", "slot": 20}}
    return [
        players.NewPlayer(name="Ann"),
        players.PlayerChange(name="Annie"),
        players.NewTransfer(room="K7M2QX"),
        players.NewDevice(code="H4TQ7-WC29D"),
        NewChallenge(open_for_s=86_400),
        _NEW_EVENT,
        events.EventChange(generated_names=True),
        quick.NewQuickRace(game="tri_peaks"),
        change,
        commands.Join(token=_TOKEN, role="player"),
        commands.Ready(id=1, ready=True, key="9d1c6f52"),
        commands.MakeMove.model_validate(play),
        commands.Say(id=3, text="Good luck!"),
        commands.Configure(id=4, settings=change),
        commands.AddBot(id=5, strength="expert"),
        commands.HeadStart(id=6, player=_BOB.id, seconds=10),
        *(kind(id=7, race=_RACE) for kind in (commands.Resign, commands.Hint, commands.EndRace)),
        *(
            kind(id=8, player=_BOB.id)
            for kind in (
                commands.RemovePlayer,
                commands.FreeSeat,
                commands.HandOver,
                commands.Watch,
            )
        ),
        *(kind(id=9) for kind in (commands.Start, commands.Lock, commands.SitOut)),
        commands.SetTeam(id=11, player=_BOB.id, team=2),
        commands.ShuffleTeams(id=12),
        *(kind(id=10) for kind in (commands.Leave, commands.Sync, commands.Ping)),
    ]


def _received() -> list[Model]:
    """A short race in which Ann makes one move, and Bob none."""
    setup = settings.changed(settings.Setup(), SettingsChange(countdown_s=0))
    room = seating.take_seat(seating.open_room("K7M2QX", setup, _ANN, _NOW), _BOB)
    room = chat.say(
        seating.seen_over_rest(room, _BOB.id, _NOW), _BOB.id, "Hi!", _NOW, limited=False
    )
    deal = Deal(shuffled("example"), "5f0c3a9be1d24c7786aa01f3b9e4d210", "example")
    started = lifecycle.start(replace(room, version=7), Lineup(room, _RACE, deal), _NOW)
    assert started.race
    state = RaceState(started.race, _NOW, False, {}, {}, {}, {}, live=())
    begun = racing.advance(lifecycle.refreshed(started.room, _NOW), state)
    assert begun.race

    dealt = begun.race.dealt()
    runs = {_ANN.id: RunLog().then(812, dealt.legal[0]), _BOB.id: RunLog()}
    boards = {player: run.board(dealt) for player, run in runs.items()}
    progress = {player: race_views.progress(player, board) for player, board in boards.items()}
    state = RaceState(begun.race, _NOW + 812, False, runs, boards, progress, {}, live=list(runs))
    board = race_views.board(_RACE, boards[_ANN.id])
    refusal = Refusal("illegal_move", board, problem="the card in slot 0 is still covered")

    settled = racing.advance(begun.room, replace(state, sealed=True))
    assert settled.race
    assert settled.finished
    assert settled.past_race
    past = settled.finished.past_race(_ANN.id)
    career = Career().with_race(settled.finished, _ANN.id)
    rival = records.Rival(player=_BOB, wins=1, losses=0, ties=0)
    challenge = Challenge("0d94c2a7be1135f8e6c4", setup.settings, deal, _NOW, _ANN.id)
    entry = settled.finished.entry(_ANN.id, is_daily=False)
    standings = ChallengeState(challenge, _NOW - 1, 0, 1, [entry], None)
    kept = past_races.named(settled.past_race, {_ANN.id: _ANN, _BOB.id: _BOB}, settled.room)
    analysed = analysis.explain(settled.race, runs, Study(winnable=None, slips=(None, None)))
    bots = [quick.RivalBot(strength="casual", rating=1000, beaten=True)]
    moved = quick.RatingChange(
        race=_RACE, ended_at=_NOW, before=1000, after=1093, bots=bots, run_kept=True
    )
    outing = quick.Outing(
        run=_RACE, game="tri_peaks", ended_at=_NOW, place=2, racers=4, people=1, people_beaten=1
    )
    rated = quick.RatedPlayer(place=1, player=_BOB, rating=1412)
    rows = Tally().after(kept).rows(0, Tally().before(kept), {p.id: p.name for p in (_ANN, _BOB)})
    return [
        *_event_after(settled.finished),
        RoomRaces(races=[kept], total=1, next_offset=None),
        clubs.Table(rows=list(rows), total=2, next_offset=None),
        clubs.MyRooms(rooms=[room_views.my_room(room, _ANN.id, _NOW)], total=1, next_offset=None),
        quick.Rating(
            game="tri_peaks", rating=1093, races=1, provisional=True, place=None, changes=[moved]
        ),
        quick.Ratings(ratings=[rated], total=1, next_offset=None),
        quick.Outings(outings=[outing], total=1, next_offset=None),
        analysis.own_part(analysed, _ANN.id),
        messages.Health(),
        ServerInfo(version=VERSION, public_url="https://cards.example.org", network_url=None),
        _ANN,
        players.Credentials(player=_ANN, token=_TOKEN),
        players.Arrival(player=_ANN, token=_TOKEN, room=room.code),
        players.Transfer(code="H4TQ7WC29D", expires_at=_NOW),
        players.RecoveryCode(code="7KQ2-M9XD-4HTB-0WRC-E6NP-31VG-ZA8F-5JYS"),
        players.Profile(id=_ANN.id, name=_ANN.name, has_recovery_code=True),
        players.Revocation(revoked=1),
        players.Apps(apps=[players.App(id="5c1e09ab" * 8, name="My bot", connected_at=_NOW)]),
        room_views.room(begun.room),
        RemovedPlayers(players=[_BOB]),
        room_views.snapshot(begun.room, state, _ANN.id, state.now),
        messages.Ack(id=2, board=board),
        refusal.as_error(3),
        Refusal("room_full", seats=8).as_problem(),
        messages.RoomUpdate(room=room_views.room(settled.room)),
        messages.BoardUpdate(board=race_views.board(_RACE, dealt)),
        messages.RivalBoard(player=_ANN.id, board=board),
        messages.ProgressUpdate(race=_RACE, players=[progress[_ANN.id]]),
        messages.ChatUpdate(line=room.chat[0]),
        race_views.whole_replay(
            settled.race, deal, runs, {each.id: each.name for each in (_ANN, _BOB)}
        ),
        analysed,
        challenge_views.challenge(standings, PageQuery(), {_ANN.id: _ANN}, None),
        records.Records(records=list(career.records)),
        records.History(races=[past], total=1, next_offset=None),
        records.Rivals(rivals=[rival], total=1, next_offset=None),
        records.Export(player=_ANN, records=[], daily_streaks={}, rivals=[rival], races=[]),
    ]


def _event_after(heat: Finished) -> list[Model]:
    event = replace(planned("0a61c7e2f94b3d805c17", _NEW_EVENT, _ANN, _NOW), scored=1)
    totals = scoring.after_round({}, scoring.runs_in(heat), 0)
    people = {_ANN.id: _ANN, _BOB.id: _BOB}
    summary = event_views.summary(event)
    shown = events.Event(
        **dict(summary),
        now=event.ends_at,
        organiser=_ANN,
        schedule=event_views.schedule(event),
        over=True,
        standings=[event_views.standing(event, people[p], total, [_RACE]) for p, total in totals],
        total=2,
        next_offset=None,
        entry=None,
    )
    return [shown, events.Events(events=[summary], total=1, next_offset=None)]
