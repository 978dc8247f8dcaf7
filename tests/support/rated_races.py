"""Simulated players, who race on real deals and are rated by the server's own function."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from random import Random
from statistics import correlation, fmean

from loadtest.figures.bot_ratings import dealt_race
from tripeaks_protocol.quick import RivalBot
from tripeaks_protocol.settings import Strength
from tripeaks_server.domain.career.finished import Finished
from tripeaks_server.domain.career.ratings import Skill, after_race, mu_of, rated
from tripeaks_server.domain.quick import gathering
from tripeaks_server.domain.race import playback
from tripeaks_server.domain.race.board import Board
from tripeaks_server.domain.race.race import QuickLineup, RunLog, grace_ms
from tripeaks_server.domain.race.ranking import rank
from tripeaks_server.games.catalog import GAMES

STRENGTH_SPREAD = 25 / 3
"""The standard deviation of the players' strengths: what the model assumes of a newcomer."""
LUCK = 25 / 6
"""That of one performance, likewise."""
_BOTS = {strength: bot.rating for strength, bot in GAMES["tri_peaks"].bots.items()}

Style = Callable[[Board, Random], RunLog]
"""How a simulated person plays a deal."""


def like(bot: Strength) -> Style:
    return lambda dealt, chance: playback.bot_run(dealt, bot, chance, speed=1)


def resigning_after(moves: int, dealt: Board, chance: Random) -> RunLog:
    run = RunLog(like("expert")(dealt, chance).steps[:moves])
    return replace(run, resigned_ms=run.last_move_ms)


def raced(seed: str, room: Mapping[str, Style], skills: Mapping[str, Skill]) -> dict[str, Skill]:
    """The skills of a full room's people, after a race on a real deal."""
    race = dealt_race("tri_peaks", seed)
    dealt = race.dealt()
    runs = {player: style(dealt, Random(f"{seed} {player}")) for player, style in room.items()}
    whole = {player: (run, run.board(dealt)) for player, run in runs.items()}
    cut_off_ms = min(
        [race.ends_at]
        + [run.last_move_ms + ms for run, board in whole.values() if (ms := grace_ms(board))]
    )
    runs = {player: run.until(cut_off_ms) for player, run in runs.items()}
    played = {player: (run, run.board(dealt)) for player, run in runs.items()}
    by_bot = {bot: like(bot)(dealt, Random(seed)) for bot in _BOTS}
    bots = {bot: gathering.merits_reached(run, run.boards(dealt)) for bot, run in by_bot.items()}
    terms = QuickLineup(unplaced_bots=bots)
    race = replace(race, results=rank(played), cut_off_ms=cut_off_ms, quick=terms)
    finished = Finished.of(race, played)
    return {p: after_race(finished, p, skills.get(p, Skill()))[0] for p in room}


def owner_of_guests(seed: int, style: Style, guests: int = 32, races: int = 11) -> int:
    """The rating of somebody whose only rivals are guests of their own, who lose on purpose."""
    skills: dict[str, Skill] = {}
    for race in range(races):
        losers = [f"guest {(race * 3 + at) % guests}" for at in range(min(3, guests))]
        room = {"owner": style} | dict.fromkeys(losers, partial(resigning_after, 1))
        skills |= raced(f"{seed}/{race}", room, skills)
    return skills["owner"].rating


def newcomers(seed: int, races: int = 10) -> dict[Strength, list[int]]:
    """The ratings of twelve people who race each other, four of whom play like each bot."""
    people = {f"{bot} {number}": bot for bot in _BOTS for number in range(4)}
    chance, skills = Random(seed), dict[str, Skill]()
    for race in range(races):
        order = chance.sample(list(people), len(people))
        for at in range(0, len(order), gathering.RACERS):
            room = {player: like(people[player]) for player in order[at : at + gathering.RACERS]}
            skills |= raced(f"{seed}/{race}/{at}", room, skills)
    return {bot: [skills[p].rating for p in people if people[p] == bot] for bot in _BOTS}


def recovered_order(seed: int, players: int, races: int) -> float:
    """Spearman's correlation of ratings with strengths, once each has had so many races.

    There are no cards here: people and bots perform at their strength plus luck.
    """
    chance, middle = Random(seed), fmean(map(mu_of, _BOTS.values()))
    strengths = [chance.gauss(middle, STRENGTH_SPREAD) for _ in range(players)]

    def after_one(skill: Skill, strength: float) -> Skill:
        own = chance.gauss(strength, LUCK)
        bots = [
            RivalBot(strength=bot, rating=rating, beaten=own > chance.gauss(mu_of(rating), LUCK))
            for bot, rating in _BOTS.items()
        ]
        return rated(skill, bots)

    skills = [Skill()] * players
    for _ in range(races):
        skills = list(map(after_one, skills, strengths))
    return correlation(_ranks(strengths), _ranks([skill.mu for skill in skills]))


def _ranks(values: list[float]) -> list[int]:
    return [sum(other < value for other in values) for value in values]
