"""What a finished race adds to the ledger. Each consumer is a function of a `Batch` of races.

A consumer changes `batch.careers` or adds writes to `batch.change`, and writes in no other way. It
may run again after a conflict, but its writes commit together with the races' "counted" markers, so
each race takes effect once. No consumer relies on another's having run.
"""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import replace

from tripeaks_protocol.quick import Outing
from tripeaks_server.domain.career import ratings
from tripeaks_server.domain.career.finished import as_ranked
from tripeaks_server.domain.challenge.challenge import DAY_MS
from tripeaks_server.domain.event.scoring import runs_in
from tripeaks_server.domain.quick.pool import KeptRun
from tripeaks_server.service.ledger.batch import Batch
from tripeaks_server.service.ledger.rivals import add_meetings

Consumer = Callable[[Batch], Awaitable[None]]


async def enter_in_standings(batch: Batch) -> None:
    challenges = batch.store.challenges
    for finish, attempt in batch.attempts():
        await challenges.enter(batch.change, attempt.challenge, finish.player, attempt.entry)


async def add_to_events(batch: Batch) -> None:
    """Adds each heat's runs to its round's field."""
    events = batch.store.events
    heats = [(finished, finished.round) for finished in batch.races if finished.round]
    for event_id in {of.event for _, of in heats}:
        if loaded := await events.load(event_id, batch.change):
            event = loaded.event
            for finished, of in (heat for heat in heats if heat[1].event == event_id):
                events.add_heat(batch.change, event, of, finished.room, runs_in(finished))
                if of.number <= event.scored:
                    # The round was scored without this heat, so it must be scored again.
                    event = replace(event, scored=of.number - 1)
                    events.save(batch.change, event)


async def update_records(batch: Batch) -> None:
    for finish in batch.finishes:
        player, finished, attempt = finish.player, finish.finished, finish.attempt
        career = batch.careers[player]
        if due := career.attempts_to_settle(finished.ended_at):
            challenges = dict.fromkeys(each.challenge for each in due)
            ranks = await batch.store.challenges.ranks(player, challenges)
            career = career.settled(finished.ended_at, ranks)
        if attempt:
            career = career.with_attempt(finished, player, attempt.challenge, attempt.rank)
        else:
            career = career.with_race(finished, player)
        # Any race renews a career's lifetime, even one that sets no record.
        batch.careers[player] = replace(career)


async def extend_daily_streaks(batch: Batch) -> None:
    """Counts the days in a row on which a player has attempted a daily deal."""
    for finish, attempt in batch.attempts():
        player, daily = finish.player, attempt.challenge
        if daily.day is not None:
            batch.careers[player] = batch.careers[player].with_daily(daily.settings.game, daily.day)


async def add_to_histories(batch: Batch) -> None:
    """Adds each race to its players' histories, and to the day's total."""
    for finish in batch.finishes:
        past = finish.finished.past_race(finish.player)
        if finish.attempt:
            past = as_ranked(past, finish.attempt.rank)
        batch.store.ledger.add_to_history(batch.change, finish.player, past)
    for finished in batch.races:
        batch.store.ledger.add_race_to_day(batch.change, finished.ended_at // DAY_MS)


async def rate_quick_races(batch: Batch) -> None:
    """Rates the live racers of quick races, and keeps their runs to be ghosts in later ones."""
    store, change = batch.store, batch.change
    for finish in batch.finishes:
        player, finished = finish.player, finish.finished
        if finished.pooled is None:
            continue
        game, career = finished.settings.game, batch.careers[player]
        skill, moved = ratings.after_race(finished, player, career.skill(game))
        batch.careers[player] = career.with_skill(game, skill)
        store.ratings.add_change(change, game, player, moved)
        if not skill.is_provisional:
            store.ratings.list_rating(change, game, player, skill.rating)
        if moved.run_kept:
            run = KeptRun(player, finished.race, skill.mu)
            store.pool.keep_run(change, game, finished.pooled, run)


async def report_outings(batch: Batch) -> None:
    """Tells players how their ghosts did in quick races. Each such race is an outing."""
    for finished in batch.races:
        places = [finisher.result.place for finisher in finished.finishers.values()]
        for result in finished.stand_ins:
            player = result.player
            if player not in finished.ghosts or player not in batch.ghosts:
                continue
            outing = Outing(
                run=finished.ghosts[player],
                game=finished.settings.game,
                ended_at=finished.ended_at,
                place=result.place,
                racers=finished.racers,
                people=len(places),
                people_beaten=sum(result.place < place for place in places),
            )
            batch.store.ratings.add_outing(batch.change, player, outing)


CONSUMERS: Sequence[Consumer] = (
    enter_in_standings,
    add_to_events,
    update_records,
    extend_daily_streaks,
    add_to_histories,
    add_meetings,
    rate_quick_races,
    report_outings,
)
REHEARSAL_CONSUMERS: Sequence[Consumer] = (enter_in_standings, add_to_events)
"""The load testers' daily deal and events have standings, and leave nothing else."""
