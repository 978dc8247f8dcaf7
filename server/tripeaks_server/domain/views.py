"""The only place where secret state becomes wire models."""

from tripeaks_protocol import replays, rooms
from tripeaks_protocol.errors import ErrorCode
from tripeaks_protocol.games import AnyBoard
from tripeaks_protocol.messages import Snapshot
from tripeaks_protocol.refusal import Refusal
from tripeaks_server.domain.board import Board
from tripeaks_server.domain.deal import Deal
from tripeaks_server.domain.race import Race, RaceState, Run
from tripeaks_server.domain.room import Room
from tripeaks_server.games.catalog import GAMES


def board(race_id: str, state: Board) -> AnyBoard:
    """For the board's owner alone."""
    return GAMES[state.settings.game].board.model_validate(
        {
            "race": race_id,
            "n": state.n,
            "status": state.status,
            "cards_left": state.position.cards_left,
            "score": state.score,
            "penalty_ms": state.penalty_ms,
            "legal": state.legal,
            **state.position.visible(),
        }
    )


def progress(player: str, state: Board) -> rooms.Progress:
    return rooms.Progress(
        player=player,
        n=state.n,
        status=state.status,
        cards_left=state.position.cards_left,
        score=state.score,
    )


def race(state: Race) -> rooms.Race:
    return rooms.Race(
        id=state.id,
        starts_at=state.starts_at,
        ends_at=state.ends_at,
        commitment=state.deal.commitment,
        settings=state.settings,
        racers=list(state.racers),
        hinted=state.hinted,
        results=None if state.results is None else list(state.results),
    )


def room(state: Room) -> rooms.Room:
    return rooms.Room(
        code=state.code,
        version=state.version,
        host=state.host,
        locked=state.locked,
        settings=state.setup.settings,
        phase=state.phase,
        players=[
            rooms.Seat(
                id=seat.id,
                name=seat.name,
                ping_ms=seat.ping_ms,
                bot=seat.bot,
                strength=seat.strength,
                ready=seat.is_ready,
                connected=seat.connected or seat.strength is not None,
                sitting_out=seat.sitting_out,
            )
            for seat in state.seats
        ],
        race=state.race,
    )


def snapshot(state: Room, current: RaceState | None, player: str | None, now: int) -> Snapshot:
    you = player if state.find_seat(player) else None
    own = current.board(you) if current and you else None
    return Snapshot(
        now=now,
        you=you,
        room=room(state),
        board=board(current.race.id, own) if current and own else None,
        progress=list(current.progress.values()) if current else [],
        chat=list(state.chat) if state.setup.settings.chat else [],
    )


def opened_deal(state: Race) -> Deal:
    """The one gate on a deal. Whatever shows or reuses a race's deck must get it from here."""
    if state.results is None:
        raise Refusal(ErrorCode.RACE_NOT_OVER, "this race is not over, so its deal is still secret")
    return state.deal


def replay(state: RaceState) -> replays.Replay:
    finished = state.race
    deal = opened_deal(finished)
    return replays.Replay(
        id=finished.id,
        settings=finished.settings,
        deck=list(deal.deck),
        seed=deal.seed,
        salt=deal.salt,
        commitment=deal.commitment,
        hinted=finished.hinted,
        results=list(finished.results or ()),
        runs=[_run(finished, racer, state.runs[racer.id]) for racer in finished.racers],
    )


def _run(finished: Race, racer: rooms.Racer, run: Run) -> replays.Run:
    status = next(result.status for result in finished.results or () if result.player == racer.id)
    return replays.Run(
        player=racer.id,
        name=racer.name,
        bot=racer.bot,
        ping_ms=racer.ping_ms,
        status=status,
        ended_ms=finished.cut_off_ms if status == "timed_out" else run.last_change_ms,
        moves=[replays.TimedMove(move=step.move, at_ms=step.at_ms) for step in run.steps],
    )
