"""Reading the ledger: a player's own records, history, rivals and ratings, and leaderboards."""

from tripeaks_protocol.games import GameName
from tripeaks_protocol.paging import PageQuery
from tripeaks_protocol.players import Player
from tripeaks_protocol.quick import Outings, RatedPlayer, Rating, Ratings
from tripeaks_protocol.records import (
    Export,
    ExportedRace,
    History,
    PastRace,
    Records,
    Rival,
    Rivals,
    VariantRecord,
)
from tripeaks_protocol.refusal import Refusal
from tripeaks_protocol.standings import merit_of
from tripeaks_server.domain.career.finished import as_ranked
from tripeaks_server.domain.career.records import Career
from tripeaks_server.domain.career.rivals import HeadToHeads
from tripeaks_server.domain.challenge.challenge import DAY_MS
from tripeaks_server.domain.event.views import summary
from tripeaks_server.domain.identity import generated_names
from tripeaks_server.domain.identity.names import DELETED_NAME
from tripeaks_server.service.ledger.ledger import Ledger
from tripeaks_server.service.ledger.rivals import head_to_heads
from tripeaks_server.service.long_answers import LongAnswer, json_with
from tripeaks_server.service.races.replays import Replays
from tripeaks_server.store.store import Store
from tripeaks_server.store.transactions import until_done


class Careers:
    def __init__(self, store: Store, ledger: Ledger, replays: Replays) -> None:
        self._store = store
        self._ledger = ledger
        self._replays = replays

    async def records(self, player: str) -> Records:
        return Records(records=await self._records(player, await self._career(player)))

    async def history(self, player: str, page: PageQuery) -> History:
        await self._ledger.count_races_of(player)
        races, total = await self._store.ledger.history(player, page)
        races = await self._in_step_with_standings(player, races)
        return History(races=races, total=total, next_offset=page.next_offset(total))

    async def rivals(self, player: str, page: PageQuery) -> Rivals:
        await self._ledger.count_races_of(player)
        met = list((await head_to_heads(self._store, player)).items())
        rivals = await self._named(dict(met[page.offset : page.offset + page.limit]))
        return Rivals(rivals=rivals, total=len(met), next_offset=page.next_offset(len(met)))

    async def rating(self, player: str, game: GameName) -> Rating:
        return await self._rating(player, game, await self._career(player))

    async def outings(self, player: str, page: PageQuery) -> Outings:
        await self._ledger.count_races_of(player)
        outings = await self._store.ratings.outings(player)
        return Outings(
            outings=outings[page.offset : page.offset + page.limit],
            total=len(outings),
            next_offset=page.next_offset(len(outings)),
        )

    async def export(self, player: Player) -> LongAnswer[Export]:
        career = await self._career(player.id)
        history, _ = await self._store.ledger.history(player.id)
        history = await self._in_step_with_standings(player.id, history)
        today = await self._store.now() // DAY_MS
        head = Export(
            player=player,
            records=await self._records(player.id, career),
            daily_streaks={game: career.streak_days(game, today) for game in career.dailies},
            rivals=await self._named(await head_to_heads(self._store, player.id)),
            races=[],
            ratings=[await self._rating(player.id, game, career) for game in career.skills],
            outings=await self._store.ratings.outings(player.id),
            events=list(map(summary, await self._store.events.listed_for(player.id))),
        )
        races = (await self._exported(past, player.id) for past in history)
        return LongAnswer(head, "races", races)

    async def _career(self, player: str) -> Career:
        await self._ledger.count_races_of(player)
        return await self._store.ledger.career(player)

    async def _rating(self, player: str, game: GameName, career: Career) -> Rating:
        skill = career.skill(game)
        return Rating(
            game=game,
            rating=skill.rating,
            races=skill.races,
            provisional=skill.is_provisional,
            place=await self._store.ratings.place_of(game, player),
            changes=await self._store.ratings.changes(game, player),
        )

    async def _records(self, player: str, career: Career) -> list[VariantRecord]:
        challenges = dict.fromkeys(attempt.challenge for attempt in career.open_attempts)
        return career.records_by(await self._store.challenges.ranks(player, challenges))

    async def _in_step_with_standings(self, player: str, races: list[PastRace]) -> list[PastRace]:
        merits = {past.challenge: merit_of(past.result) for past in races if past.challenge}
        ranks = await self._store.challenges.ranks(player, merits)
        return [
            as_ranked(past, ranks[past.challenge]) if past.challenge in ranks else past
            for past in races
        ]

    async def _named(self, met: HeadToHeads) -> list[Rival]:
        people = await self._store.players.lookup(met)
        hiding = await self._store.rooms.hiding_names(m.room for m in met.values() if m.room)
        for rival, latest in met.items():
            is_hidden = latest.had_generated_names or latest.room in hiding
            if is_hidden and people[rival].name != DELETED_NAME:
                people[rival] = generated_names.disguised(latest.room, people[rival])
        return [
            Rival(player=people[rival], wins=score.wins, losses=score.losses, ties=score.ties)
            for rival, score in met.items()
        ]

    async def _exported(self, past: PastRace, player: str) -> str:
        try:
            deal, moves = await self._replays.own_moves(past.race, player)
        except Refusal as refusal:
            if refusal.code.retry:
                raise
            return ExportedRace(**dict(past), deck=None, moves=None).model_dump_json()
        return json_with(ExportedRace(**dict(past), deck=list(deal.deck), moves=[]), "moves", moves)

    async def leaderboard(self, game: GameName, viewer: str | None, page: PageQuery) -> Ratings:
        if viewer:
            await self._ledger.count_races_of(viewer)
        return await until_done(lambda: self._leaderboard_page(game, page))

    async def _leaderboard_page(self, game: GameName, page: PageQuery) -> Ratings | None:
        """One page. None means that expired players have just been taken off: ask again."""
        store = self._store
        ratings, total = await store.ratings.page(game, page)
        people = await store.players.existing(ratings)
        if expired := ratings.keys() - people.keys():
            change = store.ledger.transaction()
            for player in expired:
                store.ratings.unlist(change, game, player)
            await change.commit()
            return None
        rows: list[RatedPlayer] = []
        for index, (player, rating) in enumerate(ratings.items(), start=page.offset + 1):
            if not rows:
                place = await store.ratings.place_at(game, rating)
            else:
                place = rows[-1].place if rows[-1].rating == rating else index
            rows.append(RatedPlayer(place=place, player=people[player], rating=rating))
        return Ratings(ratings=rows, total=total, next_offset=page.next_offset(total))
