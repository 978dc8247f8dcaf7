"""The consumer that rates the live racers of quick races, and keeps their runs for later ones."""

from tripeaks_protocol.quick import RatingChange
from tripeaks_server.domain import ratings
from tripeaks_server.domain.finished import Finished
from tripeaks_server.domain.pool import KeptRun
from tripeaks_server.domain.race import PoolDeal
from tripeaks_server.service.ledger.batch import Batch


async def count(batch: Batch) -> None:
    for finished in batch.races:
        if finished.pooled:
            _count_race(batch, finished, finished.pooled)


def _count_race(batch: Batch, finished: Finished, deal: PoolDeal) -> None:
    game, store, change = finished.settings.game, batch.store, batch.change
    careers = batch.ghosts | batch.careers
    in_race = [*finished.finishers, *(result.player for result in finished.stand_ins)]
    before = {player: careers[player].skill(game) for player in in_race if player in careers}
    for player, skill in ratings.after_race(finished, before).items():
        batch.careers[player] = batch.careers[player].with_skill(game, skill)
        moved = RatingChange(
            race=finished.race,
            ended_at=finished.ended_at,
            before=before[player].rating,
            after=skill.rating,
        )
        store.ratings.add_change(change, game, player, moved)
        if not skill.is_provisional:
            store.ratings.list_rating(change, game, player, skill.rating)
        finisher = finished.finishers[player]
        if finisher.has_moved and not finisher.result.too_fast:
            store.pool.keep_run(change, game, deal, KeptRun(player, finished.race, skill.mu))
