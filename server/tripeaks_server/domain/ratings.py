"""How a quick race moves a player's rating."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from openskill.models import BradleyTerryFull

from tripeaks_protocol.settings import Strength
from tripeaks_server.domain.finished import Finished

PROVISIONAL_RACES = 10
_FIRST_MU = 25.0
_FIRST_RATING = 1000
_POINTS_A_MU = 20
# With `PlackettLuce`, a tie ahead can leave the racer behind it with as big a gain as the winners.
_MODEL = BradleyTerryFull()


@dataclass(frozen=True, slots=True)
class Skill:
    mu: float = _FIRST_MU
    """The best guess at the player's strength."""
    sigma: float = _FIRST_MU / 3
    """How unsure that guess is."""
    races: int = 0

    @property
    def rating(self) -> int:
        """It leaves out `sigma`, whose shrinking would show a loss as a gain."""
        return _FIRST_RATING + round((self.mu - _FIRST_MU) * _POINTS_A_MU)

    @property
    def is_provisional(self) -> bool:
        return self.races < PROVISIONAL_RACES


BOT_SKILLS: Mapping[Strength, Skill] = {
    "casual": Skill(17, 2, PROVISIONAL_RACES),
    "skilled": Skill(25, 2, PROVISIONAL_RACES),
    "expert": Skill(33, 2, PROVISIONAL_RACES),
}
"""They never move, so they anchor the scale."""


class Entrant(NamedTuple):
    skill: Skill
    place: int
    too_fast: bool = False
    has_moved: bool = True


def after_race(finished: Finished, skills: Mapping[str, Skill]) -> dict[str, Skill]:
    """The live racers' new skills. `skills` has every person in the race who still exists."""
    field = dict(_entrants(finished, skills))
    return {
        player: rated(
            field[player],
            [each for rival, each in field.items() if rival != player],
            _bot_beaten(finished, player),
        )
        for player in finished.finishers
        if player in field
    }


def rated(own: Entrant, rivals: Sequence[Entrant], bot_beaten: Skill | None = None) -> Skill:
    """Rivals who are easily made up can cost points, but never earn any. Nor can a run too fast.

    On a small server most ghosts are such rivals. So that they don't take every gain away, a
    racer may still earn what the bot that they displaced would have given.
    """
    believable = [rival for rival in rivals if not rival.too_fast]
    proven = [each for each in believable if each.has_moved and not each.skill.is_provisional]
    if bot_beaten:
        proven.append(Entrant(bot_beaten, own.place + 1))
    mu, sigma = _updated(own, believable)
    mu = min(mu, _updated(own, proven)[0])
    return Skill(min(mu, own.skill.mu) if own.too_fast else mu, sigma, own.skill.races + 1)


def _bot_beaten(finished: Finished, player: str) -> Skill | None:
    yardstick = finished.quick.yardstick if finished.quick else None
    if yardstick and finished.finishers[player].merit < yardstick.merit:
        return BOT_SKILLS[yardstick.strength]
    return None


def _updated(own: Entrant, rivals: Sequence[Entrant]) -> tuple[float, float]:
    if not rivals:
        return own.skill.mu, own.skill.sigma
    field = [own, *rivals]
    sides = [[_MODEL.rating(each.skill.mu, each.skill.sigma)] for each in field]
    [after], *_ = _MODEL.rate(sides, ranks=[each.place for each in field])
    return after.mu, after.sigma


def _entrants(finished: Finished, skills: Mapping[str, Skill]) -> Iterator[tuple[str, Entrant]]:
    for player, finisher in finished.finishers.items():
        if player in skills:
            result = finisher.result
            yield player, Entrant(skills[player], result.place, result.too_fast, finisher.has_moved)
    bots = finished.quick.bots if finished.quick else {}
    for result in finished.stand_ins:
        if result.player in bots:
            yield result.player, Entrant(BOT_SKILLS[bots[result.player]], result.place)
        elif result.player in skills:
            yield result.player, Entrant(skills[result.player], result.place)
