"""The checker: pure functions from a run's evidence to the promises that it shows were broken."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from http import HTTPStatus
from itertools import combinations

from loadtest.faults import event_checks, quick_checks
from loadtest.faults.evidence import Evidence, Exchange, Findings, History, SeenBoard
from tripeaks_protocol.commands import MakeMove, Resign, Say
from tripeaks_protocol.errors import ErrorCode
from tripeaks_protocol.replays import Replay, Run
from tripeaks_protocol.rooms import Race, Result
from tripeaks_server.domain.race import audit, views
from tripeaks_server.domain.race.board import Board
from tripeaks_server.games.interface import IllegalMove

# The error allowed between two instants. Redis and the run both round the wall clock, and a sending
# time is worked out from the monotonic one.
_CLOCK_SLACK_MS = 50
# Nobody can avoid a command that crosses the end of a race, or the start of the next.
_CROSSINGS = {
    "move": ErrorCode.NOT_RACING,
    "resign": ErrorCode.NOT_RACING,
    "ready": ErrorCode.WRONG_PHASE,
}


def violations(evidence: Evidence) -> dict[str, list[str]]:
    """What each check found, by its name."""
    return {name: list(check(evidence)) for name, check in CHECKS.items()}


def _nothing_acked_is_lost(evidence: Evidence) -> Findings:
    for who, run, acked in _runs_and_acks(evidence):
        stored = [timed.move for timed in run.moves] if run else []
        for command in (exchange.command for exchange in acked):
            if isinstance(command, MakeMove):
                if stored[command.n - 1 : command.n] != [command.move]:
                    yield f"{who}: move {command.n} was acked, but is not in the replay"
            elif not run or run.status != "resigned":
                yield f"{who}: a resignation was acked, but is not in the replay"
    for history in evidence.histories:
        heard = {text for _, text in history.chat}
        for command, refusal, *_ in history.exchanges:
            if isinstance(command, Say) and not refusal and command.text not in heard:
                yield f"{history.name}: {command.text!r} was acked, but is not in the chat"


def _nothing_is_applied_twice(evidence: Evidence) -> Findings:
    for who, run, acked in _runs_and_acks(evidence):
        moves = sum(isinstance(exchange.command, MakeMove) for exchange in acked)
        if run and len(run.moves) > moves:
            yield f"{who}: the replay has {len(run.moves)} moves, but {moves} were acked"
    lines = {line for history in evidence.histories for line in history.chat}
    for text, times in Counter(text for _, text in lines).items():
        if times > 1:
            yield f"{text!r} was said once, but is in the chat {times} times"


def _all_get_one_result(evidence: Evidence) -> Findings:
    for history, race, _, replay in _races_seen(evidence):
        if race.results is not None and race.results != replay.results:
            yield f"{history.name} in {race.id}: was told other results than the replay's"
    for replay in evidence.replays.values():
        for fault in audit.faults(replay):
            yield f"{replay.id}: {fault}"


def _no_race_is_left_open(evidence: Evidence) -> Findings:
    heard_of = {seen.race.id for history in evidence.histories for seen in history.races}
    recorded = {past.race for export in evidence.exports.values() for past in export.races}
    for race in sorted({*heard_of, *recorded, *evidence.stored} - evidence.replays.keys()):
        yield f"{race} has no replay"
    for room in evidence.rooms.values():
        if room.race and room.race.results is None:
            yield f"room {room.code} is still in its {room.phase} phase"


def _records_count_once(evidence: Evidence) -> Findings:
    raced = defaultdict[str, dict[str, Result]](dict)
    counted, wins = Counter[str](), Counter[str]()
    meetings = defaultdict[str, Counter[str]](Counter)
    for replay in evidence.replays.values():
        live = {run.player for run in replay.runs if not run.ghost} & evidence.exports.keys()
        people = [result for result in replay.results if result.player in live]
        someone_lost = any(result.place > 1 for result in replay.results)
        for result in people:
            raced[result.player][replay.id] = result
        people = [result for result in people if not evidence.missed(replay.id, result.player)]
        for result in people:
            counted[result.player] += 1
            wins[result.player] += result.place == 1 and (someone_lost or result.status == "won")
        for one, other in combinations(people, 2):
            meetings[one.player][other.player] += 1
            meetings[other.player][one.player] += 1
    for player, export in evidence.exports.items():
        listed = {past.race: past.result for past in export.races}
        met = {rival.player.id: rival.wins + rival.losses + rival.ties for rival in export.rivals}
        for what, recorded, played in (
            ("races", sum(record.races for record in export.records), counted[player]),
            ("wins", sum(record.wins for record in export.records), wins[player]),
            ("races in the history", len(export.races), len(raced[player])),
            ("meetings with rivals", met, dict(meetings[player])),
        ):
            if recorded != played:
                yield f"{export.player.name} has {recorded} {what}; the replays give {played}"
        if listed != raced[player]:
            yield f"{export.player.name} has other results in the history than in the replays"


def _all_get_the_committed_deal(evidence: Evidence) -> Findings:
    for history, race, _, replay in _races_seen(evidence):
        if race.commitment != replay.commitment:
            yield f"{history.name} in {race.id}: was told another commitment than the replay's"


def _each_sees_only_their_own_board(evidence: Evidence) -> Findings:
    """Compares boards to the byte, so an early card, a rival's board or another deal all fail."""
    for history in evidence.histories:
        by_race = defaultdict[str, list[SeenBoard]](list)
        for seen in history.boards:
            by_race[seen.race].append(seen)
        for race in by_race.keys() & evidence.replays.keys():
            own = _boards_of(evidence.replays[race], history.player)
            if wrong := [seen.n for seen in by_race[race] if seen.json not in own]:
                yield f"{history.name} in {race}: the board at move {wrong[0]} is not the replay's"
            steps = [(seen.n, seen.status != "playing") for seen in by_race[race]]
            if steps != sorted(steps):
                yield f"{history.name} in {race}: the board went back"


