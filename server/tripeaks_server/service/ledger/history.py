"""The consumer that lists each player's races."""

from tripeaks_server.domain.finished import as_ranked
from tripeaks_server.service.ledger.batch import Batch


async def count(batch: Batch) -> None:
    for outcome in batch.outcomes:
        past = outcome.finished.past_race(outcome.player)
        if outcome.attempt:
            past = as_ranked(past, outcome.attempt.rank)
        batch.store.ledger.add_to_history(batch.change, outcome.player, past)
