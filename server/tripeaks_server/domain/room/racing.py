"""A race in its room, from the end of the countdown to the results."""

from collections.abc import Mapping
from dataclasses import replace

from tripeaks_server.domain.career.finished import Finished
from tripeaks_server.domain.contest import contest_of
from tripeaks_server.domain.identity.names import TO_LOOK_UP
from tripeaks_server.domain.race import playback, views
from tripeaks_server.domain.race.board import Board
from tripeaks_server.domain.race.race import BoardsAhead, DealtRace, RaceState, Role, RunLog
from tripeaks_server.domain.race.ranking import rank, team_results
from tripeaks_server.domain.room import absence, past_races, settings
from tripeaks_server.domain.room.change import Change, called_off
from tripeaks_server.domain.room.pace import Pace
from tripeaks_server.domain.room.room import Room

# Bots that move within this long of each other share one commit.
_LEAST_TICK_MS = 200


def advance(room: Room, state: RaceState | None) -> Change:
    """What the clock, or the racers' moves, have made due in a room with a race on."""
    if state is None:
        return called_off(room)
    if room.phase == "countdown":
        if state.now < state.race.starts_at:
            return Change(room)
        return _begin(room, state.race, state.planned_runs, state.ahead)
    if state.sealed:
        return absence.excusing_the_absent(_settle(room, state))
    return _play_back(room, state)


def runs_to_resign(room: Room, state: RaceState, pace: Pace) -> dict[str, Board]:
    """The boards of racers who are still playing, and have lost their seats or are given up on."""
    players = [*room.withdrawals, *absence.given_up_on(room, state, pace)]
    boards = {p: state.boards[p] for p in players if state.role(p) is Role.LIVE}
    return {p: board for p, board in boards.items() if board.status == "playing"}


def at_place(settled: Change, place: int) -> Change:
    """An attempt's end, with the place that it takes in its challenge's standings."""
    assert settled.race is not None
    assert settled.past_race is not None
    results = tuple(each.model_copy(update={"place": place}) for each in settled.race.results or ())
    race = replace(settled.race, results=results)
    named = [each.model_copy(update={"place": place}) for each in settled.past_race.results]
    return replace(
        settled,
        race=race,
        room=settled.room.with_race(results=list(results)),
        past_race=settled.past_race.model_copy(update={"results": named}),
    )


def dealt_at_once(started: Change, ahead: BoardsAhead) -> Change:
    """The start of a race that has no countdown, with its deal in the same change."""
    assert started.race is not None
    begun = _begin(started.room, started.race, started.planned_runs, ahead)
    if begun.race is None:
        return started
    return replace(begun, room=absence.noting_who_sees(begun.room), passed_through=started.room)


def _begin(
    room: Room, race: DealtRace, planned: Mapping[str, RunLog], ahead: BoardsAhead
) -> Change:
    assert room.race is not None
    ids = [racer.id for racer in room.race.racers]
    load_testers = tuple(seat.id for seat in room.seats if seat.is_load_tester and seat.id in ids)
    race = replace(
        race,
        racers=tuple(room.race.racers),
        to_drop=room.race.to_drop,
        still_in=room.race.still_in,
        load_testers=load_testers,
    )
    people = [player for player in ids if player not in planned]
    if not people:
        return called_off(room)
    dealt = race.dealt()
    planned_runs = {p: planned[p].delayed(race.wait_ms(p)) for p in ids if p in planned}
    # A bot's win brings the end forward from the outset, but the room is not told until it comes.
    bots = {r.id: planned_runs[r.id] for r in race.racers if r.id in planned_runs and race.ranks(r)}
    ends = {p: (run, playback.board_of(run, dealt, ahead.get(p, ()))) for p, run in bots.items()}
    end_ms = playback.latest_end_ms(race, ends)
    race = replace(race, ends_at=race.starts_at + (end_ms if dealt.status == "playing" else 0))
    return Change(
        replace(room, phase="racing", next_step_at=playback.next_step_at(race, planned_runs, 0)),
        race,
        boards=dict.fromkeys(ids, dealt),
        withheld=[player for player in people if race.wait_ms(player)],
        runs=dict.fromkeys(ids, RunLog()),
        planned_runs=planned_runs,
        movers=people,
    )


def _play_back(room: Room, state: RaceState) -> Change:
    race, now_ms = state.race, state.now - state.race.starts_at
    played = {
        p: playback.played_until(state, p, now_ms) for p in state.runs if p in state.planned_runs
    }
    moved = {player: each for player, each in played.items() if each[0] != state.runs[player]}
    boards = {player: board for player, (_, board) in moved.items()}
    for player, board in state.boards.items():
        # Telling a racer of the same board again does no harm.
        if race.wait_ms(player) and board.n == 0 and not state.is_waiting(player):
            boards.setdefault(player, board)
    so_far = {p: (run, state.boards[p]) for p, run in state.runs.items()} | played
    if any(board.status == "won" for _, board in so_far.values()):
        race = replace(race, ends_at=min(race.ends_at, _end_after_a_win(room, race, so_far)))
        room = room.with_race(ends_at=race.ends_at)
    step_at = playback.next_step_at(race, state.planned_runs, now_ms)
    if step_at is not None:
        # A run's last move is never put off, since a win may end the race.
        ends = (race.starts_at + run.last_change_ms for run in state.planned_runs.values())
        step_at = max(step_at, state.now + _LEAST_TICK_MS)
        step_at = min(race.ends_at, step_at, *(at for at in ends if at > state.now))
    room = replace(room, next_step_at=step_at)
    runs = {player: run for player, (run, _) in moved.items()}
    return Change(room, race if boards or race != state.race else None, boards, runs=runs)