def _one_clock_rules(evidence: Evidence) -> Findings:
    starts_at: dict[str, int] = {}
    for history, race, at, _ in _races_seen(evidence):
        who = f"{history.name} in {race.id}"
        if starts_at.setdefault(race.id, race.starts_at) != race.starts_at:
            yield f"{who}: was told of another start than the others"
        if race.ends_at > race.starts_at + race.settings.time_limit_s * 1000:
            yield f"{who}: was told of an end after the time limit"
        if race.results is not None and at < race.ends_at - _CLOCK_SLACK_MS:
            yield f"{who}: had the results before the end"
    for history in evidence.histories:
        for seen in history.boards:
            if seen.at < starts_at.get(seen.race, 0) - _CLOCK_SLACK_MS:
                yield f"{history.name} in {seen.race}: had a board before the start"
    for who, run, acked in _runs_and_acks(evidence):
        for command, _, sent_at, answered_at in acked:
            if isinstance(command, MakeMove) and run and command.n <= len(run.moves):
                timed_at = starts_at[command.race] + run.moves[command.n - 1].at_ms
                if (early_ms := sent_at - timed_at) > _CLOCK_SLACK_MS:
                    yield f"{who}: move {command.n} is timed {early_ms:.0f} ms before its sending"
                if (late_ms := timed_at - answered_at) > _CLOCK_SLACK_MS:
                    yield f"{who}: move {command.n} is timed {late_ms:.0f} ms after its ack"


