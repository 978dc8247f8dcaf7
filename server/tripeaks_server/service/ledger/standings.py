"""The consumer that enters each attempt in its challenge's standings."""

from tripeaks_server.service.ledger.batch import Batch


async def count(batch: Batch) -> None:
    challenges = batch.store.challenges
    for finish, attempt in batch.attempts():
        await challenges.enter(batch.change, attempt.challenge, finish.player, attempt.entry)
