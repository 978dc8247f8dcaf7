"""What finished races add up to.

`ledger` takes races from the outboxes and hands each `Batch` to the consumers: `standings`,
`records`, `streaks`, `history`, `rivals`, `ratings` and `outings`. `careers` answers a player's
reads, and `leaderboards` everybody's.

A consumer is a module with `async def count(batch)`, listed in `ledger.CONSUMERS`. It changes
`batch.careers` or adds writes to `batch.change`, and writes in no other way. It may run again
after a conflict, but its writes commit together with the races' "counted" markers, so each race
takes effect once. No consumer relies on another's having run.
"""