def _all_heals(evidence: Evidence) -> Findings:
    yield from evidence.stalls
    for history in (history for history in evidence.histories if history.room):
        for command, refusal, *_ in history.exchanges:
            if refusal and refusal != _CROSSINGS.get(command.type):
                yield f"{history.name}: a fair '{command.type}' was refused with {refusal}"
        if history.last_view is None:
            yield f"{history.name} ended with no connection: {history.ending or 'still trying'}"
            continue
        shown, progress = history.last_view
        if shown.race != evidence.rooms[history.room].race:
            yield f"{history.name} ended with a stale race"
        elif shown.race and (replay := evidence.replays.get(shown.race.id)):
            counts = {player: (each.n, each.status) for player, each in progress.items()}
            if counts != {run.player: (len(run.moves), run.status) for run in replay.runs}:
                yield f"{history.name} ended with stale progress"
        # Strangers go on to their next race.
        if not (shown.quick or shown.heat or all(seat.connected for seat in shown.players)):
            yield f"{history.name} ended with a player shown as away"


def _gateways_own_up(evidence: Evidence) -> Findings:
    for strike in evidence.strikes:
        for status in strike.readiness:
            if status != HTTPStatus.SERVICE_UNAVAILABLE:
                yield f"/readyz said {status} during {strike.fault}"
    for number, log in enumerate(evidence.logs):
        if (start := log.find("Traceback")) >= 0:
            yield f"gateway {number} logged:\n{log[start : start + 3000]}"


CHECKS: dict[str, Callable[[Evidence], Findings]] = {
    "nothing acked is lost": _nothing_acked_is_lost,
    "nothing is applied twice": _nothing_is_applied_twice,
    "one result, the same for all": _all_get_one_result,
    "no race is left open": _no_race_is_left_open,
    "records count once": _records_count_once,
    "the committed deal": _all_get_the_committed_deal,
    "only your own board": _each_sees_only_their_own_board,
    "one clock": _one_clock_rules,
    "one seat for each ask": quick_checks.each_ask_gets_one_seat,
    "no deck twice": quick_checks.nobody_gets_a_deck_twice,
    "a pooled deal stays shut": quick_checks.pooled_deals_stay_shut,
    "ratings move once": quick_checks.ratings_move_once,
    "a ghost is its recorded run": quick_checks.ghosts_repeat_their_runs,
    "a room lists each race once": quick_checks.rooms_list_each_race_once,
    "each round counts once": event_checks.rounds_count_once,
    "one deal, start and seat a round": event_checks.heats_make_one_round,
    "all heals": _all_heals,
    "gateways fail cleanly": _gateways_own_up,
}


def _races_seen(evidence: Evidence) -> Iterator[tuple[History, Race, float, Replay]]:
    for history in evidence.histories:
        for race, at in history.races:
            if replay := evidence.replays.get(race.id):
                yield history, race, at, replay


def _runs_and_acks(evidence: Evidence) -> Iterator[tuple[str, Run | None, list[Exchange]]]:
    """For each racer in each race, the stored run and the acked moves and resignations."""
    runs = defaultdict[str | None, dict[str, Run]](dict)
    for replay in evidence.replays.values():
        for run in (run for run in replay.runs if not run.ghost):
            runs[run.player][replay.id] = run
    for history in (history for history in evidence.histories if history.plays):
        acked: dict[str, list[Exchange]] = {race: [] for race in runs[history.player]}
        for exchange in history.exchanges:
            if isinstance(exchange.command, MakeMove | Resign) and not exchange.refusal:
                acked.setdefault(exchange.command.race, []).append(exchange)
        for race, exchanges in acked.items():
            yield f"{history.name} in {race}", runs[history.player].get(race), exchanges


def _boards_of(replay: Replay, player: str | None) -> set[str]:
    """Every board that the player had in the race, as JSON."""
    run = next((run for run in replay.runs if run.player == player and not run.ghost), None)
    if run is None:
        return set()
    dealt = Board.dealt(replay.settings, tuple(replay.deck))
    boards = [dealt]
    try:
        for timed in run.moves:
            boards.append(boards[-1].after(timed.move).timed(timed.at_ms, timed.credit_ms))
    except IllegalMove:
        return set()
    boards.append(boards[-1].resigned() if run.status == "resigned" else boards[-1].cut_off())
    return {views.board(replay.id, board).model_dump_json() for board in boards}
