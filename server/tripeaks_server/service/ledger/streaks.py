"""The consumer that counts the days in a row on which a player attempted a daily deal."""

from tripeaks_server.service.ledger.batch import Batch


async def count(batch: Batch) -> None:
    for finish, attempt in batch.attempts():
        player, daily = finish.player, attempt.challenge
        if daily.day is not None:
            batch.careers[player] = batch.careers[player].with_daily(daily.settings.game, daily.day)
