"""What finished races add up to for each player."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from tripeaks_protocol.games import GameName
from tripeaks_protocol.records import Best, PastRace, VariantRecord
from tripeaks_protocol.rooms import Result
from tripeaks_protocol.settings import Settings
from tripeaks_server.domain.board import Board
from tripeaks_server.domain.challenge import Entry
from tripeaks_server.domain.race import Race, Run
from tripeaks_server.domain.ranking import judge

MOST_RIVALS = 200


@dataclass(frozen=True, slots=True)
class Finisher:
    result: Result
    merit: int
    bot: bool
    undid: bool


@dataclass(frozen=True, slots=True)
class Finished:
    """All that the bookkeeping needs of a race, so that it need not outlive its replay."""

    race: str
    ended_at: int
    settings: Settings
    hinted: bool
    challenge: str | None
    racers: int
    someone_lost: bool
    finishers: Mapping[str, Finisher]
    """Those who have a token: not the server's own bots."""

    @classmethod
    def of(cls, race: Race, played: Mapping[str, tuple[Run, Board]]) -> "Finished":
        results = race.results or ()
        bots = {racer.id for racer in race.racers if racer.bot}
        finishers = {
            result.player: Finisher(
                result=result,
                merit=judge(result.player, *played[result.player])[0],
                bot=result.player in bots,
                undid=played[result.player][1].undos > 0,
            )
            for result in results
            if result.player in played
        }
        return cls(
            race=race.id,
            ended_at=race.ends_at,
            settings=race.settings,
            hinted=race.hinted,
            challenge=race.challenge,
            racers=len(results),
            someone_lost=any(result.place > 1 for result in results),
            finishers=finishers,
        )

    def past_race(self, player: str) -> PastRace:
        return PastRace(
            race=self.race,
            ended_at=self.ended_at,
            settings=self.settings,
            racers=self.racers,
            result=self.finishers[player].result,
            challenge=self.challenge,
        )

    def entry(self, player: str, *, is_daily: bool) -> Entry:
        finisher = self.finishers[player]
        listed = not (is_daily and (finisher.bot or finisher.result.too_fast))
        return Entry(self.race, finisher.result, finisher.merit, listed)


@dataclass(frozen=True, slots=True)
class Tally:
    wins: int = 0
    losses: int = 0
    ties: int = 0


@dataclass(frozen=True, slots=True)
class DailyStreak:
    last_day: int
    days: int
    days_before_gap: int = 0
    """The streak that ended just before the one day missed ahead of this one."""

    def with_day(self, day: int) -> "DailyStreak":
        if day == self.last_day + 1:
            return replace(self, last_day=day, days=self.days + 1)
        if day > self.last_day:
            return DailyStreak(day, 1, self.days if day == self.last_day + 2 else 0)
        if day == self.last_day - self.days:
            # An attempt begun before midnight can end after the next day's.
            return DailyStreak(self.last_day, self.days_before_gap + 1 + self.days)
        return self


@dataclass(frozen=True, slots=True)
class Career:
    records: tuple[VariantRecord, ...] = ()
    rivals: Mapping[str, Tally] = field(default_factory=dict)
    """Latest met first."""
    dailies: Mapping[GameName, DailyStreak] = field(default_factory=dict)

    def streak_days(self, game: GameName, today: int) -> int:
        streak = self.dailies.get(game)
        return streak.days if streak and streak.last_day >= today - 1 else 0

    def with_daily(self, game: GameName, day: int) -> "Career":
        streak = self.dailies[game].with_day(day) if game in self.dailies else DailyStreak(day, 1)
        return replace(self, dailies={**self.dailies, game: streak})

    def with_meetings(self, merit: int, others: Mapping[str, int]) -> "Career":
        met = {}
        for rival, theirs in others.items():
            tally = self.rivals.get(rival, Tally())
            met[rival] = Tally(
                tally.wins + (merit < theirs),
                tally.losses + (merit > theirs),
                tally.ties + (merit == theirs),
            )
        earlier = {rival: tally for rival, tally in self.rivals.items() if rival not in met}
        return replace(self, rivals=dict(list((met | earlier).items())[:MOST_RIVALS]))

    def with_race(self, finished: Finished, player: str) -> "Career":
        settings = finished.settings
        if finished.hinted or settings.deal.kind in ("seed", "deck"):
            return self
        fresh = VariantRecord(game=settings.game, options=dict(settings.options))
        same = (r for r in self.records if (r.game, r.options) == (fresh.game, fresh.options))
        before = next(same, fresh)
        after = _counted(before, finished, finished.finishers[player])
        return replace(self, records=(after, *(r for r in self.records if r is not before)))


def _counted(record: VariantRecord, finished: Finished, finisher: Finisher) -> VariantRecord:
    result = finisher.result
    is_win = result.place == 1 and (finished.someone_lost or result.status == "won")
    streak = record.win_streak + 1 if is_win else 0
    changes: dict[str, object] = {
        "races": record.races + 1,
        "wins": record.wins + is_win,
        "win_streak": streak,
        "best_win_streak": max(record.best_win_streak, streak),
    }
    if not (finisher.undid or result.too_fast):
        time = record.best_time_ms
        if result.status == "won" and (time is None or result.elapsed_ms < time.value):
            changes["best_time_ms"] = Best(value=result.elapsed_ms, race=finished.race)
        name = "best_streak_score" if finished.settings.scoring == "streak" else "best_score"
        score: Best | None = getattr(record, name)
        if score is None or result.score > score.value:
            changes[name] = Best(value=result.score, race=finished.race)
    return record.model_copy(update=changes)
