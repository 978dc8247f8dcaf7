"""The summary of a finished race, from which the ledger updates its players' careers."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from math import inf

from tripeaks_protocol.records import PastRace
from tripeaks_protocol.rooms import Result
from tripeaks_protocol.settings import Settings
from tripeaks_protocol.standings import merit_of
from tripeaks_server.domain.challenge.challenge import Entry, Rank, is_rehearsal
from tripeaks_server.domain.race.board import Board
from tripeaks_server.domain.race.race import DealtRace, PoolDeal, QuickLineup, Round, RunLog


@dataclass(frozen=True, slots=True)
class Finisher:
    result: Result
    merit: int
    bot: bool
    undid: bool
    cut_short: bool = False
    """The host ended the race or this run early, or the racer never saw a quick race's board."""
    got_halfway: bool = False
    """In a quick race, the run made up at least half of the way from the deal to a win."""


@dataclass(frozen=True, slots=True)
class Finished:
    """It holds all that the ledger needs, so a race can be counted after its replay is gone."""

    race: str
    ended_at: int
    settings: Settings
    hinted: bool
    challenge: str | None
    racers: int
    someone_lost: bool
    finishers: Mapping[str, Finisher]
    """The racers of whom the ledger keeps something. The server's bots are not among them."""
    room: str = ""
    quick: QuickLineup | None = None
    stand_ins: tuple[Result, ...] = ()
    """The results of the ghosts and bots that filled a quick race's empty places."""
    cut_off_ms: int = 0
    round: Round | None = None

    @classmethod
    def of(
        cls,
        race: DealtRace,
        played: Mapping[str, tuple[RunLog, Board]],
        unseated: Collection[str] = (),
    ) -> "Finished":
        """`unseated` are the racers whose runs the host ended. Nobody has beaten them."""
        if not _is_rehearsal(race):
            played = {p: each for p, each in played.items() if p not in race.load_testers}
        results = race.results or ()
        bots = {racer.id for racer in race.racers if racer.bot}
        # A quick race's score counts up to 0, which is a win.
        halfway = race.dealt().score / 2 if race.quick else inf
        finishers = {
            result.player: Finisher(
                result=result,
                merit=merit_of(result),
                bot=result.player in bots,
                undid=played[result.player][1].undos > 0,
                cut_short=race.cut_short or result.player in unseated,
                got_halfway=result.score >= halfway,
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
            someone_lost=any(
                r.place > 1 for r in results if not (r.unranked or r.player in unseated)
            ),
            finishers=finishers,
            room=race.room,
            quick=race.quick,
            stand_ins=tuple(r for r in results if race.quick and r.player not in played),
            cut_off_ms=race.cut_off_ms,
            round=race.round,
        )

    @property
    def is_rehearsal(self) -> bool:
        return _is_rehearsal(self)

    @property
    def pooled(self) -> PoolDeal | None:
        """The pool's deal, if this was a quick race among people, and so is rated."""
        return self.quick.pooled if self.quick else None

    @property
    def ghosts(self) -> Mapping[str, str]:
        """The race in which each ghost's run was made, by player."""
        return self.quick.ghosts if self.quick else {}

    def sets_records(self, player: str) -> bool:
        was_shown = self.settings.open_boards == "everyone"
        is_secret = self.settings.deal.kind not in ("seed", "deck") and not was_shown
        finisher = self.finishers[player]
        return is_secret and not (self.hinted or finisher.cut_short or finisher.result.unranked)

    def is_win(self, player: str) -> bool:
        result = self.finishers[player].result
        return result.place == 1 and (self.someone_lost or result.status == "won")

    def past_race(self, player: str) -> PastRace:
        return PastRace(
            race=self.race,
            ended_at=self.ended_at,
            settings=self.settings,
            racers=self.racers,
            result=self.finishers[player].result,
            challenge=self.challenge,
            cut_short=self.finishers[player].cut_short,
            quick=self.quick is not None,
            event=self.round.event if self.round else None,
            opens_at=self.pooled.opens_at
            if self.pooled
            else self.round.ends_at
            if self.round
            else None,
        )

    def entry(self, player: str, *, is_daily: bool) -> Entry:
        finisher = self.finishers[player]
        listed = self.is_rehearsal or not (is_daily and (finisher.bot or finisher.result.too_fast))
        return Entry(self.race, finisher.result, finisher.merit, listed)


def _is_rehearsal(race: DealtRace | Finished) -> bool:
    """Whether it is a load test's daily deal or event, which has standings and no other effect."""
    return race.round.is_rehearsal if race.round else is_rehearsal(race.challenge)


def as_ranked(past: PastRace, rank: Rank) -> PastRace:
    """An attempt's row of the history, with the place that it now has in the standings."""
    result = past.result.model_copy(update={"place": rank.place})
    return past.model_copy(update={"result": result, "racers": rank.total, "ranked": rank.listed})
