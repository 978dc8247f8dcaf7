"""A race in its room, from the end of the countdown to the results."""

from dataclasses import replace

from tripeaks_server.domain import playback, views
from tripeaks_server.domain.change import Change, called_off
from tripeaks_server.domain.race import RaceState, Run
from tripeaks_server.domain.ranking import rank
from tripeaks_server.domain.room import Room

# Bots that move within this long of each other share one commit.
_LEAST_TICK_MS = 200


def advance(room: Room, state: RaceState | None) -> Change:
    """What the clock, or the racers' moves, have made due in a room with a race on."""
    if state is None:
        return called_off(room)
    if room.phase == "countdown":
        return _begin(room, state) if state.now >= state.race.starts_at else Change(room)
    return _settle(room, state) if state.sealed else _play_back(room, state)


def _begin(room: Room, state: RaceState) -> Change:
    assert room.race is not None
    race = replace(state.race, racers=tuple(room.race.racers))
    ids = [racer.id for racer in race.racers]
    people = [player for player in ids if player not in state.scripts]
    if not people:
        return called_off(room)
    dealt = race.dealt()
    # A bot's win brings the end forward from the outset, but the room is not told until it comes.
    bots = [state.scripts[player] for player in ids if player in state.scripts]
    end_ms = playback.latest_end_ms(race, [(run, run.board(dealt)) for run in bots])
    race = replace(race, ends_at=race.starts_at + (end_ms if dealt.status == "playing" else 0))
    room = replace(room, phase="racing", next_step_at=playback.next_step_at(state, race, 0))
    return Change(
        room,
        race,
        boards=dict.fromkeys(ids, dealt),
        runs=dict.fromkeys(ids, Run()),
        movers=people,
    )


def _play_back(room: Room, state: RaceState) -> Change:
    race, now_ms = state.race, state.now - state.race.starts_at
    played = {p: playback.played_until(state, p, now_ms) for p in state.runs if p in state.scripts}
    moved = {player: each for player, each in played.items() if each[0] != state.runs[player]}
    boards = {player: board for player, (_, board) in moved.items()}
    if any(board.status == "won" for board in {**state.boards, **boards}.values()):
        room = room.with_race(ends_at=race.ends_at)
    step_at = playback.next_step_at(state, race, now_ms)
    if step_at is not None:
        step_at = min(race.ends_at, max(step_at, state.now + _LEAST_TICK_MS))
    room = replace(room, next_step_at=step_at)
    runs = {player: run for player, (run, _) in moved.items()}
    return Change(room, race if moved else None, boards, runs)


def _settle(room: Room, state: RaceState) -> Change:
    race = state.race
    bots = [player for player in state.runs if player in state.scripts]
    people = {p: (run, state.boards[p]) for p, run in state.runs.items() if p not in bots}
    # A move can land between a host's order to end the race and that order's commit.
    ended_ms = max(
        race.ends_at - race.starts_at, *(run.last_change_ms for run, _ in people.values())
    )
    cut_off_ms = ended_ms
    if all(board.status != "playing" for _, board in people.values()):
        # Nobody waits for bots: they get the time that they would have had.
        whole = [playback.played_until(state, p, state.scripts[p].last_change_ms) for p in bots]
        cut_off_ms = playback.latest_end_ms(race, [*people.values(), *whole])
    played = people | {player: playback.played_until(state, player, cut_off_ms) for player in bots}

    runs = {player: run for player, (run, _) in played.items()}
    seated = {seat.id: seat.racer for seat in room.seats}
    race = replace(
        race,
        ends_at=race.starts_at + ended_ms,
        cut_off_ms=cut_off_ms,
        racers=tuple(seated.get(racer.id, racer) for racer in race.racers),
        results=rank(race.dealt(), runs),
    )
    room = replace(room, phase="results", race=views.race(race), next_step_at=None)
    return Change(room, race, {p: board.cut_off() for p, (_, board) in played.items()}, runs)
