"""How well ratings recover the order of players of known strength.

    python -m loadtest.rating_figures

A racer performs at their strength plus luck. Each room has one to four people, and is filled as
the server would: with runs of players rated near them, and then with bots.
"""

from random import Random
from statistics import correlation, fmean, median

from tripeaks_server.domain import quick
from tripeaks_server.domain.ratings import BOT_SKILLS, Entrant, Skill, rated

STRENGTH_SPREAD = 25 / 3
"""The standard deviation of the players' strengths: what the model assumes of a newcomer."""
LUCK = 25 / 6
"""That of one performance, likewise."""
_RUNS_ON_A_DEAL = 12


def recovered_order(seed: int, players: int, races: int, luck: float = LUCK) -> float:
    """Spearman's correlation of ratings with strengths, once each has had so many races."""
    chance = Random(seed)
    strengths = [chance.gauss(Skill().mu, STRENGTH_SPREAD) for _ in range(players)]
    skills = [Skill()] * players
    for _ in range(races):
        waiting = chance.sample(range(players), players)
        while waiting:
            size = chance.randint(1, quick.RACERS)
            live, waiting = waiting[:size], waiting[size:]
            field = [(strengths[player], skills[player]) for player in live]
            field += _stand_ins(live, strengths, skills, chance)
            performances = [chance.gauss(strength, luck) for strength, _ in field]
            entrants = [
                Entrant(skill, 1 + sum(other > own for other in performances))
                for (_, skill), own in zip(field, performances, strict=True)
            ]
            for at, player in enumerate(live):
                skills[player] = rated(entrants[at], entrants[:at] + entrants[at + 1 :])
    return correlation(_ranks(strengths), _ranks([skill.mu for skill in skills]))


def _stand_ins(
    live: list[int], strengths: list[float], skills: list[Skill], chance: Random
) -> list[tuple[float, Skill]]:
    empty, mu = quick.RACERS - len(live), fmean(skills[player].mu for player in live)
    recorded = set(chance.sample(range(len(skills)), chance.randint(0, _RUNS_ON_A_DEAL))) - {*live}
    ghosts = sorted(recorded, key=lambda player: (abs(skills[player].mu - mu), player))[:empty]
    bots = (BOT_SKILLS[bot] for bot in quick.bots_near("tri_peaks", mu, empty - len(ghosts)))
    return [(strengths[each], skills[each]) for each in ghosts] + [(bot.mu, bot) for bot in bots]


def _ranks(values: list[float]) -> list[int]:
    return [sum(other < value for other in values) for value in values]


if __name__ == "__main__":
    print("| luck | after 10 races | after 30 races |\n|---|---|---|")
    for times in (1, 2, 3):
        cells = []
        for races in (10, 30):
            found = [recovered_order(seed, 200, races, times * LUCK) for seed in range(1, 6)]
            cells.append(f"{median(found):.2f} ({min(found):.2f} to {max(found):.2f})")
        print(f"| {times * LUCK / STRENGTH_SPREAD:.1f} | {' | '.join(cells)} |")