def _end_after_a_win(
    room: Room, race: DealtRace, played: Mapping[str, tuple[RunLog, Board]]
) -> int:
    """When the race ends after a win. It allows for the racers' real lag, not the worst case."""
    pings = {seat.id: seat.ping_ms or 0 for seat in room.seats if not seat.strength}
    chasing = {p: b.lag for p, (_, b) in played.items() if p in pings and b.status == "playing"}

    def catch_up_ms(won: Board) -> int:
        needs = (lag.catch_up_ms(won.credit_ms, pings[p]) for p, lag in chasing.items() if lag)
        return max(needs, default=0)

    ranked = {racer.id: played[racer.id] for racer in race.racers if race.ranks(racer)}
    return race.starts_at + playback.latest_end_ms(race, ranked, catch_up_ms)


def _settle(room: Room, state: RaceState) -> Change:
    race = replace(state.race, racers=tuple(filter(state.race.ranks, state.race.racers)))
    played_back = [racer.id for racer in race.racers if racer.id not in state.live]
    people = {p: (run, state.boards[p]) for p, run in state.runs.items() if p in state.live}
    # A move can land between a host's order to end the race and that order's commit.
    ended_ms = max(
        race.ends_at - race.starts_at, *(run.last_change_ms for run, _ in people.values())
    )
    cut_off_ms = ended_ms
    if all(board.status != "playing" for _, board in people.values()):
        # Nobody waits for bots or ghosts: they get the time that they would have had.
        whole = {
            p: playback.played_until(state, p, state.planned_runs[p].last_change_ms)
            for p in played_back
        }
        cut_off_ms = playback.latest_end_ms(race, people | whole, lambda won: 0)
    played = people | {p: playback.played_until(state, p, cut_off_ms) for p in played_back}
    results = rank(played, [racer.id for racer in race.racers if racer.unranked])

    pings = {seat.id: {"ping_ms": seat.ping_ms} for seat in room.seats}
    race = replace(
        race,
        ends_at=race.starts_at + ended_ms,
        cut_off_ms=cut_off_ms,
        racers=tuple(racer.model_copy(update=pings.get(racer.id)) for racer in race.racers),
        results=results,
        team_results=tuple(team_results(results, {r.id: r.team for r in race.racers})),
    )
    unseated = [p for p, (run, _) in people.items() if _was_ended_by_host(room, race, p, run)]
    standing = contest_of(race.settings).after_race(room.series, race, room.removed)
    part_of = None if standing is room.series else standing
    room = replace(
        room,
        phase="results",
        setup=settings.after_race(room.setup, race.settings),
        race=views.race(race),
        series=standing,
        next_step_at=None,
        withdrawals={},
        finished_races=room.finished_races + 1,
    )
    racers = [*room.first_racers, *(p for p in people if p not in race.load_testers)]
    room = replace(room, first_racers=tuple(dict.fromkeys(racers))[:2])
    boards = {player: board.cut_off() for player, (_, board) in played.items()}
    finished = Finished.of(race, people, unseated)
    bots = [player for player in played_back if state.role(player) is Role.BOT]
    return Change(
        past_races.with_removals_noted(room),
        _to_store(race, boards, bots),
        boards,
        runs={player: run for player, (run, _) in played.items()},
        finished=finished if finished.finishers else None,
        past_race=past_races.entry_for(room, race, part_of, bots),
    )


def _to_store(race: DealtRace, boards: Mapping[str, Board], servers_bots: list[str]) -> DealtRace:
    """A finished race keeps no person's name, so renaming and deleting need never rewrite it."""
    nameless = {"name": TO_LOOK_UP}
    return replace(
        race,
        racers=tuple(
            r if r.id in servers_bots else r.model_copy(update=nameless) for r in race.racers
        ),
        move_counts={player: board.n for player, board in boards.items()},
        quick=race.quick and replace(race.quick, unplaced_bots={}),
    )


def _was_ended_by_host(room: Room, race: DealtRace, player: str, run: RunLog) -> bool:
    """Whether the host cut this run short. Removing a racer who has finished erases nothing."""
    withdrawal = room.withdrawals.get(player)
    if withdrawal is None or not withdrawal.by_host or run.resigned_ms is None:
        return False
    return race.starts_at + run.resigned_ms >= withdrawal.at
